package heap

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/protocol/schema"
)

const (
	defaultLimit = 30
	sampleIDs    = 3
	// Of the ids that two snapshots of one heap share, next to none names two classes. Between two
	// heaps, most do: a share of one in strangerShare is taken for that.
	strangerShare = 20
)

// Options choose among the constructors.
type Options struct {
	Filter schema.Pattern `json:"filter,omitzero" doc:"a substring or RegExp of the constructor's name"`
	Limit  *uint          `json:"limit,omitzero" doc:"default 30; 0 is all"`
}

// Constructor is the objects of one class in a snapshot.
type Constructor struct {
	Name  string   `json:"name"`
	Count int      `json:"count"`
	Bytes int64    `json:"bytes" doc:"of the objects themselves, without what they hold"`
	IDs   []uint32 `json:"ids,omitzero" doc:"a few to inspect; in a comparison, new ones"`
}

// Summary is what a snapshot holds, largest first.
type Summary struct {
	Nodes        int           `json:"nodes"`
	Bytes        int64         `json:"bytes"`
	Constructors []Constructor `json:"constructors"`
	Omitted      int           `json:"omitted,omitzero" doc:"how many constructors the limit left out"`
}

// Growth is how one class changed.
type Growth struct {
	Constructor
	CountDelta int   `json:"countDelta"`
	BytesDelta int64 `json:"bytesDelta"`
	Added      *int  `json:"added,omitzero" doc:"left out if the page moved to another process, whose ids are its own"`
	Removed    *int  `json:"removed,omitzero"`
}

// Comparison is what changed between two snapshots, greatest growth first.
type Comparison struct {
	NodesDelta   int      `json:"nodesDelta"`
	BytesDelta   int64    `json:"bytesDelta"`
	Constructors []Growth `json:"constructors"`
	Omitted      int      `json:"omitted,omitzero" doc:"how many constructors the limit left out"`
}

func namesClass(kind string) bool { return kind == "object" || kind == "native" }

// className groups nodes much as DevTools does.
func (h *snapshot) className(n node) string {
	switch kind := h.nodeKinds[n.kind]; {
	case kind == "closure":
		return "Function"
	case kind == "regexp":
		return "RegExp"
	case kind == "hidden":
		return "(system)"
	case kind == "code":
		return "(compiled code)"
	case !namesClass(kind):
		return "(" + kind + ")"
	}
	name, detached := strings.CutPrefix(h.string(n.name), "Detached ")
	if tag, _, hasAttributes := strings.Cut(name, " "); hasAttributes && strings.HasPrefix(tag, "<") {
		name = tag + ">"
	} else if strings.HasPrefix(name, "system / Context") {
		name = "system / Context"
	}
	if detached || n.detached {
		return "Detached " + name
	}
	return name
}

// classes numbers the classes of one or more snapshots.
type classes struct {
	names  []string
	byName map[string]uint32
}

// of returns the class of each node.
func (c *classes) of(h *snapshot) []uint32 {
	if c.byName == nil {
		c.byName = map[string]uint32{}
	}
	known, list := map[node]uint32{}, make([]uint32, len(h.nodes))
	for i, n := range h.nodes {
		like := node{kind: n.kind}
		if namesClass(h.nodeKinds[n.kind]) {
			like.name, like.detached = n.name, n.detached
		}
		class, seen := known[like]
		if !seen {
			name := h.className(n)
			if class, seen = c.byName[name]; !seen {
				class, c.names = uint32(len(c.names)), append(c.names, name)
			}
			c.byName[name], known[like] = class, class
		}
		list[i] = class
	}
	return list
}

// count adds a node to its class.
func (c *Constructor) count(n node) {
	c.Count++
	c.Bytes += n.size()
}

func (c *Constructor) sample(n node) {
	if len(c.IDs) < sampleIDs {
		c.IDs = append(c.IDs, n.id)
	}
}

// choose filters and sorts rows, and cuts them to the limit.
func choose[T any](rows []T, o Options, key func(T) (name string, weight int64)) (chosen []T, omitted int, err error) {
	matches, err := o.Filter.Matcher()
	if err != nil {
		return nil, 0, err
	}
	rows = slices.DeleteFunc(rows, func(row T) bool { name, _ := key(row); return !matches(name) })
	slices.SortFunc(rows, func(a, b T) int {
		nameA, weightA := key(a)
		nameB, weightB := key(b)
		return cmp.Or(cmp.Compare(weightB, weightA), cmp.Compare(nameA, nameB))
	})
	limit := min(len(rows), cmp.Or(int(*cmp.Or(o.Limit, new(uint(defaultLimit)))), len(rows)))
	return rows[:limit], len(rows) - limit, nil
}

