package tabs

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/domdebugger"
	"github.com/chromedp/cdproto/runtime"

	"github.com/tabrepl/tabrepl/cdp"
)

const (
	// maxAdopted is how many nodes one survey hands to the page. The next survey goes on from there.
	maxAdopted = 5000
	// describeDepth keeps a reply within the nesting that Chrome will send.
	describeDepth = 50
	// An element that listens for this many kinds of event is the root of a framework.
	frameworkEvents = 20
)

// survey is what only the debugger can see of a document, and has been handed to our script.
type survey struct {
	sync.Mutex
	document  runtime.RemoteObjectID
	listeners map[proto.BackendNodeID]string
	frames    map[proto.FrameID]bool
	// unseen is how many more nodes the debugger counted than we did, once we had every closed root.
	unseen int

	finds  atomic.Int64 // how often something was handed over
	steady atomic.Bool  // the last survey found nothing new

	usesInternals atomic.Bool // some custom element declares its role through ElementInternals
}

// handle returns the document node in the page's own world. It needs the survey locked.
//
// Asked from an isolated world for the page's listeners, Chrome crashes at its next garbage collection.
func (d *Document) handle(ctx context.Context) (runtime.RemoteObjectID, error) {
	if d.survey.document != "" {
		return d.survey.document, nil
	}
	own, err := d.backendID(ctx, "ownDocument")
	if err != nil {
		return "", d.goneOr(err)
	}
	resolved, err := call(ctx, d.tab, d.session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: own})
	if err != nil {
		return "", d.goneOr(err)
	}
	d.survey.document = resolved.Object.ObjectID
	return d.survey.document, nil
}

// goneOr puts a refusal down to a navigation, if there has been one.
func (d *Document) goneOr(err error) error {
	if d.Gone() {
		return ErrDocumentGone
	}
	return err
}

// unlessRefused drops Chrome's refusal to answer for one node of many, which may just have gone.
func unlessRefused(err error) error {
	if _, refused := errors.AsType[*cdp.Error](err); refused {
		return nil
	}
	return err
}

// isHuge reports whether the document is too large for the debugger to search.
func (d *Document) isHuge(ctx context.Context) (huge bool, err error) {
	err = d.callBrief(ctx, "isHuge", &huge)
	return huge, err
}

// secondHalf takes the answers to commands that have been sent, so that several searches share a round trip.
type secondHalf func(context.Context) error

// searchForListeners tells the page which elements listen for clicks or drags.
func (d *Document) searchForListeners(ctx context.Context) secondHalf {
	d.survey.Lock()
	document, err := d.handle(ctx)
	d.survey.Unlock()
	if err != nil {
		return func(context.Context) error { return err }
	}
	sent := cdp.Send(d.session, domdebugger.GetEventListeners, domdebugger.GetEventListenersParams{ObjectID: document, Depth: new(int64(-1)), Pierce: new(true)})
	return func(ctx context.Context) error {
		var reply struct {
			Listeners []listener `json:"listeners"`
		}
		if err := d.tab.await(ctx, sent, &reply); err != nil {
			return d.goneOr(err)
		}
		return d.markListeners(ctx, affordances(reply.Listeners))
	}
}

func (d *Document) markListeners(ctx context.Context, now map[proto.BackendNodeID]string) error {
	d.survey.Lock()
	defer d.survey.Unlock()
	if d.survey.listeners == nil {
		d.survey.listeners = map[proto.BackendNodeID]string{}
	}
	var changed []proto.BackendNodeID
	for id := range d.survey.listeners {
		if now[id] == "" {
			changed = append(changed, id)
		}
	}
	for id, kind := range now {
		if d.survey.listeners[id] != kind {
			changed = append(changed, id)
		}
	}
	slices.Sort(changed)
	changed = changed[:min(len(changed), maxAdopted)]
	kinds := make([]string, len(changed))
	for i, id := range changed {
		kinds[i] = now[id]
	}
	if err := d.handOver(ctx, changed, "markListeners", kinds); err != nil {
		return err
	}
	for _, id := range changed {
		if d.survey.listeners[id] = now[id]; now[id] == "" {
			delete(d.survey.listeners, id)
		}
	}
	return nil
}

