package tabs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/protocol/schema"
)

// Target says which element is meant: a ref, a CSS selector, a Locator, or an entry of find or nodes.
type Target struct{ Locator }

// Locator describes elements. All of its fields must hold.
type Locator struct {
	Ref          string          `json:"ref,omitzero" aka:"uid" doc:"such as e12, from an observation"`
	AllowChanged bool            `json:"allowChanged,omitzero" doc:"act on a ref even if its name or row has changed"`
	Role         string          `json:"role,omitzero"`
	Name         *schema.Pattern `json:"name,omitzero" doc:"a string matches whole, ignoring case, spacing and surrounding punctuation; a RegExp matches part"`
	Label        *schema.Pattern `json:"label,omitzero"`
	Placeholder  *schema.Pattern `json:"placeholder,omitzero"`
	Text         *schema.Pattern `json:"text,omitzero" doc:"the smallest element that shows this text"`
	Testid       *schema.Pattern `json:"testid,omitzero" doc:"data-testid, or data-test-id, data-test, data-cy or data-qa"`
	Selector     string          `json:"selector,omitzero" aka:"css locator query id" doc:"CSS, tried in each frame and shadow root"`
	XPath        string          `json:"xpath,omitzero"`
	X            *float64        `json:"x,omitzero" doc:"CSS pixels in the viewport"`
	Y            *float64        `json:"y,omitzero"`

	Within   *Target              `json:"within,omitzero" aka:"in inside parent scope" doc:"only inside this element"`
	Has      *Target              `json:"has,omitzero" doc:"only if it holds this element"`
	HasText  *schema.Pattern      `json:"hasText,omitzero" doc:"only if its text holds this, ignoring case"`
	Item     *schema.List[string] `json:"item,omitzero" doc:"only in the row, list item or card whose first texts are these, each whole and exact; alone, that item"`
	Section  *schema.List[string] `json:"section,omitzero" doc:"only under these headings, captions or outer items, each whole and exact"`
	Frame    *FrameTarget         `json:"frame,omitzero" doc:"only in this frame and the frames in it; false is in no frame"`
	Nth      *int                 `json:"nth,omitzero" aka:"index" doc:"which of the visible matches, from 0; -1 is the last"`
	Level    uint                 `json:"level,omitzero" doc:"of a heading"`
	Checked  *bool                `json:"checked,omitzero"`
	Selected *bool                `json:"selected,omitzero"`
	Expanded *bool                `json:"expanded,omitzero"`
	Pressed  *bool                `json:"pressed,omitzero"`
	Disabled *bool                `json:"disabled,omitzero"`

	focused bool // the element that has the focus, for keyboard actions with no target
	asSeen  bool // what is transparent or folded shut counts as hidden, for expect
	root    bool // the page itself, for a scroll with no target
}

const roles = `alert alertdialog application article banner blockquote button caption cell checkbox code columnheader
combobox complementary contentinfo definition deletion dialog document emphasis feed figure form grid gridcell group heading
iframe img insertion link list listbox listitem log main mark marquee math menu menubar menuitem menuitemcheckbox menuitemradio
meter navigation note option paragraph progressbar radio radiogroup region row rowgroup rowheader scrollbar search searchbox
separator slider spinbutton status strong subscript superscript switch tab table tablist tabpanel term textbox time timer
toolbar tooltip tree treegrid treeitem`

// ParseTarget reads a target that is written as a string: a ref if it looks like one, else a CSS selector.
func ParseTarget(text string) Target {
	if isRef(text) {
		return Target{Locator{Ref: text}}
	}
	return Target{Locator{Selector: text}}
}

func isRef(text string) bool {
	digits, ok := strings.CutPrefix(text, "e")
	return ok && digits != "" && strings.Trim(digits, "0123456789") == ""
}

// Forms implements schema.Custom.
func (*Target) Forms() []any { return []any{"", Locator{}} }

// Decode implements schema.Custom.
func (t *Target) Decode(v schema.Value) error {
	var text string
	switch {
	case v.IsString():
		if err := v.Into(&text); err != nil {
			return err
		}
		*t = ParseTarget(text)
	case !v.IsObject():
		return v.Expected("a ref, a CSS selector or an object such as {role, name}")
	case v.Member("ref").IsObject():
		// An export has put a target in the variable that held a ref.
		return v.Member("ref").Into(t)
	case v.Member("ref").IsString() && (v.Member("role").IsString() || v.Member("name").IsString()):
		// An entry of find or nodes. Its other fields describe the element, and ask nothing.
		if err := v.Member("ref").Into(&t.Ref); err != nil {
			return err
		}
		t.AllowChanged = string(v.Member("allowChanged").Raw) == "true"
	default:
		if err := v.IntoFilter(&t.Locator, "allowChanged"); err != nil {
			return err
		}
	}
	return t.check(v)
}

