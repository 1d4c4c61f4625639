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

	"github.com/tabrepl/tabrepl/observe"
	"github.com/tabrepl/tabrepl/protocol"
)

const (
	maxCandidates = 8
	// A cross-site frame that is silent for this long is left out of a search: an advert must not block it.
	frameGrace = time.Second
)

// How well a match serves (rankOf in page/search.js).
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

// Candidate is an element that an error points to.
type Candidate struct {
	Ref  string `json:"ref"`
	Role string `json:"role"`
	Name string `json:"name"`
	In   string `json:"in,omitzero"` // the text of its row
}

func (d *Document) candidate(e described) Candidate {
	return Candidate{Ref: d.tab.refs().ref(d, e.ID), Role: cmp.Or(e.Role, e.Tag), Name: e.Name, In: e.Item}
}

func (c Candidate) String() string {
	text := c.Role
	if c.Name != "" {
		text += " " + observe.Quote(clip(c.Name, 80))
	}
	text += " " + c.Ref
	if c.In != "" {
		text += " in " + observe.Quote(clip(c.In, 80))
	}
	return text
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
			wg.Go(func() { parts[i], failures[i] = s.inChild(ctx, children[e.Index], e.inner(target), wanted) })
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
		Invalid string        `json:"invalid"`
	}
	for adopt, again := s.thorough, true; again; adopt, again = true, reply.MayHide && !adopt {
		if adopt {
			if err := d.adoptClosedRoots(ctx); err != nil {
				return nil, err
			}
		}
		args := append([]any{s.token, s.tab.specFor(d, &target), adopt}, owners...)
		if err := d.Call(ctx, "search", &reply, args...); err != nil {
			return nil, err
		}
	}
	if reply.Invalid != "" {
		return nil, invalid("a string is a ref or plain CSS; for text write {text: '...'}, {role, name} or {selector, hasText}",
			"the target %s cannot be used: %s", target, reply.Invalid)
	}
	return reply.Entries, nil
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

// best keeps the matches that serve best: the visible before the hidden, and those in an open modal
// before those behind it.
func best(matches []match) []match {
	top := rankHidden
	for _, m := range matches {
		top = max(top, m.rank)
	}
	return slices.DeleteFunc(slices.Clone(matches), func(m match) bool { return m.rank < top })
}

// resolve waits for the one element that a target means. A ref is taken even if its name has changed.
func (t *Tab) resolve(ctx context.Context, target Target, timeout time.Duration) (element localID, err error) {
	err = t.retry(ctx, timeout, func(time.Duration) (err error) {
		element, _, err = t.resolveNow(ctx, target)
		return err
	})
	return element, err
}

// resolveNow is one try of resolve. For a point it also gives that point in the element's document.
func (t *Tab) resolveNow(ctx context.Context, target Target) (localID, *point, error) {
	found, err := t.search(ctx, target, false)
	if err != nil {
		return localID{}, nil, err
	}
	switch found = best(found); {
	case target.Ref != "" && len(found) == 0:
		return localID{}, nil, staleError(target.Ref, removed)
	case target.Ref != "":
		element, err := t.lookUp(target.Ref)
		return element, nil, err
	case len(found) == 0:
		return localID{}, nil, notYet(func() error { return t.notFound(ctx, target) })
	case len(found) > 1 && found[0].rank == rankHidden:
		return localID{}, nil, notYet(func() error {
			return withCandidates(ctx, fail(protocol.CodeNotFound, hiddenHint, "%s matches %d elements, all of them hidden", target, len(found)), found)
		})
	case len(found) > 1:
		return localID{}, nil, ambiguous(ctx, target, found)
	}
	elements, err := register(ctx, found)
	if err != nil {
		return localID{}, nil, err
	}
	return elements[0], found[0].point, nil
}

const hiddenHint = "open the menu, tab or section that holds it first, or hover over its row"

func ambiguous(ctx context.Context, target Target, found []match) error {
	return withCandidates(ctx, fail(protocol.CodeAmbiguous, "use one of the refs, or narrow the target with within, hasText or nth",
		"%s matches %d elements", target, len(found)), found)
}

func withCandidates(ctx context.Context, failure *protocol.Error, found []match) error {
	candidates, err := describeMatches(ctx, found[:min(len(found), maxCandidates)], false, (*Document).candidate)
	if err != nil && !errors.Is(err, ErrDocumentGone) {
		return err
	}
	return listing(failure, ":", candidates)
}

func listing(failure *protocol.Error, lead string, candidates []Candidate) error {
	if len(candidates) > 0 {
		failure.Message += lead
	}
	for _, c := range candidates {
		failure.Message += "\n  " + c.String()
	}
	return failure.WithDetails(map[string]any{"candidates": candidates})
}

// notFound says that nothing matches, and lists what comes near. If it is the scope that is missing, it says that.
func (t *Tab) notFound(ctx context.Context, target Target) error {
	if target.Within != nil {
		if scopes, err := t.search(ctx, *target.Within, false); err == nil && len(scopes) == 0 {
			return t.notFound(ctx, *target.Within)
		}
	}
	type scored struct {
		described `json:",embed"`
		Score     float64 `json:"score"`
		doc       *Document
	}
	var near []scored
	for _, d := range t.shownDocuments(ctx) {
		var list []scored
		_ = d.Call(ctx, "nearMisses", &list, t.specFor(d, &target), maxCandidates) // they are only a help
		for _, each := range list {
			each.doc = d
			near = append(near, each)
		}
	}
	slices.SortStableFunc(near, func(a, b scored) int { return cmp.Compare(b.Score, a.Score) })
	var candidates []Candidate
	for _, each := range near[:min(len(near), maxCandidates)] {
		candidates = append(candidates, each.doc.candidate(each.described))
	}
	hint := "see what is there with tab.observe()"
	switch {
	case target.X != nil:
		hint = "x and y are CSS pixels inside the viewport"
	case target.Selector != "" && !strings.ContainsAny(target.Selector, "#.[:>"):
		hint = fmt.Sprintf("a string is a CSS selector; for text write {text: %s}", quote(target.Selector))
	case len(candidates) > 0:
		hint = "use one of the refs if it is the one meant; a name must match whole, and a RegExp matches part; a long list may have a row only once it is scrolled to"
	}
	return listing(fail(protocol.CodeNotFound, hint, "nothing matches %s", target), "; the nearest are:", candidates)
}
