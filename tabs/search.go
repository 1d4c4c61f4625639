package tabs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// frameGrace is how long a cross-site frame may be silent before a search leaves it out: an advert must not block it.
const frameGrace = time.Second

// How well a match serves (ranking in page/search.js).
const (
	rankHidden = iota
	rankBehindModal
	rankUsable
)

// tokens names searches and actions in the page.
var tokens atomic.Int64

// match is an element that a search found. The page remembers it by the search's token.
type match struct {
	doc   *Document
	token int64
	index int
	rank  int
	point *point // in the document's own viewport, for a target that is a point
}

// described is an element that the page has registered.
type described struct {
	ID   int    `json:"id"`
	Role string `json:"role"`
	Name string `json:"name"`
	Tag  string `json:"tag"`
	Item string `json:"item"`
}

// search returns the matches of a target in all frames, in the order of the page. Looking for closed
// shadow roots is costly, so unless thorough it is done only when there is a sign of them, or no match.
func (t *Tab) search(ctx context.Context, target Target, thorough bool) ([]match, error) {
	if target.Ref != "" {
		element, err := t.lookUp(target.Ref)
		if err != nil {
			return nil, err
		}
		defer element.doc.noteRef(ctx, target.Ref, element.id)()
		return (&searcher{tab: t, token: tokens.Add(1), frames: []*Frame{element.doc.Frame()}}).in(ctx, element.doc.Frame(), target, false)
	}
	s := searcher{tab: t, thorough: thorough}
	if err := s.narrow(ctx, &target); err != nil {
		return nil, err
	}
	s.token = tokens.Add(1)
	found, err := s.in(ctx, t.main, target, s.frames == nil)
	if err == nil && !s.thorough && !slices.ContainsFunc(found, isVisible) {
		s.thorough = true
		found, err = s.in(ctx, t.main, target, s.frames == nil)
	}
	if target.Nth == nil || err != nil {
		return found, err
	}
	if slices.ContainsFunc(found, isVisible) {
		found = visibleOnly(found)
	}
	nth := *target.Nth
	if nth < 0 {
		nth += len(found)
	}
	if nth < 0 || nth >= len(found) {
		return nil, nil
	}
	return found[nth : nth+1], nil
}

func isVisible(m match) bool { return m.rank != rankHidden }

func visibleOnly(matches []match) []match {
	return slices.DeleteFunc(slices.Clone(matches), func(m match) bool { return !isVisible(m) })
}

// searcher walks the frame tree for one search.
type searcher struct {
	tab      *Tab
	token    int64
	thorough bool
	top      bool     // no frame is entered
	frames   []*Frame // if set, only these and the frames in them
}

// narrow settles the parts of a target that no one document can: its frames, and the scopes that
// are a ref, a point or the nth of the whole page.
func (s *searcher) narrow(ctx context.Context, target *Target) (err error) {
	if target.Frame != nil {
		s.top = target.Frame.none
		if s.frames, err = s.tab.framesFor(ctx, target.Frame); err != nil {
			return err
		}
	}
	for _, inner := range []**Target{&target.Within, &target.Has} {
		if *inner == nil {
			continue
		}
		scope := **inner
		*inner = &scope
		if scope.Ref == "" && scope.Nth == nil && scope.X == nil {
			if err := s.narrow(ctx, &scope); err != nil { // its frames are the target's too
				return err
			}
			continue
		}
		element, _, err := s.tab.resolveNow(ctx, scope)
		if err != nil {
			return err
		}
		scope = ParseTarget(s.tab.refs().ref(element.doc, element.id))
	}
	return nil
}

// searchEntry is a match, or a child frame in its place among them.
type searchEntry struct {
	Index  int      `json:"index"`
	Rank   int      `json:"rank"`
	Frame  bool     `json:"frame"`
	Around int      `json:"around"` // the innermost `within` that holds the frame, or -1
	X      *float64 `json:"x"`
	Y      *float64 `json:"y"`
}

