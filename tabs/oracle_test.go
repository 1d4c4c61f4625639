package tabs

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	proto "github.com/chromedp/cdproto/cdp"

	"github.com/tabrepl/tabrepl/internal/testsite"
	"github.com/tabrepl/tabrepl/observe"
)

const oracleRoles = ` button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio option radio searchbox slider spinbutton switch tab textbox treeitem `

// ariaRole translates the roles that Chrome has of its own.
func ariaRole(role string) string {
	switch role {
	case "DisclosureTriangle", "DisclosureTriangleGrouped", "ColorWell":
		return "button"
	case "Date", "DateTime", "InputTime":
		return "textbox"
	case "doc-noteref", "doc-backlink", "doc-biblioref", "doc-glossref":
		return "link"
	}
	return role
}

// disagreements compares the role and name of each control in Chrome's accessibility trees with ours. Chrome has a tree
// for each frame. A control that our observation lacks disagrees too.
func disagreements(t *testing.T, frame *Frame, entries []observe.Entry) (controls int, faults []string) {
	t.Helper()
	for _, child := range frame.Children() {
		more, wrong := disagreements(t, child, entries)
		controls, faults = controls+more, append(faults, wrong...)
	}
	tab := frame.tab
	type value struct {
		Value string `json:"value"`
	}
	var tree struct {
		Nodes []struct {
			ID      string              `json:"nodeId"`
			Parent  string              `json:"parentId"`
			Node    proto.BackendNodeID `json:"backendDOMNodeId"`
			Ignored bool                `json:"ignored"`
			Role    value               `json:"role"`
			Name    value               `json:"name"`
		} `json:"nodes"`
	}
	if err := tab.Call(t.Context(), locked(tab, &frame.session), "Accessibility.getFullAXTree", map[string]any{"frameId": frame.id}, &tree); err != nil {
		t.Fatal(err)
	}
	ours := map[proto.BackendNodeID]observe.Entry{}
	for _, entry := range entries {
		if doc, id, _ := tab.refs().lookup(entry.Ref); doc != nil && doc.frameID == frame.id {
			node, err := localID{doc, id}.backendID(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			ours[node] = entry
		}
	}
	// The options and parts of a native field are that field's, and have no refs of their own.
	native, parents := map[string]bool{}, map[string]string{}
	for _, n := range tree.Nodes {
		native[n.ID], parents[n.ID] = slices.Contains([]string{"select", "input", "video", "audio"}, ours[n.Node].Tag), n.Parent
	}
	for _, n := range tree.Nodes {
		role, name := ariaRole(n.Role.Value), strings.Join(strings.Fields(observe.Sanitize(n.Name.Value)), " ")
		above := n.Parent
		for above != "" && !native[above] {
			above = parents[above]
		}
		if n.Ignored || above != "" || !strings.Contains(oracleRoles, " "+role+" ") {
			continue
		}
		controls++
		if entry := ours[n.Node]; entry.Role != role || entry.Name != name {
			faults = append(faults, fmt.Sprintf("Chrome has %s %q, we have %s %q", role, name, entry.Role, entry.Name))
		}
	}
	return controls, faults
}

// With ORACLE_PAGES set to a folder, and -v, this is a report on the pages in it.
func TestRolesAndNamesAgreeWithChrome(t *testing.T) {
	folder := os.Getenv("ORACLE_PAGES")
	if folder == "" {
		folder = filepath.Join(testsite.Dir(), "observe")
	}
	pages := testsite.New(folder)
	defer pages.Close()
	paths, _ := filepath.Glob(filepath.Join(folder, "*.html"))
	all, wrong := 0, 0
	for _, path := range paths {
		tab := openURL(t, pages.URL+"/"+filepath.Base(path))
		controls, faults := disagreements(t, tab.main, observed(t, tab, ObserveOptions{Viewport: new(false), Format: "dom"}).Nodes)
		if controls == 0 {
			t.Errorf("%s: Chrome's tree has no control to compare", filepath.Base(path))
		}
		all, wrong = all+controls, wrong+len(faults)
		t.Logf("%s: %d of %d agree\n%s", filepath.Base(path), controls-len(faults), controls, strings.Join(faults[:min(len(faults), 20)], "\n"))
	}
	if t.Logf("%d of %d agree", all-wrong, all); all == 0 || wrong*100 > all {
		t.Error("that is under 99%")
	}
}