// Summarize counts the objects in a file by constructor.
func Summarize(ctx context.Context, path string, o Options) (out Summary, err error) {
	h, err := load(ctx, path, false)
	if err != nil {
		return out, err
	}
	var all classes
	classOf := all.of(h)
	rows := make([]Constructor, len(all.names))
	for i, n := range h.nodes {
		row := &rows[classOf[i]]
		row.Name = all.names[classOf[i]]
		row.count(n)
		row.sample(n)
		out.Bytes += n.size()
	}
	out.Nodes = len(h.nodes)
	out.Constructors, out.Omitted, err = choose(rows, o, func(c Constructor) (string, int64) { return c.Name, c.Bytes })
	return out, err
}

// Compare gives the growth from one file to a later one of the same browser run.
func Compare(ctx context.Context, beforePath, afterPath string, o Options) (out Comparison, err error) {
	var (
		before, after       *snapshot
		beforeIDs, afterIDs []uint64
	)
	group, ctx := errgroup.WithContext(ctx)
	read := func(path string, h **snapshot, ids *[]uint64) {
		group.Go(func() (err error) {
			if *h, err = load(ctx, path, false); err == nil {
				*ids = (*h).byID()
			}
			return err
		})
	}
	read(beforePath, &before, &beforeIDs)
	read(afterPath, &after, &afterIDs)
	if err := group.Wait(); err != nil {
		return out, err
	}
	stamped := before.Stamp != nil && after.Stamp != nil
	if stamped && before.Stamp.Run != after.Stamp.Run {
		return out, differentRuns(before, after, "they were taken in different browser runs")
	}

	var all classes
	was, is := all.of(before), all.of(after)
	rows := make([]Growth, len(all.names))
	for i, n := range before.nodes {
		rows[was[i]].CountDelta--
		rows[was[i]].BytesDelta -= n.size()
	}
	for i, n := range after.nodes {
		rows[is[i]].count(n)
	}
	kept := make([]int, len(rows))
	var shared, strangers int
	for _, entry := range afterIDs {
		for len(beforeIDs) > 0 && beforeIDs[0]>>32 < entry>>32 {
			beforeIDs = beforeIDs[1:]
		}
		n, class := after.nodes[uint32(entry)], is[uint32(entry)]
		if len(beforeIDs) > 0 && beforeIDs[0]>>32 == entry>>32 {
			same := was[uint32(beforeIDs[0])] == class
			if beforeIDs = beforeIDs[1:]; after.nodeKinds[n.kind] == "object" {
				if shared++; !same {
					strangers++
				}
			}
			if same {
				kept[class]++
				continue
			}
		}
		rows[class].sample(n)
	}
	if !stamped && strangers*strangerShare > shared {
		return out, differentRuns(before, after, "their ids name different objects, so they are from different browser runs")
	}

	var changed []Growth
	for class, row := range rows {
		row.Name, row.CountDelta, row.BytesDelta = all.names[class], row.CountDelta+row.Count, row.BytesDelta+row.Bytes
		if !stamped || before.Stamp.Isolate == after.Stamp.Isolate {
			row.Added, row.Removed = new(row.Count-kept[class]), new(row.Count-row.CountDelta-kept[class])
		}
		out.NodesDelta, out.BytesDelta = out.NodesDelta+row.CountDelta, out.BytesDelta+row.BytesDelta
		if row.CountDelta != 0 || row.BytesDelta != 0 {
			changed = append(changed, row)
		}
	}
	out.Constructors, out.Omitted, err = choose(changed, o, func(g Growth) (string, int64) { return g.Name, g.BytesDelta })
	return out, err
}

// byID returns each node's id above its index, in order.
func (h *snapshot) byID() []uint64 {
	ids := make([]uint64, len(h.nodes))
	for i, n := range h.nodes {
		ids[i] = uint64(n.id)<<32 | uint64(i)
	}
	slices.Sort(ids)
	return ids
}

func differentRuns(before, after *snapshot, why string) error {
	return protocol.Errorf(protocol.CodeInvalidArgument, "%s and %s cannot be compared: %s", before.path, after.path, why).
		WithHint("take both from one tab, with no restart of the browser between them")
}
