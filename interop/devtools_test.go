//go:build interop

package interop

import (
	"net/http/httptest"
	"testing"

	"github.com/tabrepl/tabrepl/examples/shop"
	"github.com/tabrepl/tabrepl/internal/testbin"
)

// The browser carries DevTools, whose own loaders read our files here.
func TestDevToolsOpensOurFiles(t *testing.T) {
	server := httptest.NewServer(shop.Handler())
	defer server.Close()
	u := testbin.NewUser(t)
	u.Want(`// @timeout 80s
		const tab = await browser.tabs.new('`+server.URL+`'), read = file => require('fs').readFileSync(file.path, 'utf8')
		const snapshot = await tab.heap.snapshot(), summary = await tab.heap.summary(snapshot)
		const trace = read(await tab.trace(() => tab.reload({waitUntil: 'load'}))), har = await tab.network.har()
		const devtools = await browser.tabs.new('devtools://devtools/bundled/devtools_app.html')
		const seen = await devtools.evaluate(async ({heap, trace, har}) => {
			const [H, T, R] = await Promise.all(['entrypoints/heap_snapshot_worker/heap_snapshot_worker', 'models/trace/trace', 'models/har/har'].map(m => import('./' + m + '.js')))
			const loader = new H.HeapSnapshotLoader.HeapSnapshotLoader({sendEvent() {}}), {port1, port2} = new MessageChannel()
			loader.write(heap)
			loader.close()
			new H.HeapSnapshot.SecondaryInitManager(port2)
			const {nodeCount, totalSize} = await loader.buildSnapshot(port1), model = T.TraceModel.Model.createWithAllHandlers()
			await model.parse(JSON.parse(trace).traceEvents)
			const requests = R.Importer.Importer.requestsFromHARLog(new R.HARFormat.HARRoot(JSON.parse(har)).log)
			return {nodeCount, totalSize, url: model.parsedTrace().data.Meta.mainFrameURL, requests: requests.length}
		}, {arg: {heap: read(snapshot), trace, har: read(har)}, timeoutMs: 6e4});
		[seen.nodeCount - summary.nodes, seen.totalSize - summary.bytes, seen.url, seen.requests - har.entries].join()`, "0,0,"+server.URL+"/,0")
}
