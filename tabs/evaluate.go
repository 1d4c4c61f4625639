package tabs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"
	"github.com/evanw/esbuild/pkg/api"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tabrepl/tabrepl/cdp"
	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/protocol/schema"
)

// Script is code for the page: a function, or source text. Source whose value is a function is called.
type Script struct {
	Source     string
	IsFunction bool
}

// Forms implements schema.Custom.
func (*Script) Forms() []any { return []any{schema.Function{}, ""} }

// Decode implements schema.Custom.
func (s *Script) Decode(v schema.Value) error {
	if v.IsString() {
		return v.Into(&s.Source)
	}
	var fn schema.Function
	if v.Into(&fn) != nil {
		return v.Expected("a function or a string of JavaScript")
	}
	if strings.HasSuffix(fn.Source, "[native code] }") {
		return v.Invalid("is a built-in or bound function, which has no source to send").WithHint("wrap it: () => ...")
	}
	*s = Script{Source: fn.Source, IsFunction: true}
	return nil
}

// EvaluateOptions say where a script runs, and with what.
type EvaluateOptions struct {
	Arg       schema.JSON  `json:"arg,omitzero" doc:"strict JSON: the function's argument, or its second after a target"`
	Target    *Target      `json:"target,omitzero" doc:"an element, passed as the first argument; the script runs in its frame"`
	Frame     *FrameTarget `json:"frame,omitzero"`
	TimeoutMs *Millis      `json:"timeoutMs,omitzero" doc:"default: the cell's deadline, and 5000 for a page that answers nothing"`

	Begun func() `json:"-"` // called if the script has started, and goes on
}

// place is where a script runs: in a main world, on one of its elements if that is set.
type place struct {
	world
	frame   *Frame
	element runtime.RemoteObjectID
	begun   func()
}

// quickScript is how long a script may take before later calls are let past it. Most have ended by then.
const quickScript = 3 * time.Millisecond

// reportBegun waits until the page has taken up the script. That it was sent is not enough: input
// reaches the page by another way, and would overtake it. A script that spins holds up nothing for long.
func (p place) reportBegun() {
	select {
	case <-ping(p.session).Done():
	case <-time.After(leastPatience):
	}
	p.begun()
}

var errEvaluateTimeout = errors.New("evaluate timeout")

// Evaluate runs a script in the page's own world, awaits its value, and returns it as wire JSON.
func (t *Tab) Evaluate(ctx context.Context, script Script, o EvaluateOptions) (jsontext.Value, error) {
	if o.TimeoutMs != nil {
		ctx = WithPatience(ctx, o.TimeoutMs.Or(0))
	}
	for {
		at, err := t.placeFor(ctx, o)
		if err != nil {
			return nil, err
		}
		at.begun = o.Begun
		t.endRenaming()
		value, err := t.evaluateWithin(ctx, at, script, o)
		at.release()
		if !errors.Is(err, errNeverRan) {
			return value, err
		}
		if err := t.sleep(ctx, retryInterval); err != nil {
			return nil, err
		}
	}
}

func (t *Tab) placeFor(ctx context.Context, o EvaluateOptions) (at place, err error) {
	if o.Target == nil && o.Frame == nil {
		return t.main.mainWorld(ctx)
	}
	err = t.retry(ctx, o.TimeoutMs.Or(actionTimeout), func(time.Duration) (err error) {
		if o.Target != nil {
			target := *o.Target
			target.Frame = cmp.Or(target.Frame, o.Frame)
			at, err = t.placeOf(ctx, target)
			return err
		}
		f, err := t.frameFor(ctx, o.Frame)
		if err == nil {
			at, err = f.mainWorld(ctx)
		}
		return err
	})
	return at, err
}

// placeOf carries an element from our world to the page's, by its backend id.
func (t *Tab) placeOf(ctx context.Context, target Target) (place, error) {
	element, _, err := t.resolveNow(ctx, target)
	if err != nil {
		return place{}, err
	}
	node, err := element.backendID(ctx)
	f := element.doc.Frame()
	if err != nil || f == nil {
		return place{}, cmp.Or(err, ErrDocumentGone)
	}
	at, err := f.mainWorld(ctx)
	if err != nil {
		return place{}, err
	}
	res, err := call(ctx, t, at.session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: node, ExecutionContextID: at.id})
	if err != nil {
		return place{}, err
	}
	at.element = res.Object.ObjectID
	return at, nil
}

func (p place) release() {
	if p.element != "" {
		cdp.Send(p.session, runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: p.element})
	}
}

