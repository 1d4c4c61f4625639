package engine

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// agree runs steps in a mended VM and in a bare one, and compares what each gives and leaves in x.
func agree(t *testing.T, starts, steps []string) {
	rapid.Check(t, func(t *rapid.T) {
		mended, bare := NewRealm(), NewRealm()
		mended.Mend()
		start, source := rapid.SampledFrom(starts).Draw(t, "start"), "var seen = []\n"
		for _, step := range rapid.SliceOfN(rapid.SampledFrom(steps), 1, 25).Draw(t, "steps") {
			step = strings.ReplaceAll(step, "N", fmt.Sprint(rapid.IntRange(-3, 50).Draw(t, "n")%rapid.SampledFrom([]int{4, 51}).Draw(t, "size")))
			source += "try { const r = (" + step + "); seen.push(r?.constructor.name, Object.entries(Object(r)), String(r)) } catch (e) { seen.push(e.name) }\n"
		}
		source += "JSON.stringify([seen, x.length, Object.entries(x)])"
		got, err := mended.RunString("var x = " + start + "\n" + source)
		// A proxy keeps the bare VM to the standard's own steps: its short cuts miscount the holes of an array.
		want, _ := bare.RunString("var x = " + start + "\nif (Array.isArray(x)) x = new Proxy(x, {})\n" + source)
		if err != nil || got.String() != want.String() {
			t.Fatalf("x = %s\n%s\n got %v, %v\nwant %v", start, source, got, err, want)
		}
	})
}

func TestQuickArrayMethodsAnswerAsTheSlowOnes(t *testing.T) {
	agree(t,
		[]string{"[]", "[1, 2, 3, 4, 5, 6]", "[1, , 3, , 5]", "Object.seal([1, 2])", "(class Sub extends Array {}).of(1, 2, 3)"},
		[]string{"x.shift()", "x.pop()", "x.push(N)", "x.unshift()", "x.unshift(N, 1)", "x.splice(0, N)", "x.splice(N, 1, 7, 8)", "x.splice(N)", "x.includes(undefined)", "x.length = Math.min(x.length, 4)",
			"x.toReversed()", "x.toSorted()", "x.toSpliced(N, 1)", "x.with(0, N)", "x.sort()", "x.sort((a, b) => (x.shift(), b - a))"})
}

func TestAHoleStaysAHoleWhenLengthIsCut(t *testing.T) {
	r := NewRealm()
	r.Mend()
	got, err := r.RunString(`const cut = () => Object.assign([1, , 3], {length: 2})
		JSON.stringify([Object.keys(cut().splice(0)), Object.keys(cut().splice(0, 2)), cut().includes(undefined), Object.keys(cut().toReversed())])`)
	if want := `[["0"],["0"],true,["0","1"]]`; err != nil || got.String() != want {
		t.Errorf("got %v, %v; want %s", got, err, want)
	}
}

func TestTheEndOfAStringIsReadFromItsPieces(t *testing.T) {
	agree(t,
		[]string{"''", "'é'.repeat(40)"},
		[]string{"(x += 'line N of a long text', 0)", "(x += '😀', 0)", "(x = 'N' + x, 0)", "(x += x.slice(-40), 0)", "x.at(-(N))", "x.slice(-(N))", "x.endsWith('text')", "x.endsWith('t😀')", "x.endsWith('')"})

	r := NewRealm()
	r.Mend()
	built, err := r.RunString("let s = 'a'.repeat(40); s += 'bc'; s += 'd'; s.endsWith('abcd') && s.at(-4) + s.slice(-2) == 'acd' && s")
	if err != nil || ropeOf(built) == nil {
		t.Errorf("looking at its end joined %v (%v)", built, err)
	}
}