func (s *searcher) in(ctx context.Context, f *Frame, target Target, wanted bool) ([]match, error) {
	if f == nil {
		return nil, ErrDocumentGone
	}
	wanted = wanted || slices.Contains(s.frames, f)
	d, err := f.Document(ctx)
	if err != nil {
		return nil, err
	}
	var children []*Frame
	var owners []any
	if target.Ref == "" && !s.top {
		if children, owners, err = f.owners(ctx); err != nil {
			return nil, err
		}
	}
	entries, err := s.ask(ctx, d, target, owners)
	if err != nil {
		return nil, err
	}

	parts, failures := make([][]match, len(entries)), make([]error, len(entries))
	var wg sync.WaitGroup
	for i, e := range entries {
		switch {
		case e.Frame:
			wg.Go(func() {
				parts[i], failures[i] = s.inChild(ctx, children[e.Index], e.inner(target), wanted)
				for j := range parts[i] { // a frame's document does not know that it is behind a modal
					parts[i][j].rank = min(parts[i][j].rank, e.Rank)
				}
			})
		case wanted:
			parts[i] = []match{{doc: d, token: s.token, index: e.Index, rank: e.Rank}}
			if target.X != nil {
				parts[i][0].point = &point{*target.X, *target.Y}
			}
		}
	}
	wg.Wait()
	return slices.Concat(parts...), cmp.Or(failures...)
}

func (s *searcher) ask(ctx context.Context, d *Document, target Target, owners []any) ([]searchEntry, error) {
	var reply struct {
		Entries []searchEntry `json:"entries"`
		MayHide bool          `json:"mayHide"`
		Unasked bool          `json:"unasked"`
		Invalid string        `json:"invalid"`
	}
	spec := s.tab.specFor(d, &target)
	if err := d.withInternals(ctx, spec.ID, func() (bool, error) {
		for adopt, again := s.thorough, true; again; adopt, again = true, reply.MayHide && !adopt {
			if adopt {
				if err := d.adoptClosedRoots(ctx); err != nil {
					return false, err
				}
			}
			if err := d.Call(ctx, "search", &reply, append([]any{s.token, spec, adopt}, owners...)...); err != nil {
				return false, err
			}
		}
		return reply.Unasked, nil
	}); err != nil {
		return nil, err
	}
	if reply.Invalid != "" {
		return nil, invalid(selectorHint(target.Selector), "the target %s cannot be used: %s", target, reply.Invalid)
	}
	return reply.Entries, nil
}

func selectorHint(selector string) string {
	if ref := strings.Trim(strings.Replace(selector, "ref=", "", 1), "@[]"); isRef(ref) {
		return fmt.Sprintf("did you mean %q?", ref)
	}
	if strings.HasPrefix(strings.TrimLeft(selector, "(."), "/") {
		return fmt.Sprintf("for XPath write {xpath: %s}", quote(selector))
	}
	return "a string is a ref or plain CSS; for text write {text: '...'}, {role, name} or {selector, hasText}"
}

func (s *searcher) inChild(ctx context.Context, f *Frame, target Target, wanted bool) ([]match, error) {
	if !f.answers(ctx) {
		return nil, s.tab.Ready(ctx)
	}
	found, err := s.in(ctx, f, target, wanted)
	if errors.Is(err, ErrDocumentGone) {
		return nil, nil
	}
	return found, err
}

// inner returns the target as the entry's frame must search for it.
func (e searchEntry) inner(target Target) Target {
	if e.X != nil {
		target.X, target.Y = e.X, e.Y
	}
	if e.Around >= 0 {
		level := &target
		for range e.Around {
			level.Within = new(*level.Within)
			level = level.Within
		}
		level.Within = nil
	}
	return target
}

// describeMatches asks the page about matches. An element that has gone meanwhile is left out.
func describeMatches[T, R any](ctx context.Context, matches []match, detailed bool, convert func(*Document, T) R) ([]R, error) {
	var out []R
	for len(matches) > 0 {
		first := matches[0]
		var indexes []int
		for len(matches) > 0 && matches[0].doc == first.doc {
			indexes, matches = append(indexes, matches[0].index), matches[1:]
		}
		var list []*T
		if err := first.doc.Call(ctx, "describeMatches", &list, first.token, indexes, detailed); err != nil {
			return nil, err
		}
		for _, item := range list {
			if item != nil {
				out = append(out, convert(first.doc, *item))
			}
		}
	}
	return out, nil
}

func register(ctx context.Context, matches []match) ([]localID, error) {
	elements, err := describeMatches(ctx, matches, false, func(d *Document, e described) localID { return localID{d, e.ID} })
	if err == nil && len(elements) < len(matches) {
		err = ErrDocumentGone // to the caller it is the same: search again
	}
	return elements, err
}
