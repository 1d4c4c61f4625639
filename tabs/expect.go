package tabs

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/protocol/schema"
)

// unmet is the error for a part of a condition that does not hold.
func unmet(expected, actual string) error {
	return later(fail(protocol.CodeExpectationFailed, "see the page with tab.observe(); if it is only slow, raise timeoutMs",
		"expected %s, but %s", expected, actual).WithDetails(map[string]string{"expected": expected, "actual": actual}))
}

// Expect waits until the condition holds, across navigations.
func (t *Tab) Expect(ctx context.Context, c Condition, limit time.Duration) error {
	ctx = WithPatience(ctx, min(limit, t.patience(ctx)))
	deadline := time.Now().Add(limit)
	var last error
	err := t.retry(ctx, limit, func(waited time.Duration) error {
		last = t.checkTab(c)
		if last == nil && c.readsPage() {
			last = t.checkPage(ctx, c, waited > 0, deadline)
		}
		return last
	})
	if protocol.HasCode(err, protocol.CodeTimeout) { // no page was there to be read
		explain, _ := errors.AsType[notYet](unmet("the condition to hold", err.Error()))
		return explain()
	}
	return err
}

// checkTab checks what needs no question to the page.
func (t *Tab) checkTab(c Condition) error {
	if c.URL != nil {
		matches, err := c.URL.Matcher()
		if err != nil {
			return err
		}
		if url := t.URL(); !matches(url) {
			return unmet("the URL to hold "+c.URL.String(), "it is "+quote(url))
		}
	}
	if c.Response == nil {
		return nil
	}
	wanted := c.Response
	matches, err := wanted.URL.Matcher()
	if err != nil {
		return err
	}
	var seen []string
	for _, r := range locked(t, &t.traffic.responses) {
		if matches(r.URL) && (wanted.Status == 0 || r.Status == int(wanted.Status)) && (wanted.Method == "" || strings.EqualFold(r.Method, wanted.Method)) {
			return nil
		}
		seen = append(seen[max(0, len(seen)-4):], fmt.Sprintf("%s %s (%d)", r.Method, quote(r.URL), r.Status))
	}
	expected := strings.TrimSpace("a response from " + wanted.URL.String() + " " + wanted.Method)
	if wanted.Status != 0 {
		expected += fmt.Sprint(" with status ", wanted.Status)
	}
	if seen == nil {
		return unmet(expected, "none has come")
	}
	return unmet(expected, "the last were "+strings.Join(seen, ", "))
}

func (t *Tab) checkPage(ctx context.Context, c Condition, thorough bool, deadline time.Time) error {
	// Of a page that is still arriving, what is there can be told, but not what is absent.
	wantsAbsence := c.NotText != nil || c.Count != nil || c.Visible != nil && !*c.Visible
	t.mu.Lock()
	loader, parsed := t.main.loader, t.main.reached["DOMContentLoaded"]
	t.mu.Unlock()
	if wantsAbsence && !parsed {
		return unmet("the page to have loaded", "it is still loading")
	}
	if c.Title != nil {
		if err := t.checkTitle(ctx, *c.Title); err != nil {
			return err
		}
	}
	var err error
	if c.Target != nil {
		err = t.checkTarget(ctx, c, wantsAbsence)
	} else if c.Text != nil || c.NotText != nil {
		err = t.checkText(ctx, c, thorough || wantsAbsence)
	}
	if err == nil && c.Fn != nil {
		err = t.checkFn(ctx, c, deadline)
	}
	if err == nil && loader != locked(t, &t.main.loader) {
		return ErrDocumentGone // the parts held on different pages
	}
	return err
}

func (t *Tab) checkTitle(ctx context.Context, wanted schema.Pattern) error {
	matches, err := wanted.Matcher()
	if err != nil {
		return err
	}
	title, err := t.Title(ctx)
	if err == nil && !matches(title) {
		return unmet("the title to hold "+wanted.String(), "it is "+quote(title))
	}
	return err
}

// facts is what inspect in page/expect.js gives.
type facts struct {
	HasText    bool    `json:"hasText"`
	HasNotText bool    `json:"hasNotText"`
	Text       string  `json:"text"`
	NotText    string  `json:"notText"`
	HasValue   bool    `json:"hasValue"`
	Value      *string `json:"value"`
	Password   bool    `json:"password"`
	Checked    string  `json:"checked"`
	Enabled    bool    `json:"enabled"`
}

func inspect(ctx context.Context, c Condition, elements []localID) ([]facts, error) {
	wanted := map[string]*schema.Pattern{"text": c.Text, "notText": c.NotText, "value": c.Value}
	var list []facts
	for _, element := range elements {
		var f *facts
		err := element.doc.Call(ctx, "inspect", &f, element.id, wanted)
		if errors.Is(err, ErrDocumentGone) && element.id == 0 && len(list) > 0 {
			continue // a frame has gone, and its text with it
		} else if err != nil {
			return nil, err
		} else if f == nil {
			return nil, ErrDocumentGone
		}
		list = append(list, *f)
	}
	return list, nil
}

func (t *Tab) checkText(ctx context.Context, c Condition, thorough bool) error {
	var pages []localID
	for _, d := range t.shownDocuments(ctx) {
		if thorough {
			if err := d.adoptClosedRoots(ctx); err != nil && !errors.Is(err, ErrDocumentGone) {
				return err
			}
		}
		pages = append(pages, localID{doc: d})
	}
	if len(pages) == 0 {
		_, err := t.Title(ctx) // which says what is wrong with the tab
		return errors.Join(err, ErrDocumentGone)
	}
	list, err := inspect(ctx, c, pages)
	if err != nil {
		return err
	}
	return compareText(c, "the page", list)
}

