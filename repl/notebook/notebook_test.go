package notebook

import (
	"bufio"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tabrepl/tabrepl/kernel/cell"
	"github.com/tabrepl/tabrepl/protocol"
)

func syntax() Syntax {
	return Syntax{Incomplete: cell.Incomplete, Check: func(name, source string) error {
		_, err := cell.Compile(name, source)
		return err
	}}
}

func sources(n *Notebook) (list []string) {
	for _, c := range n.code() {
		list = append(list, c.Source)
	}
	return list
}

func written(n *Notebook, name string) (string, error) {
	var text strings.Builder
	out := bufio.NewWriter(&text)
	err := writerFor(name)(n, out)
	_ = out.Flush()
	return text.String(), err
}

func jupyter(metadata, cells string) string {
	return `{"nbformat": 4, "nbformat_minor": 2, "metadata": {` + metadata + `}, "cells": [` + cells + `]}`
}

// sameFiles all hold the same two cells.
func sameFiles() [][2]string {
	return [][2]string{
		{"a.js", "// %%\nlet a = 1\na++\n\n// %%\na\n"},
		{"a.js", "let a = 1\na++\n//%% Second\na"},
		{"A.JS", "#!/usr/bin/env -S tabrepl replay\r\n\r\n// %%\r\nlet a = 1\r\na++\r\n\r\n  // %% [markdown]\r\n// # Notes\r\n// %%\r\n\r\n// %%\r\na\r\n"},
		{"a.ts", "// A header.\r// %%\rlet a = 1\ra++\r// %%\ra\r// recorded: on x\r"},
		{"a.ipynb", jupyter(``, `{"cell_type": "code", "source": "let a = 1\r\na++"}, {"cell_type": "code", "source": ["a"]}`)},
		{"a.ipynb", jupyter(`"kernelspec": {"name": "deno", "language": "typescript"}`, `{"cell_type": "markdown", "source": ["# Hi"], "attachments": {}},
			{"cell_type": "code", "id": "x", "metadata": {"vscode": {"languageId": "javascript"}}, "outputs": [{"output_type": "stream"}], "source": ["let a = 1\n", "a++"]},
			{"cell_type": "raw", "id": "x", "source": "not code"}, {"cell_type": "code", "source": []}, {"cell_type": "code", "execution_count": null, "source": "a"}`)},
	}
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	for _, file := range sameFiles() {
		n, err := Parse(file[0], file[1], syntax())
		if err != nil {
			t.Errorf("%q: %v", file[1], err)
		} else if got := sources(n); !slices.Equal(got, []string{"let a = 1\na++", "a"}) {
			t.Errorf("%q holds %q", file[1], got)
		}
	}
}

func TestAMarkerInsideCodeSplitsNothing(t *testing.T) {
	want := []string{"const text = `\n// %%\n`", "if (a) {\n  // %%\n}", "/*\n// %%\n*/ b"}
	n, err := Parse("a.js", strings.Join(want, "\n// %%\n"), syntax())
	if err != nil || !slices.Equal(sources(n), want) {
		t.Errorf("got %v, %v", n, err)
	}
}

func brokenFiles() [][3]string {
	return [][3]string{
		{"a.ipynb", "", "the file is empty"},
		{"a.ipynb", "{\n<<<<<<< HEAD", "not valid JSON: line 2"},
		{"a.ipynb", `{"cells": [`, "not valid JSON"},
		{"a.ipynb", `[]`, "not a notebook"},
		{"a.ipynb", `{"name": "x"}`, "has no nbformat"},
		{"a.ipynb", `{"nbformat": 3, "worksheets": []}`, "nbformat 3"},
		{"a.ipynb", `{"nbformat": 4}`, "no list of cells"},
		{"a.ipynb", jupyter(`"kernelspec": {"name": "python3", "language": "python"}`, ``), `a notebook in "python"`},
		{"a.ipynb", jupyter(`"language_info": {"name": "R"}`, ``), `a notebook in "R"`},
		{"a.ipynb", jupyter(``, `{"cell_type": "code", "source": 1}`), "/cells/0/source is of the wrong type"},
		{"a.ipynb", jupyter(``, `{"cell_type": "code"}`), "entry 1 of its cells has no source"},
		{"a.ipynb", jupyter(``, `{"cell_type": "sql", "source": ""}`), `cell_type "sql"`},
		{"a.ipynb", strings.Repeat(`{"metadata":`, 20000), "not valid JSON"},
		{"a.js", "ok()\n// %%\n\nlet = = 1\n", "cell 2: SyntaxError"},
		{"a.js", "ok()\n// %%\n\nlet = = 1\n", "a.js:4:"},
		{"a.js", "\n", "the file is empty"},
		{"a.py", "print(1)", "a .py file is not a notebook"},
	}
}

func TestBrokenFilesAreRefusedWithTheCause(t *testing.T) {
	for _, file := range brokenFiles() {
		if _, err := Parse(file[0], file[1], syntax()); err == nil || !strings.Contains(err.Error(), file[2]) {
			t.Errorf("%.80q: got %.300v, want %s", file[1], err, file[2])
		}
	}
}

// Whatever a page says, in an error, an action or an address, it never becomes code or markup.
func TestPageTextStaysText(t *testing.T) {
	piece := rapid.SampledFrom([]string{"\n", "\r", "\u2028", "%%", "// %%", "evil()", "*/", "`", "<script>", `"><img>`, "\x1b[31m", "\xff", " "})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(piece).Draw(t, "pieces"), "")
		n := FromSteps(text, []protocol.Step{{
			Code: "first()", Rest: text + "x", URL: text, Actions: []string{text}, Events: []protocol.Event{{Kind: protocol.EventStdout, Text: text}},
			Result: protocol.Result{Error: &protocol.Error{Message: text}},
		}, {Code: "second()"}})
		for _, name := range []string{"a.js", "a.ipynb"} {
			file, _ := written(n, name)
			back, err := Parse(name, file, syntax())
			if err != nil || len(back.code()) != 2 || len(cell.OutlineOf(name, back.code()[0].Source).Statements) != 1 {
				t.Fatalf("%v\n%s", err, file)
			}
		}
		if report, _ := written(n, "a.html"); strings.Contains(report, "<script") || strings.Contains(report, "<img") || strings.Contains(report, "\x1b") {
			t.Fatal(report)
		}
	})
}

// Whatever is read can be written in either format, and reads back with the same code.
func FuzzParse(f *testing.F) {
	for _, file := range sameFiles() {
		f.Add(file[1], file[0] == "a.ipynb")
	}
	for _, file := range brokenFiles() {
		f.Add(file[1], file[0] == "a.ipynb")
	}
	f.Fuzz(func(t *testing.T, text string, isJupyter bool) {
		name := map[bool]string{true: "a.ipynb", false: "a.js"}[isJupyter]
		n, err := Parse(name, text, syntax())
		if err != nil {
			return
		}
		file, err := written(n, "a.ipynb")
		if err != nil {
			t.Fatal(err)
		}
		back, err := Parse("a.ipynb", file, Syntax{Check: func(string, string) error { return nil }})
		same := func(a, b string) bool {
			return string([]rune(strings.ReplaceAll(a, "\r", ""))) == strings.ReplaceAll(b, "\r", "")
		}
		if err != nil || !slices.EqualFunc(sources(n), sources(back), same) {
			t.Fatalf("%v\n%s", err, file)
		}
	})
}
