package tabs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tabrepl/tabrepl/observe"
	"github.com/tabrepl/tabrepl/protocol"
)

const maxCandidates = 8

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
		text += " " + observe.Quote(protocol.Clip(c.Name, 80))
	}
	text += " " + c.Ref
	if c.In != "" {
		text += " in " + observe.Quote(protocol.Clip(c.In, 80))
	}
	return text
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
