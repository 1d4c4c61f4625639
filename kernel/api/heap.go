package api

import (
	"context"
	"io"

	"github.com/tabrepl/tabrepl/protocol/schema"
	"github.com/tabrepl/tabrepl/tabs"
	"github.com/tabrepl/tabrepl/tabs/heap"
)

func heapMethods() []method {
	return []method{
		{
			Name: "Tab.heap.snapshot", Params: "options?", Handler: takeSnapshot,
			Doc:     "Collects the page's garbage, and saves its heap as a .heapsnapshot file that DevTools opens. Secrets in it are not masked.",
			Example: `await tab.heap.snapshot()`,
		},
		{
			Name: "Tab.heap.summary", Params: "snapshot, options?", Handler: summarizeHeap,
			Doc:     "Counts the objects of a snapshot by constructor, largest first.",
			Example: `await tab.heap.summary(await tab.heap.snapshot(), {limit: 5})`,
		},
		{
			Name: "Tab.heap.inspect", Params: "snapshot, id", Handler: inspectHeap,
			Doc:     "Gives a node of a snapshot with its retainers, and the shortest path that keeps it alive. A constructor's name in place of an id means its newest object.",
			Example: `await tab.heap.inspect(await tab.heap.snapshot(), 'Array')`,
		},
		{
			Name: "Tab.heap.compare", Params: "before, after, options?", Handler: compareHeaps,
			Doc: "Gives the growth by constructor between two snapshots, with ids of new objects to inspect. It refuses snapshots from different browser runs.",
			Example: `const before = await tab.heap.snapshot()
await tab.evaluate(() => { class Leak {}; window.kept = Array.from({length: 1000}, () => new Leak()) })
await tab.heap.compare(before, await tab.heap.snapshot(), {filter: 'Leak'})`,
		},
	}
}

// snapshotFile is a path, also taken from the result of Tab.heap.snapshot.
type snapshotFile schema.Path

func (*snapshotFile) Forms() []any { return []any{SavedFile{}, ""} }

func (f *snapshotFile) Decode(v schema.Value) error {
	return memberOrSelf(v, "path").Into((*schema.Path)(f))
}

// nodeKey is a node's id or a constructor's name, also taken from a node.
type nodeKey string

func (*nodeKey) Forms() []any { return []any{0, "", heap.HeapNode{}} }

func (k *nodeKey) Decode(v schema.Value) error {
	if v = memberOrSelf(v, "id"); v.IsNumber() {
		*k = nodeKey(v.Raw)
		return nil
	}
	return v.Into((*string)(k))
}

func takeSnapshot(ctx context.Context, c *Call, t *tabs.Tab, o pathOption) (SavedFile, error) {
	return c.saveStream(o.Path, "heap-*.heapsnapshot", func(w io.Writer) error { return heap.Take(ctx, t, w) })
}

func summarizeHeap(ctx context.Context, file snapshotFile, o heap.Options) (heap.Summary, error) {
	return heap.Summarize(ctx, string(file), o)
}

func inspectHeap(ctx context.Context, file snapshotFile, key nodeKey) (heap.Inspection, error) {
	return heap.Inspect(ctx, string(file), string(key))
}

func compareHeaps(ctx context.Context, before, after snapshotFile, o heap.Options) (heap.Comparison, error) {
	return heap.Compare(ctx, string(before), string(after), o)
}
