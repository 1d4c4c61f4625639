package recon

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestShapesAndSupplies(t *testing.T) {
	page := newPageText("Blue kettle: $1,200.50. Ada LOVELACE ordered 2 of 40")
	for _, c := range [][3]string{
		{`{"items":[{"name":"Blue kettle","price":1200.5,"n":2},{"name":"kettle Blue","price":null,"tags":["x",40]}]}`,
			`{items: {name: string, price: number | null, n?: number, tags?: (string | number)[]}[]}`,
			`[{items[].name [Blue kettle] 1} {items[].price [1200.5] 1} {items[].tags[] [40] 1}]`},
		{`{"users":{"17":{"full name":"Ada Lovelace"},"18":{"full name":"Ad"}},"none":[]}`,
			`{users: {[id]: {"full name": string}}, none: unknown[]}`, `[{users[id]."full name" [Ada Lovelace] 1}]`},
		{strings.Repeat("[", 5000) + strings.Repeat("]", 5000), "unknown" + strings.Repeat("[]", maxDepth+1), `[]`},
	} {
		root := &shape{}
		if err := root.read(c[0], page); err != nil || root.String() != c[1] || fmt.Sprint(root.supplies("", nil)) != c[2] {
			t.Errorf("%.200s: %v\n%s\n%v", c[0], err, root, root.supplies("", nil))
		}
	}
	for _, text := range []string{``, `12`, `<html>`, `{"a":1`, `{"a":1} {}`, `{1:2}`, `[1,]`} {
		if (&shape{}).read(text, page) == nil {
			t.Errorf("%q passed for JSON", text)
		}
	}
}

func TestAnyBodyEndsWithAShapeOnOneLine(t *testing.T) {
	piece := rapid.SampledFrom([]string{"{", "}", "[", "]", ",", ":", `"a\n"`, `"7"`, "1", "null", `{"k\n":`, "x"})
	rapid.Check(t, func(t *rapid.T) {
		root := &shape{}
		if root.read(strings.Join(rapid.SliceOfN(piece, 0, 12).Draw(t, "body"), ""), nil) == nil && strings.Contains(root.String(), "\n") {
			t.Fatalf("the shape is %q", root)
		}
	})
}
