package tabs

import (
	"context"

	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/domdebugger"
	"github.com/chromedp/cdproto/runtime"

	"github.com/tabrepl/tabrepl/cdp"
)

const listenersGroup = "tabrepl-listeners"

// askWithListeners is askAfter for a function that needs to know what the page listens for on the
// nodes that it has asked about (page/listening.js). That takes several calls for each node, so it
// is only for input whose outcome is in doubt.
func (r *run) askWithListeners(ctx context.Context, d *Document, function string, result any) (bool, error) {
	if err := d.learnListeners(ctx); err != nil {
		return false, unlessEffect(err)
	}
	return r.tab.askAfter(ctx, r.activity, d, function, result)
}

func (d *Document) learnListeners(ctx context.Context) error {
	t := d.tab
	defer cdp.Send(d.session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: listenersGroup})
	t.mu.Lock()
	main := t.mainWorlds[d.frameID]
	t.mu.Unlock()
	if main.session == nil {
		return nil // it runs no script
	}
	// Listeners are listed for the world that the object comes from, which must be the page's own.
	window, err := call(ctx, t, d.session, runtime.Evaluate, runtime.EvaluateParams{Expression: "window", UniqueContextID: main.uniqueID, ObjectGroup: listenersGroup})
	if err != nil {
		return err
	}
	var types [][]string
	for object := window.Result.ObjectID; object != ""; {
		found, err := call(ctx, t, d.session, domdebugger.GetEventListeners, domdebugger.GetEventListenersParams{ObjectID: object})
		if err != nil {
			return err
		}
		own := []string{}
		for _, l := range found.Listeners {
			own = append(own, l.Type)
		}
		types = append(types, own)
		if object, err = d.askedNode(ctx, len(types), main); err != nil {
			return err
		}
	}
	return d.callBrief(ctx, "noteListeners", nil, types)
}

// askedNode returns one of the nodes that the page has asked about as an object of a world, or "" past the last.
func (d *Document) askedNode(ctx context.Context, index int, in world) (runtime.RemoteObjectID, error) {
	id, err := d.backendID(ctx, "askedNode", index)
	if err != nil || id == 0 {
		return "", err
	}
	node, err := call(ctx, d.tab, d.session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: id, ExecutionContextID: in.id, ObjectGroup: listenersGroup})
	if err != nil {
		return "", err
	}
	return node.Object.ObjectID, nil
}