func (t *Tab) evaluateWithin(ctx context.Context, at place, script Script, o EvaluateOptions) (jsontext.Value, error) {
	if o.TimeoutMs != nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, o.TimeoutMs.Or(0), errEvaluateTimeout)
		defer cancel()
	}
	value, err := t.run(ctx, at, script, o.Arg)
	switch {
	case errors.Is(err, errEvaluateTimeout) && t.StuckReason(context.WithoutCancel(ctx)) == protocol.CodeTabUnresponsive:
		err = t.unresponsive(t.silence())
	case errors.Is(err, errEvaluateTimeout):
		err = fail(protocol.CodeTimeout, "the script is still running in the page; raise timeoutMs", "evaluate did not finish within %s", o.TimeoutMs.Or(0))
	case errors.Is(err, errNeverRan):
		return nil, err
	case errors.Is(err, ErrDocumentGone):
		err = fail(protocol.CodeNavigationFailed, "evaluate again on the new page; to wait across navigations use tab.expect({fn})",
			"the page navigated away before the script finished")
	}
	if protocol.HasCode(err, protocol.CodeInvalidArgument) {
		return nil, err
	}
	return value, touched(err)
}

// mainWorld returns the context of the frame's own scripts.
func (f *Frame) mainWorld(ctx context.Context) (place, error) {
	for {
		if _, err := f.Document(ctx); err != nil {
			return place{}, err
		}
		var w world
		found, err := f.tab.waitUpTo(ctx, retryInterval, func() bool { w = f.tab.mainWorlds[f.id]; return w.session != nil })
		if found || err != nil {
			return place{world: w, frame: f}, err
		}
	}
}

// errNeverRan says that the document was replaced before a script reached it.
var errNeverRan = fmt.Errorf("%w before the script ran", ErrDocumentGone)

// encoderSource is page/encode.js as a function expression.
var encoderSource = sync.OnceValue(func() string {
	source, _ := scripts.ReadFile("page/encode.js") // embedded
	small := api.Transform(string(source), api.TransformOptions{MinifyWhitespace: true, MinifyIdentifiers: true})
	return strings.TrimSpace(strings.TrimPrefix(string(small.Code), "export "))
})

func (t *Tab) run(ctx context.Context, at place, script Script, arg schema.JSON) (jsontext.Value, error) {
	if !script.IsFunction {
		return t.runSource(ctx, at, script.Source, arg)
	}
	value, err := t.runFunction(ctx, at, "("+script.Source+"\n)", "", arg)
	if protocol.HasCode(err, protocol.CodeInvalidArgument) {
		// The source of a method is no expression by itself.
		if value, again := t.runFunction(ctx, at, "Object.values({"+script.Source+"\n})[0]", "", arg); !protocol.HasCode(again, protocol.CodeInvalidArgument) {
			return value, again
		}
	}
	return value, err
}

// runFunction calls a function expression, in which `this` is the object receiver if that is set.
// No name of ours is in the expression's scope, and its lines keep their numbers.
func (t *Tab) runFunction(ctx context.Context, at place, expression string, receiver runtime.RemoteObjectID, arg schema.JSON) (jsontext.Value, error) {
	params := runtime.CallFunctionOnParams{ObjectID: receiver, ReturnByValue: new(true), AwaitPromise: new(true), UserGesture: new(true)}
	if receiver == "" {
		params.UniqueContextID = at.uniqueID
	}
	var names []string
	if at.element != "" {
		names = append(names, "arguments[0]")
		params.Arguments = append(params.Arguments, &runtime.CallArgument{ObjectID: at.element})
	}
	if len(arg) > 0 {
		names = append(names, fmt.Sprintf("arguments[%d]", len(names)))
		params.Arguments = append(params.Arguments, callArgument(arg))
	}
	params.FunctionDeclaration = fmt.Sprintf("async function(){return((v,f)=>f(v))(await %s(%s),%s)}", expression, strings.Join(names, ","), encoderSource())
	object, err := t.runCommand(ctx, at, runtime.CommandCallFunctionOn, params)
	if err != nil {
		return nil, err
	}
	return wireValue(object), nil
}

// callArgument passes JSON as source text. Given a value, Chrome would build a tree only to write it out as source.
func callArgument(arg schema.JSON) *runtime.CallArgument {
	source := "(" + string(arg) + ")"
	if strings.Contains(source, `"__proto__"`) { // which in source sets a prototype
		quoted, _ := json.Marshal(string(arg), protocol.JSONOptions())
		source = "JSON.parse(" + string(quoted) + ")"
	}
	return &runtime.CallArgument{UnserializableValue: runtime.UnserializableValue(source)}
}

