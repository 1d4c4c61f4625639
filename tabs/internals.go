package tabs

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/chromedp/cdproto/runtime"

	"github.com/tabrepl/tabrepl/cdp"
)

// axNode is a node of Chrome's accessibility tree.
type axNode struct {
	Role           axValue      `json:"role"`
	Name           axValue      `json:"name"`
	Value          axValue      `json:"value"`
	Properties     []axProperty `json:"properties"`
	IgnoredReasons []axProperty `json:"ignoredReasons"`
}

type axValue struct {
	Value   any `json:"value"`
	Sources []struct {
		Type  string   `json:"type"`
		Value *axValue `json:"value"`
	} `json:"sources"`
}

type axProperty struct {
	Name  string  `json:"name"`
	Value axValue `json:"value"`
}

func (v axValue) String() string {
	if v.Value == nil {
		return ""
	}
	return fmt.Sprint(v.Value)
}

// hiddenForNow are the reasons for ignoring a node that say nothing of its role.
var hiddenForNow = []string{
	"notRendered", "notVisible", "ariaHiddenElement", "ariaHiddenSubtree", "inertElement", "inertSubtree",
	"activeModalDialog", "activeAriaModalDialog", "activeFullscreenElement",
}

// attributes returns the ARIA attributes that would say what the node does, or nil if it is out of the tree for now.
func (n axNode) attributes() map[string]string {
	if slices.ContainsFunc(n.IgnoredReasons, func(r axProperty) bool { return slices.Contains(hiddenForNow, r.Name) }) {
		return nil
	}
	attributes := map[string]string{}
	if role := n.Role.String(); role != "generic" && role != "none" {
		attributes["role"] = role
	}
	for _, p := range append(n.Properties, axProperty{"valuenow", n.Value}) {
		if value := p.Value.String(); value != "" {
			attributes["aria-"+strings.ToLower(p.Name)] = value
		}
	}
	for _, source := range n.Name.Sources { // the first with a value gave the name
		if source.Value != nil {
			if source.Type != "contents" {
				attributes["aria-label"] = n.Name.String()
			}
			break
		}
	}
	return attributes
}

// withInternals calls look, and again if it met custom elements that turn out to declare their roles.
func (d *Document) withInternals(ctx context.Context, id int, look func() (unasked bool, err error)) error {
	if err := d.refreshInternals(ctx, id); err != nil {
		return err
	}
	if unasked, err := look(); err != nil || !unasked {
		return err
	}
	if err := d.askInternals(ctx, id); err != nil || !d.survey.usesInternals.Load() {
		return err
	}
	_, err := look()
	return err
}

// refreshInternals is askInternals for a document that is known to need it. Any other pays nothing.
func (d *Document) refreshInternals(ctx context.Context, id int) error {
	if !d.survey.usesInternals.Load() {
		return nil
	}
	return d.askInternals(ctx, id)
}

// askInternals tells the page what its custom elements declare through ElementInternals (observe/page/internals.js).
// With an id, only those in and around that element are asked.
func (d *Document) askInternals(ctx context.Context, id int) error {
	for {
		if more, err := d.askInternalsOnce(ctx, id); err != nil || !more {
			return d.goneOr(err)
		}
	}
}

func (d *Document) askInternalsOnce(ctx context.Context, id int) (more bool, err error) {
	t, group := d.tab, "tabrepl-internals-"+strconv.FormatInt(tokens.Add(1), 10)
	list, err := call(ctx, t, d.session, runtime.Evaluate, runtime.EvaluateParams{
		Expression: fmt.Sprintf("%s.internalsToAsk(%d)", pageGlobal, id), UniqueContextID: d.uniqueID, ObjectGroup: group,
	})
	if err != nil || list.Result.Subtype != "array" {
		return false, err
	}
	defer cdp.Send(d.session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: group})
	items, err := call(ctx, t, d.session, runtime.GetProperties, runtime.GetPropertiesParams{ObjectID: list.Result.ObjectID, OwnProperties: new(true)})
	if err != nil {
		return false, err
	}
	d.session.Send("Accessibility.enable", nil)
	var sent []*cdp.Pending
	for _, item := range items.Result {
		if item.Enumerable {
			sent = append(sent, d.session.Send("Accessibility.getPartialAXTree", map[string]any{"objectId": item.Value.ObjectID, "fetchRelatives": false}))
		}
	}
	patient := WithPatience(ctx, ownWorkPatience)
	answers := make([]*map[string]string, len(sent))
	for i, pending := range sent {
		var tree struct {
			Nodes []axNode `json:"nodes"`
		}
		if err := unlessRefused(t.await(patient, pending, &tree)); err != nil {
			return false, err
		}
		if len(tree.Nodes) > 0 {
			if attributes := tree.Nodes[0].attributes(); attributes != nil {
				answers[i] = &attributes
			}
		}
	}
	var noted struct {
		InUse bool `json:"inUse"`
		More  bool `json:"more"`
	}
	if err := d.callBrief(ctx, "noteInternals", &noted, Handle(list.Result.ObjectID), answers); err != nil {
		return false, err
	}
	if d.survey.usesInternals.Store(noted.InUse); !noted.InUse {
		d.session.Send("Accessibility.disable", nil) // keeping the tree up to date slows the page
	}
	return noted.More, nil
}