type listener struct {
	Type string              `json:"type"`
	Node proto.BackendNodeID `json:"backendNodeId"`
}

func affordances(listeners []listener) map[proto.BackendNodeID]string {
	kinds, counts := map[proto.BackendNodeID]string{}, map[proto.BackendNodeID]int{}
	for _, l := range listeners {
		counts[l.Node]++
		switch l.Type {
		case "click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup", "contextmenu":
			kinds[l.Node] = "clickable"
		case "dragstart", "drop":
			if kinds[l.Node] == "" {
				kinds[l.Node] = map[string]string{"dragstart": "draggable", "drop": "dropzone"}[l.Type]
			}
		}
	}
	for id, count := range counts {
		if count >= frameworkEvents {
			delete(kinds, id)
		}
	}
	return kinds
}

// handOver calls a page function with args and then the nodes. One that has gone is passed as null.
func (d *Document) handOver(ctx context.Context, nodes []proto.BackendNodeID, function string, args ...any) error {
	if len(nodes) == 0 {
		return nil
	}
	const group = "tabrepl-survey"
	defer d.survey.finds.Add(1)
	sent := make([]*cdp.Pending, len(nodes))
	for i, id := range nodes {
		sent[i] = cdp.Send(d.session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: id, ExecutionContextID: d.id, ObjectGroup: group + d.uniqueID})
	}
	defer cdp.Send(d.session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: group + d.uniqueID})
	for _, pending := range sent {
		var node dom.ResolveNodeResult
		err := d.tab.await(ctx, pending, &node)
		if unlessRefused(err) != nil {
			return err
		}
		if err == nil && node.Object != nil && node.Object.ObjectID != "" {
			args = append(args, Handle(node.Object.ObjectID))
		} else {
			args = append(args, nil)
		}
	}
	return d.callBrief(ctx, function, nil, args...)
}

// adoptClosedRoots hands the page the closed shadow roots that it lacks, in every document of d's
// session. Describing a document is slow, so it is done only when the debugger counts other nodes than we do.
func (d *Document) adoptClosedRoots(ctx context.Context) error {
	if huge, err := d.isHuge(ctx); huge || err != nil {
		return err
	}
	return d.searchForRoots()(ctx)
}

func (d *Document) searchForRoots() secondHalf {
	documents := d.tab.documentsIn(d.session)
	countUnseen := d.startCount(documents, false)
	return func(ctx context.Context) error {
		unseen, err := countUnseen(ctx)
		if err != nil {
			return err
		}
		return d.adoptRootsOf(ctx, documents, unseen)
	}
}

func (d *Document) adoptRootsOf(ctx context.Context, documents []*Document, unseen int) error {
	if len(documents) == 0 {
		return ErrDocumentGone
	}
	top := &documents[0].survey
	top.Lock()
	known := top.unseen
	top.Unlock()
	if unseen == known {
		return nil
	}
	// The difference may be the page's first open root, or a change between the counts.
	if unseen, err := d.startCount(documents, true)(ctx); err != nil || unseen == known {
		return err
	}
	for _, document := range documents {
		if err := document.adoptOwnRoots(ctx); err != nil && !errors.Is(err, ErrDocumentGone) {
			return err
		}
	}
	unseen, err := d.startCount(documents, true)(ctx)
	top.Lock()
	defer top.Unlock()
	top.unseen = unseen
	return err
}

// documentsIn returns the documents that a session serves, each before those of its child frames.
func (t *Tab) documentsIn(s *cdp.Session) (documents []*Document) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, f := range t.main.appendTree(nil) {
		if d := t.documents[f.id]; d != nil && d.session == s {
			documents = append(documents, d)
		}
	}
	return documents
}