func (t *Target) check(v schema.Value) error {
	if t.Role = strings.ToLower(t.Role); t.Role == "image" {
		t.Role = "img"
	}
	described := t.Role != "" || t.Name != nil || t.Label != nil || t.Placeholder != nil || t.Text != nil || t.Testid != nil ||
		strings.TrimSpace(t.Selector) != "" || t.XPath != "" || t.Item != nil
	switch {
	case isBlank(t.Item) || isBlank(t.Section):
		return v.Invalid("has an empty item or section")
	case t.Ref != "" && !isRef(t.Ref):
		return v.Invalid("has the ref %q, but a ref is e and digits", t.Ref).WithHint("take one from tab.observe(), such as e12")
	case t.Ref != "" && t.Locator != Locator{Ref: t.Ref, AllowChanged: t.AllowChanged, Frame: t.Frame}:
		return v.Invalid("has a ref, which is one element already").WithHint("to search inside it, write {..., within: '%s'}", t.Ref)
	case (t.X == nil) != (t.Y == nil), t.X != nil && t.Locator != Locator{X: t.X, Y: t.Y}:
		return v.Invalid("is a point, which takes x and y and nothing else")
	case t.Ref == "" && t.X == nil && !described:
		return v.Invalid("names no element").WithHint("give a ref, role, label, placeholder, text, testid, selector, xpath, or x and y")
	case t.Text != nil && t.Text.RegExp == nil && strings.TrimSpace(t.Text.Text) == "":
		return v.Invalid("has an empty text")
	case t.Role != "" && !slices.Contains(strings.Fields(roles), t.Role):
		return v.Invalid("has the role %q, which is not an ARIA role", t.Role).WithHint("%s", protocol.Suggest(t.Role, strings.Fields(roles)))
	}
	return nil
}

func isBlank(texts *schema.List[string]) bool {
	return texts != nil && (len(*texts) == 0 || slices.Contains(*texts, ""))
}

// String writes the target much as it stands in a cell.
func (t Target) String() string {
	var parts []string
	add := func(given bool, name string, value any) {
		if given {
			parts = append(parts, fmt.Sprintf("%s: %v", name, value))
		}
	}
	switch {
	case t.Ref != "":
		return t.Ref
	case t.focused:
		return "the focused element"
	case t.X != nil:
		return fmt.Sprintf("{x: %v, y: %v}", *t.X, *t.Y)
	}
	add(t.Role != "", "role", quote(t.Role))
	add(t.Name != nil, "name", t.Name)
	add(t.Label != nil, "label", t.Label)
	add(t.Placeholder != nil, "placeholder", t.Placeholder)
	add(t.Text != nil, "text", t.Text)
	add(t.Testid != nil, "testid", t.Testid)
	add(t.Selector != "", "selector", quote(t.Selector))
	add(t.XPath != "", "xpath", quote(t.XPath))
	add(t.HasText != nil, "hasText", t.HasText)
	for i, texts := range []*schema.List[string]{t.Item, t.Section} {
		if texts != nil {
			add(true, []string{"item", "section"}[i], protocol.QuoteList(*texts, quote))
		}
	}
	add(t.Has != nil, "has", t.Has)
	add(t.Within != nil, "within", t.Within)
	add(t.Frame != nil, "frame", t.Frame)
	add(t.Level != 0, "level", t.Level)
	for i, state := range []*bool{t.Checked, t.Selected, t.Expanded, t.Pressed, t.Disabled} {
		add(state != nil, []string{"checked", "selected", "expanded", "pressed", "disabled"}[i], state != nil && *state)
	}
	if t.Nth != nil {
		add(true, "nth", *t.Nth)
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

// spec is a target as the page reads it (page/query.js).
type spec struct {
	Locator `json:",embed"`
	ID      int   `json:"id,omitzero"`
	Focused bool  `json:"focused,omitzero"`
	Root    bool  `json:"root,omitzero"`
	AsSeen  bool  `json:"asSeen,omitzero"`
	Within  *spec `json:"within,omitzero"`
	Has     *spec `json:"has,omitzero"`
}

// specFor returns the target for one document, in which a ref from any other matches nothing.
func (t *Tab) specFor(d *Document, target *Target) *spec {
	if target == nil {
		return nil
	}
	if target.Ref != "" {
		if doc, id, _ := t.refs().lookup(target.Ref); doc == d {
			return &spec{ID: id, AsSeen: target.asSeen}
		}
		return &spec{ID: -1}
	}
	s := &spec{Locator: target.Locator, Focused: target.focused, Root: target.root, AsSeen: target.asSeen,
		Within: t.specFor(d, target.Within), Has: t.specFor(d, target.Has)}
	s.Frame = nil
	return s
}

func (t *Tab) refs() *refTable { return &t.browser.options.State.refs }

// lookUp returns the element behind a ref, if its document is still shown in this tab.
func (t *Tab) lookUp(ref string) (localID, error) {
	doc, id, issued := t.refs().lookup(ref)
	switch {
	case !issued:
		return localID{}, fail(protocol.CodeNotFound, "take refs from tab.observe() or tab.find()", "no element has been given the ref %s", ref)
	case doc == nil:
		return localID{}, staleError(ref, "its page has been left or reloaded")
	case doc.tab != t:
		return localID{}, fail(protocol.CodeNotFound, fmt.Sprintf("use browser.tabs.get('%s'), or observe this tab", doc.tab.Name()),
			"%s is in tab %s, not in %s", ref, doc.tab.Name(), t.Name())
	}
	return localID{doc, id}, nil
}

func staleError(ref, why string) error {
	return fail(protocol.CodeStaleRef, "observe again for new refs, or use a target such as {role, name}", "%s is stale: %s", ref, why)
}

const removed = "the element has been removed or replaced"
