package tabs

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tabrepl/tabrepl/cdp"
)

const (
	worldName = "tabrepl"

	// ownWorkPatience is how long our own page code may keep a tab busy, as on a huge page.
	ownWorkPatience = time.Minute
)

// ErrDocumentGone says that the document was replaced, or its frame removed, during a call.
var ErrDocumentGone = errors.New("the document is gone")

// world is a JavaScript context.
type world struct {
	session  *cdp.Session
	id       runtime.ExecutionContextID // repeats across processes
	uniqueID string
}

// Document is one document of a frame, seen through our isolated world.
type Document struct {
	world
	tab      *Tab
	frameID  proto.FrameID
	gone     chan struct{}
	searched atomic.Bool
	owners   sync.Map // child frame id → the Handle of its element
	survey   survey
}

// Handle is an object in a document's isolated world. As an argument of Call it is that object.
type Handle runtime.RemoteObjectID

// trackWorlds has Chrome run our script in each new document, and follows the contexts.
// They are kept apart from the frame tree because a restored page announces them before its frames.
func (t *Tab) trackWorlds(s *cdp.Session) {
	handle(t, s, runtime.ExecutionContextCreated, func(e *runtime.EventExecutionContextCreated) {
		var aux struct {
			FrameID   proto.FrameID `json:"frameId"`
			IsDefault bool          `json:"isDefault"`
		}
		_ = cdp.Unmarshal(e.Context.AuxData, &aux)
		w := world{s, e.Context.ID, e.Context.UniqueID}
		if aux.IsDefault {
			t.mainWorlds[aux.FrameID] = w
		} else if old := t.documents[aux.FrameID]; e.Context.Name == worldName && (old == nil || old.world != w) {
			if old != nil {
				close(old.gone)
			}
			t.documents[aux.FrameID] = &Document{world: w, tab: t, frameID: aux.FrameID, gone: make(chan struct{})}
		}
	})
	handle(t, s, runtime.ExecutionContextDestroyed, func(e *runtime.EventExecutionContextDestroyed) {
		t.dropWorldsIf(func(w world) bool { return w.uniqueID == e.ExecutionContextUniqueID })
	})
	handle(t, s, runtime.ExecutionContextsCleared, func(*runtime.EventExecutionContextsCleared) { t.dropWorlds(s) })
	s.Send(runtime.CommandEnable, nil)
	cdp.Send(s, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{
		Source: pageScript(), WorldName: worldName, RunImmediately: new(true),
	})
}

func (t *Tab) dropWorlds(s *cdp.Session) {
	t.dropWorldsIf(func(w world) bool { return w.session == s })
}

func (t *Tab) dropWorldsIf(match func(world) bool) {
	for id, w := range t.mainWorlds {
		if match(w) {
			delete(t.mainWorlds, id)
		}
	}
	for id, d := range t.documents {
		if match(d.world) {
			close(d.gone)
			delete(t.documents, id)
		}
	}
}

// Document returns the frame's current document, waiting for it if one is on its way.
func (f *Frame) Document(ctx context.Context) (*Document, error) {
	t := f.tab
	for {
		t.mu.Lock()
		d, s, removed := t.documents[f.id], f.session, f.removed
		t.mu.Unlock()
		if err := t.Ready(ctx); err != nil {
			return nil, err
		}
		if removed {
			return nil, ErrDocumentGone
		}
		if d != nil {
			return d, nil
		}
		// Chrome makes no world until a frame needs one. Its reply also waits for a commit in progress.
		made, err := call(ctx, t, s, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: f.id, WorldName: worldName})
		if err == nil { // it does not run our script in the empty document of a frame that has yet to load, such as a lazy one
			cdp.Send(s, runtime.Evaluate, runtime.EvaluateParams{Expression: pageScript(), ContextID: made.ExecutionContextID})
		}
		if err != nil && !errors.Is(err, ErrDocumentGone) {
			return nil, err
		}
		if _, err := t.waitUpTo(ctx, retryInterval, func() bool { return t.documents[f.id] != nil || f.removed }); err != nil {
			return nil, err
		}
	}
}

// Call is Document.Call on whichever document the frame has, again if a navigation replaces it.
func (f *Frame) Call(ctx context.Context, function string, result any, args ...any) error {
	for {
		d, err := f.Document(ctx)
		if err != nil {
			return err
		}
		if err := d.Call(ctx, function, result, args...); !errors.Is(err, ErrDocumentGone) {
			return err
		}
		if _, err := f.tab.waitUpTo(ctx, retryInterval, d.Gone); err != nil {
			return err
		}
	}
}

// Owner returns the <iframe> element of a child frame, in its parent's current document.
func (f *Frame) Owner(ctx context.Context) (Handle, error) {
	parent, err := f.Parent().Document(ctx)
	if err != nil {
		return "", err
	}
	if h, ok := parent.owners.Load(f.id); ok {
		return h.(Handle), nil
	}
	owner, err := call(ctx, f.tab, parent.session, dom.GetFrameOwner, dom.GetFrameOwnerParams{FrameID: f.id})
	if err != nil {
		return "", err
	}
	h, err := parent.Resolve(ctx, owner.BackendNodeID)
	if err == nil {
		parent.owners.Store(f.id, h)
	}
	return h, err
}

