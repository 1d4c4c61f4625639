package heap

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tabrepl/tabrepl/protocol"
)

const (
	maxLinks = 20
	// maxPath cuts the middle out of a path, such as that along a linked list.
	maxPath = 30
)

// HeapNode is an object, a string or a part of the engine.
type HeapNode struct {
	ID    uint32 `json:"id"`
	Name  string `json:"name"`
	Type  string `json:"type"`
	Bytes int64  `json:"bytes"`
}

// Link is a node, and the reference between it and the next.
type Link struct {
	HeapNode
	Edge string `json:"edge" doc:"such as .name, [3], or context.name for a closure's variable"`
	Weak bool   `json:"weak,omitzero" doc:"it does not keep its object alive"`
}

// Inspection is a node, and why it is alive.
type Inspection struct {
	HeapNode
	Detached       bool   `json:"detached,omitzero" doc:"a DOM node that is no longer in its document"`
	RetainedBytes  int64  `json:"retainedBytes" doc:"what would be freed with it"`
	Distance       int    `json:"distance" doc:"from the root; -1 if nothing keeps it alive"`
	Path           []Link `json:"path" doc:"a shortest chain of retainers from the root, without the middle of a long one"`
	Retainers      []Link `json:"retainers" doc:"the 20 nearest the root"`
	RetainerCount  int    `json:"retainerCount"`
	References     []Link `json:"references" doc:"the first 20 that it holds"`
	ReferenceCount int    `json:"referenceCount"`
}

// Inspect describes the node with this id, written with or without its @, or else the newest
// object of the constructor with this name.
func Inspect(ctx context.Context, path, which string) (out Inspection, err error) {
	h, err := load(ctx, path, true)
	if err != nil {
		return out, err
	}
	target, found := h.find(which)
	if !found {
		return out, protocol.Errorf(protocol.CodeNotFound, "%s has no node or constructor %q", path, which).WithHint("a summary or a comparison lists the names and ids")
	}
	all := h.walk(nowhere)
	out = Inspection{
		HeapNode: h.describe(target), Detached: h.nodes[target].detached, Distance: int(all.steps[target].depth) - 1,
		RetainedBytes: max(all.bytes-h.walk(target).bytes, h.nodes[target].size()), ReferenceCount: len(h.edgesOf(target)),
	}
	for _, e := range h.edgesOf(target)[:min(out.ReferenceCount, maxLinks)] {
		out.References = append(out.References, h.link(e.to, target, e))
	}
	for at := target; all.steps[at].depth > 2; at = all.steps[at].from { // the root itself says nothing
		if step := all.steps[at]; len(out.Path) < maxPath/2 || step.depth <= maxPath/2+2 {
			out.Path = append(out.Path, h.link(step.from, step.from, h.edges[step.edge]))
		}
	}
	slices.Reverse(out.Path)
	out.Retainers, out.RetainerCount = h.retainers(target, all)
	return out, nil
}

func (h *snapshot) find(which string) (index uint32, found bool) {
	if id, err := strconv.ParseUint(strings.TrimPrefix(which, "@"), 10, 32); err == nil {
		at := slices.IndexFunc(h.nodes, func(n node) bool { return uint64(n.id) == id })
		return uint32(at), at >= 0
	}
	var all classes
	for i, class := range all.of(h) {
		if all.names[class] == which && (!found || h.nodes[i].id > h.nodes[index].id) {
			index, found = uint32(i), true
		}
	}
	return index, found
}

func (h *snapshot) describe(index uint32) HeapNode {
	n := h.nodes[index]
	return HeapNode{ID: n.id, Name: h.string(n.name), Type: h.nodeKinds[n.kind], Bytes: n.size()}
}

// link describes one end of an edge.
func (h *snapshot) link(shown, from uint32, e edge) Link {
	l := Link{HeapNode: h.describe(shown), Weak: h.isWeak(from, e)}
	switch kind := h.edgeKinds[e.kind]; {
	case h.isNumbered(e):
		l.Edge = fmt.Sprintf("[%d]", e.name)
	case kind == "property":
		l.Edge = "." + h.string(e.name)
	case kind == "context":
		l.Edge = "context." + h.string(e.name)
	default:
		l.Edge = "(" + h.string(e.name) + ")"
	}
	return l
}

// isWeak is also true of a WeakMap's edge to a value, which it is the key that keeps alive.
func (h *snapshot) isWeak(from uint32, e edge) bool {
	kind := h.edgeKinds[e.kind]
	if kind != "internal" {
		return kind == "weak"
	}
	_, table, isPair := bytes.Cut(h.rawString(e.name), []byte("pair in WeakMap (table @"))
	return isPair && string(table) == fmt.Sprintf(`%d)"`, h.nodes[from].id)
}

const nowhere = ^uint32(0)

// reach is what the root keeps alive, and the last step of a shortest way to each.
type reach struct {
	steps []step
	bytes int64
}

type step struct {
	depth      uint32 // 1 for the root; 0 if it is not reached
	from, edge uint32
}

// walk goes through all that is alive without one node. It starts from the page's global objects
// and takes the engine's own roots last, since a developer can do nothing about those.
func (h *snapshot) walk(without uint32) reach {
	r := reach{steps: make([]step, len(h.nodes))}
	queue := make([]uint32, 0, len(h.nodes))
	visit := func(to uint32, by step) {
		if r.steps[to].depth == 0 && to != without {
			r.steps[to], queue = by, append(queue, to)
			r.bytes += h.nodes[to].size()
		}
	}
	drain := func() {
		for ; len(queue) > 0; queue = queue[1:] {
			from := queue[0]
			for i, e := range h.edgesOf(from) {
				if r.steps[e.to].depth == 0 && !h.isWeak(from, e) {
					visit(e.to, step{r.steps[from].depth + 1, from, h.firstEdges[from] + uint32(i)})
				}
			}
		}
	}
	for i, e := range h.edgesOf(0) {
		if without != 0 && h.nodeKinds[h.nodes[e.to].kind] != "synthetic" && !h.isWeak(0, e) {
			visit(e.to, step{2, 0, uint32(i)})
		}
	}
	drain()
	visit(0, step{depth: 1})
	drain()
	return r
}

func (h *snapshot) retainers(target uint32, all reach) (links []Link, count int) {
	type retainer struct {
		from uint32
		edge
		rank uint32
	}
	var found []retainer
	for from := range uint32(len(h.nodes)) {
		for _, e := range h.edgesOf(from) {
			if e.to != target {
				continue
			}
			rank := all.steps[from].depth - 1 // what is not reached wraps round to last
			if h.isWeak(from, e) {
				rank = nowhere
			}
			found = append(found, retainer{from, e, rank})
		}
	}
	slices.SortStableFunc(found, func(a, b retainer) int { return cmp.Compare(a.rank, b.rank) })
	for _, r := range found[:min(len(found), maxLinks)] {
		links = append(links, h.link(r.from, r.from, r.edge))
	}
	return links, len(found)
}