// startCount takes both counts in one burst, which leaves the page little chance to change between them.
// The function that it returns gives their difference.
func (d *Document) startCount(documents []*Document, thorough bool) func(context.Context) (int, error) {
	d.session.Send(dom.CommandEnable, nil)
	searched := d.session.Send(dom.CommandPerformSearch, map[string]string{"query": ""})
	counts := map[*Document]*cdp.Pending{}
	for _, document := range documents {
		if sent, err := document.send("countNodes", true, []any{thorough}); err == nil {
			counts[document] = sent
		}
	}
	return func(ctx context.Context) (int, error) {
		var search dom.PerformSearchResult
		if err := d.tab.await(ctx, searched, &search); err != nil {
			return 0, d.goneOr(err)
		}
		cdp.Send(d.session, dom.DiscardSearchResults, dom.DiscardSearchResultsParams{SearchID: search.SearchID})
		unseen := int(search.ResultCount)
		for document, sent := range counts {
			var count int
			if err := document.receive(ctx, "countNodes", sent, &count); err != nil && !errors.Is(err, ErrDocumentGone) {
				return 0, err
			}
			unseen -= count
		}
		return unseen, nil
	}
}

type describedNode struct {
	ID          proto.BackendNodeID `json:"backendNodeId"`
	ChildCount  int                 `json:"childNodeCount"`
	RootType    string              `json:"shadowRootType"`
	Children    []describedNode     `json:"children"`
	ShadowRoots []describedNode     `json:"shadowRoots"`
}

// closedRoots collects the closed roots under n, and the nodes at which the description stops short.
func (n *describedNode) closedRoots(roots, unfinished *[]proto.BackendNodeID) {
	if n.RootType == "user-agent" {
		return
	}
	if n.RootType == "closed" {
		*roots = append(*roots, n.ID)
	}
	if n.ChildCount > len(n.Children) {
		*unfinished = append(*unfinished, n.ID)
	}
	for _, child := range slices.Concat(n.ShadowRoots, n.Children) {
		child.closedRoots(roots, unfinished)
	}
}

func (d *Document) adoptOwnRoots(ctx context.Context) error {
	d.survey.Lock()
	defer d.survey.Unlock()
	document, err := d.handle(ctx)
	if err != nil {
		return err
	}
	var roots []proto.BackendNodeID
	pending := []dom.DescribeNodeParams{{ObjectID: document}}
	for described := 0; len(pending) > 0 && described < maxAdopted; described++ {
		params := pending[0]
		params.Depth, params.Pierce, pending = new(int64(describeDepth)), new(true), pending[1:]
		var reply struct {
			Node describedNode `json:"node"`
		}
		err := d.tab.Call(ctx, d.session, dom.CommandDescribeNode, params, &reply)
		if unlessRefused(err) != nil {
			return err
		}
		var unfinished []proto.BackendNodeID
		reply.Node.closedRoots(&roots, &unfinished)
		for _, id := range unfinished {
			if id != params.BackendNodeID {
				pending = append(pending, dom.DescribeNodeParams{BackendNodeID: id})
			}
		}
	}
	for batch := range slices.Chunk(roots, maxAdopted) {
		if err := d.handOver(ctx, batch, "adoptRoots"); err != nil {
			return err
		}
	}
	return nil
}

// markFrames tells the page which frame each of its <iframe> elements holds.
func (d *Document) markFrames(ctx context.Context, children []*Frame) {
	d.survey.Lock()
	defer d.survey.Unlock()
	if d.survey.frames == nil {
		d.survey.frames = map[proto.FrameID]bool{}
	}
	marked := make([]bool, len(children))
	var group sync.WaitGroup
	for i, child := range children {
		if marked[i] = d.survey.frames[child.id]; !marked[i] {
			group.Go(func() {
				// A frame that cannot be marked has just gone, or is reported as missing.
				owner, err := child.Owner(ctx)
				marked[i] = err == nil && d.callBrief(ctx, "markFrame", nil, owner, child.id) == nil
			})
		}
	}
	group.Wait()
	for i, child := range children {
		d.survey.frames[child.id] = marked[i]
	}
}
