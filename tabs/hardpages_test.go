package tabs

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tabrepl/tabrepl/internal/testsite"
	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/protocol/schema"
)

type hardCase struct {
	Page    string         `json:"page"`
	Refuses bool           `json:"refuses"`
	Want    jsontext.Value `json:"want"`
	Steps   []hardStep     `json:"steps"`
}

type hardStep struct {
	Action string   `json:"action"`
	Name   string   `json:"name"`
	Role   string   `json:"role"`
	Before string   `json:"before"`
	Value  *string  `json:"value"`
	To     string   `json:"to"`
	Files  []string `json:"files"`
}

// refusals gives the code of each case that must throw, and whether input reaches the page first.
var refusals = map[string]struct {
	code       protocol.Code
	dispatched bool
}{
	"covered.html":          {protocol.CodeCovered, false},
	"covered-on-hover.html": {protocol.CodeCovered, false},
	"covered-frame.html":    {protocol.CodeCovered, false},
	"behind-modal.html":     {protocol.CodeCovered, false},
	"disabled.html":         {protocol.CodeDisabled, false},
	"select-disabled.html":  {protocol.CodeDisabled, false},
	"replaced.html":         {protocol.CodeStaleRef, false},
	"recycled-button.html":  {protocol.CodeRefChanged, false},
	"recycled-row.html":     {protocol.CodeRefChanged, false},
	"readonly.html":         {protocol.CodeNotEditable, false},
	"missing-upload.html":   {protocol.CodeInvalidArgument, false},
	"focus-thief.html":      {protocol.CodeValueMismatch, false},
	"checkbox-refuses.html": {protocol.CodeValueMismatch, true},
	"too-long.html":         {protocol.CodeValueMismatch, true},
	"not-a-number.html":     {protocol.CodeValueMismatch, true},
}

func TestHardPages(t *testing.T) {
	dir := filepath.Join(testsite.Dir(), "hard-pages")
	pages := testsite.New(dir)
	t.Cleanup(pages.Close)
	data, err := os.ReadFile(filepath.Join(dir, "cases.json"))
	var cases []hardCase
	if err != nil || json.Unmarshal(data, &cases) != nil || len(cases) != 43 {
		t.Fatalf("%d cases, %v", len(cases), err)
	}
	for _, c := range cases {
		t.Run(strings.TrimSuffix(c.Page, ".html"), func(t *testing.T) {
			t.Parallel()
			tab := openURL(t, pages.URL+"/"+c.Page)
			for i, step := range c.Steps {
				refuses := c.Refuses && i == len(c.Steps)-1
				_, err := tab.Act(t.Context(), step.prepare(t, tab, dir, refuses))
				if refuses {
					wantError(t, err, refusals[c.Page].code, refusals[c.Page].dispatched)
				} else if err != nil {
					t.Fatal(err)
				}
			}
			wantResult(t, tab, string(c.Want))
		})
	}
}

func (s hardStep) prepare(t *testing.T, tab *Tab, dir string, refuses bool) Action {
	t.Helper()
	action := Action{Action: s.Action, Target: observedRef(t, tab, s.Role, s.Name)}
	if action.TimeoutMs = new(Millis(30_000)); refuses {
		action.TimeoutMs = new(Millis(100))
	}
	if s.Value != nil {
		action.Value = Texts(schema.Text{Value: *s.Value})
	}
	if s.To != "" {
		action.To = &Destination{Target: observedRef(t, tab, "", s.To)}
	}
	for _, name := range s.Files {
		action.Files = &schema.List[schema.Path]{schema.Path(filepath.Join(dir, name))}
	}
	if s.Before != "" {
		evalJSON(t, tab, s.Before)
	}
	return action
}

// observedRef observes the whole page, and takes the first ref whose name holds name.
func observedRef(t *testing.T, tab *Tab, role, name string) *Target {
	t.Helper()
	seen, err := tab.Observe(t.Context(), ObserveOptions{Viewport: new(false), Format: "nodes"})
	for _, node := range seen.Nodes {
		if node.Ref != "" && strings.Contains(node.Name, name) && (role == "" || node.Role == role) {
			return new(ParseTarget(node.Ref))
		}
	}
	t.Fatalf("no ref for %q in %+v: %v", name, seen.Nodes, err)
	return nil
}

// wantResult checks window.result, which a message from a frame or a file's reader may set a little later.
func wantResult(t *testing.T, tab *Tab, want string) {
	t.Helper()
	check := Script{Source: "want => JSON.stringify(window.result ?? null) === JSON.stringify(want)", IsFunction: true}
	if err := tab.Expect(t.Context(), Condition{Expectation{Fn: &check, Arg: schema.JSON(want)}}, patient); err != nil {
		t.Fatalf("the result is %s, want %s", evalJSON(t, tab, "window.result ?? null"), want)
	}
}