func compareText(c Condition, subject string, list []facts) error {
	if c.Text != nil && !slices.ContainsFunc(list, func(f facts) bool { return f.HasText }) {
		actual := "there is none"
		if len(list) > 0 {
			actual = fmt.Sprintf("its text is %q", list[0].Text)
		}
		return unmet(subject+" to show "+c.Text.String(), actual)
	}
	if i := slices.IndexFunc(list, func(f facts) bool { return f.HasNotText }); i >= 0 {
		return unmet(subject+" not to show "+c.NotText.String(), fmt.Sprintf("its text is %q", list[i].NotText))
	}
	return nil
}

func (t *Tab) checkTarget(ctx context.Context, c Condition, wantsAbsence bool) error {
	target, name := *c.Target, c.Target.String()
	target.asSeen = true
	found, err := t.search(ctx, target, wantsAbsence)
	if err == nil && target.Ref != "" && len(found) == 0 {
		err = staleError(target.Ref, removed)
	}
	mayBeGone := c.Visible != nil && !*c.Visible || c.Count != nil && *c.Count == 0
	if err != nil && !isNotYet(err) && (!mayBeGone || !protocol.HasCode(err, protocol.CodeStaleRef)) {
		return err
	}
	visible := visibleOnly(found)
	hasText, hasState := c.Text != nil || c.NotText != nil, c.Value != nil || c.Checked != nil || c.Enabled != nil
	mustShow := c.Visible != nil && *c.Visible || c.Visible == nil && c.Count == nil && c.Fn == nil && !hasState
	switch {
	case c.Count != nil && len(visible) != int(*c.Count):
		return unmet(fmt.Sprintf("%d of %s", *c.Count, name), fmt.Sprintf("there are %d", len(visible)))
	case c.Visible != nil && !*c.Visible && len(visible) > 0:
		return unmet(name+" not to be visible", "it is")
	case len(found) == 0 && (mustShow || hasState):
		return notYet(func() error {
			explain, _ := errors.AsType[notYet](unmet(name+" to be there", t.notFound(ctx, target).Error()))
			return explain()
		})
	case mustShow && len(visible) == 0:
		return unmet(name+" to be visible", "it is hidden")
	case !hasText && !hasState:
		return nil
	case c.Count != nil:
		found = visible
	default:
		if found = best(found); len(found) > 1 {
			return ambiguous(ctx, target, found)
		}
	}
	elements, err := register(ctx, found)
	if err != nil {
		return err
	}
	list, err := inspect(ctx, c, elements)
	if err != nil {
		return err
	}
	for _, f := range list {
		if err := compareState(c, name, f); err != nil {
			return err
		}
	}
	return compareText(c, name, list)
}

func compareState(c Condition, name string, f facts) error {
	checkedWords := map[string]string{"true": "checked", "false": "unchecked", "mixed": "partly checked", "undefined": "not a checkbox"}
	enabledWords := map[bool]string{true: "enabled", false: "disabled"}
	switch {
	case c.Value != nil && !f.HasValue && f.Password:
		return unmet(name+" to have the given value", "it has another")
	case c.Value != nil && !f.HasValue && f.Value == nil:
		return unmet(name+" to have the value "+c.Value.String(), "it is not a field")
	case c.Value != nil && !f.HasValue:
		return unmet(name+" to have the value "+c.Value.String(), "it has "+quote(*f.Value))
	case c.Checked != nil && f.Checked != strconv.FormatBool(*c.Checked):
		return unmet(name+" to be "+checkedWords[strconv.FormatBool(*c.Checked)], "it is "+checkedWords[f.Checked])
	case c.Enabled != nil && f.Enabled != *c.Enabled:
		return unmet(name+" to be "+enabledWords[*c.Enabled], "it is "+enabledWords[f.Enabled])
	}
	return nil
}

func (t *Tab) checkFn(ctx context.Context, c Condition, deadline time.Time) error {
	const expected = "fn to give a truthy value"
	limit := Millis(max(time.Until(deadline), t.patience(ctx)).Milliseconds())
	at, err := t.main.mainWorld(ctx)
	if c.Target != nil {
		at, err = t.placeOf(ctx, *c.Target)
	}
	if err != nil {
		return err
	}
	defer at.release()
	value, err := t.evaluateWithin(ctx, at, *c.Fn, EvaluateOptions{Arg: c.Arg, TimeoutMs: &limit})
	switch failure := protocol.AsError(err); {
	case err == nil && IsTruthy(schema.NewValue("", value, nil)):
		return nil
	case err == nil && schema.NewValue("", value, nil).IsUndefined():
		return unmet(expected, "it gives undefined")
	case err == nil:
		return unmet(expected, "it gives "+string(value))
	case failure.Code == protocol.CodeNavigationFailed:
		return ErrDocumentGone
	case failure.Code == protocol.CodeFailed && ctx.Err() == nil && !errors.Is(err, ErrDocumentGone):
		return unmet(expected, "it throws "+strings.TrimPrefix(failure.Name+": ", ": ")+failure.Message) // what it reads may not be there yet
	}
	return err
}

// IsTruthy reports whether JavaScript would take the value for true.
func IsTruthy(v schema.Value) bool {
	if v.Tag() == protocol.TagNumber || v.Tag() == protocol.TagBigInt {
		return !slices.ContainsFunc([]string{`"NaN"`, `"-0"`, `"0"`}, func(falsy string) bool { return strings.Contains(string(v.Raw), falsy) })
	}
	return !v.IsNullish() && !slices.Contains([]string{"false", "0", `""`}, string(v.Raw))
}