// runSource evaluates statements. A plain value takes one round trip, and an object another.
func (t *Tab) runSource(ctx context.Context, at place, source string, arg schema.JSON) (jsontext.Value, error) {
	params := runtime.EvaluateParams{Expression: source, UniqueContextID: at.uniqueID, AwaitPromise: new(true), UserGesture: new(true)}
	if strings.Contains(source, "await") || strings.Contains(source, "let") || strings.Contains(source, "const") {
		params.ReplMode = new(true) // top-level await, and declaring again
	}
	if trimmed := strings.TrimSpace(source); strings.HasPrefix(trimmed, "{") || strings.HasPrefix(trimmed, "function") || strings.HasPrefix(trimmed, "async function") {
		// An object or a function, unless it parses only as statements.
		if len(api.Transform("("+source+"\n)", api.TransformOptions{}).Errors) == 0 {
			params.Expression = "(" + source + "\n)"
		}
	}
	object, err := t.runCommand(ctx, at, runtime.CommandEvaluate, params)
	if err != nil {
		return nil, err
	}
	if object.ObjectID == "" {
		return wireValue(object), nil
	}
	defer cdp.Send(at.session, runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: object.ObjectID})
	expression := "(()=>this)"
	switch object.Type {
	case "function":
		expression = "(0,this)"
	case "symbol":
		return json.Marshal(object.Description, protocol.JSONOptions())
	}
	value, err := t.runFunction(ctx, at, expression, object.ObjectID, arg)
	if errors.Is(err, errNeverRan) {
		err = ErrDocumentGone
	}
	return value, err
}

func (t *Tab) runCommand(ctx context.Context, at place, method string, params any) (*runtime.RemoteObject, error) {
	t.mu.Lock()
	var gone chan struct{}
	if d := t.documents[at.frame.id]; d != nil {
		gone = d.gone
	}
	t.mu.Unlock()
	if err := t.Ready(ctx); err != nil {
		return nil, err
	}
	var res runtime.CallFunctionOnResult
	sent := at.session.Send(method, params)
	if at.begun != nil {
		defer time.AfterFunc(quickScript, at.reportBegun).Stop()
	}
	err := t.awaitIn(ctx, gone, sent, &res)
	if errors.Is(err, ErrDocumentGone) {
		// A call that Chrome held back during the navigation is refused just after the commit.
		_ = t.await(ctx, ping(at.session), nil)
		if isClosed(sent.Done()) {
			if err = sent.Result(&res); err != nil && strings.Contains(err.Error(), "uniqueContextId not found") {
				return nil, errNeverRan
			} else if err != nil {
				return nil, ErrDocumentGone
			}
		}
	}
	if err != nil {
		return nil, err
	}
	if res.ExceptionDetails != nil {
		return nil, scriptError(res.ExceptionDetails)
	}
	return res.Result, nil
}

// scriptError is what the page's script threw, under its own class.
func scriptError(e *runtime.ExceptionDetails) error {
	text, name := exceptionText(e), ""
	message, stack, _ := strings.Cut(text, "\n    at ")
	if e.Exception != nil && e.Exception.Subtype == "error" {
		if class, rest, ok := strings.Cut(message, ": "); ok && !strings.ContainsAny(class, " \n") {
			name, message = class, rest
		}
	}
	err := &protocol.Error{Name: name, Code: protocol.CodeFailed, Message: message, Hint: "the script threw this in the page"}
	switch {
	case name == "SyntaxError" && stack == "":
		err.Code, err.Hint = protocol.CodeInvalidArgument, "the script does not parse; a `return` needs a function around it"
	case name == "ReferenceError":
		err.Hint = "the script runs in the page, and cannot see the cell's variables: pass them as {arg}"
	}
	if stack != "" {
		err = err.WithDetails(map[string]string{"pageStack": protocol.Clip(text, 2000)})
	}
	return err
}

// wireValue returns a value that Chrome sent whole as wire JSON.
func wireValue(object *runtime.RemoteObject) jsontext.Value {
	tagged := protocol.Tagged{Tag: protocol.TagUndefined}
	switch {
	case object.Subtype == "null":
		return jsontext.Value("null")
	case object.UnserializableValue != "":
		tagged.Tag = string(object.Type)
		tagged.Value, _ = json.Marshal(strings.TrimSuffix(string(object.UnserializableValue), "n"))
	case len(object.Value) > 0:
		return object.Value
	}
	value, _ := json.Marshal(tagged)
	return value
}