// Frame returns the frame that shows the document, or nil once that frame is removed.
func (d *Document) Frame() *Frame {
	d.tab.mu.Lock()
	defer d.tab.mu.Unlock()
	return d.tab.frames[d.frameID]
}

// Session returns the CDP session that serves the document.
func (d *Document) Session() *cdp.Session { return d.session }

// Gone reports whether the document has been replaced or removed.
func (d *Document) Gone() bool { return isClosed(d.gone) || d.session.Err() != nil }

// Call runs a function that page/main.js exports, awaits it, and decodes its result into result,
// which may be nil. Arguments and result travel as JSON, except that a Handle is its object.
//
// The function may keep the page busy for long: only a page that was busy before it is unresponsive.
func (d *Document) Call(ctx context.Context, function string, result any, args ...any) error {
	if err := d.tab.Ready(ctx); err != nil {
		return err
	}
	idle := ping(d.session)
	sent, err := d.send(function, true, args)
	if err != nil {
		return err
	}
	if err := d.tab.await(ctx, idle, nil); err != nil {
		return err
	}
	return d.receive(WithPatience(ctx, ownWorkPatience), function, sent, result)
}

// callBrief is Call, less one message, for a function that does little work itself.
func (d *Document) callBrief(ctx context.Context, function string, result any, args ...any) error {
	if err := d.tab.Ready(ctx); err != nil {
		return err
	}
	sent, err := d.send(function, true, args)
	if err != nil {
		return err
	}
	return d.receive(ctx, function, sent, result)
}

// post calls a function without waiting, even if the tab is not Ready: the page gets to it when it can.
func (d *Document) post(function string, args ...any) { _, _ = d.send(function, false, args) }

// Handle is Call for a function that returns an object, such as an element. Null gives "".
// The object lives until its document goes, or until Release.
func (d *Document) Handle(ctx context.Context, function string, args ...any) (Handle, error) {
	if err := d.tab.Ready(ctx); err != nil {
		return "", err
	}
	sent, err := d.send(function, false, args)
	if err != nil {
		return "", err
	}
	value, err := d.reply(ctx, function, sent)
	return value.Handle, err
}

// Resolve returns the node with this backend id.
func (d *Document) Resolve(ctx context.Context, id proto.BackendNodeID) (Handle, error) {
	res, err := call(ctx, d.tab, d.session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: id, ExecutionContextID: d.id})
	if err != nil {
		return "", err
	}
	return Handle(res.Object.ObjectID), nil
}

// Release lets the page collect the object.
func (d *Document) Release(h Handle) {
	cdp.Send(d.session, runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: runtime.RemoteObjectID(h)})
}

// send starts a call. Arguments are written into its source, as Chrome would compile each as a
// script of its own. A result goes as one JSON string, which Chrome copies much faster than a tree.
func (d *Document) send(function string, asJSON bool, args []any) (*cdp.Pending, error) {
	if d.Gone() {
		return nil, ErrDocumentGone
	}
	params := runtime.CallFunctionOnParams{UniqueContextID: d.uniqueID, AwaitPromise: new(true), Silent: new(true)}
	sources := make([]string, len(args))
	for i, arg := range args {
		if h, ok := arg.(Handle); ok {
			sources[i] = fmt.Sprintf("handles[%d]", len(params.Arguments))
			params.Arguments = append(params.Arguments, &runtime.CallArgument{ObjectID: runtime.RemoteObjectID(h)})
			continue
		}
		value, err := json.Marshal(arg, jsontext.AllowInvalidUTF8(true))
		if err != nil {
			return nil, err
		}
		sources[i] = string(value)
	}
	body := pageGlobal + "." + function + "(" + strings.Join(sources, ",") + ")"
	if asJSON {
		body = "JSON.stringify(await " + body + ")"
	}
	params.FunctionDeclaration = "async (...handles) => " + body
	return cdp.Send(d.session, runtime.CallFunctionOn, params), nil
}

// returned is what a page function gave: at most one of the two.
type returned struct {
	JSON   string `json:"value"`
	Handle Handle `json:"objectId"`
}

func (d *Document) reply(ctx context.Context, function string, sent *cdp.Pending) (returned, error) {
	ctx, cancel := d.tab.boundOwnCall(ctx)
	defer cancel()
	var res struct {
		Result    returned                  `json:"result"`
		Exception *runtime.ExceptionDetails `json:"exceptionDetails"`
	}
	if err := d.tab.awaitIn(ctx, d.gone, sent, &res); err != nil {
		return returned{}, err
	}
	if res.Exception != nil {
		return returned{}, fmt.Errorf("page function %s: %s", function, exceptionText(res.Exception))
	}
	return res.Result, nil
}

func (d *Document) receive(ctx context.Context, function string, sent *cdp.Pending, result any) error {
	value, err := d.reply(ctx, function, sent)
	if err != nil || result == nil || value.JSON == "" {
		return err
	}
	return cdp.Unmarshal([]byte(value.JSON), result)
}

// exceptionText returns what a script threw, with its stack if it has one.
func exceptionText(e *runtime.ExceptionDetails) string {
	switch {
	case e.Exception == nil:
		return e.Text
	case e.Exception.Description != "":
		return e.Exception.Description
	case len(e.Exception.Value) > 0:
		return strings.Trim(string(e.Exception.Value), `"`)
	}
	return string(e.Exception.Type)
}
