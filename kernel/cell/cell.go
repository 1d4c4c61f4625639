// Package cell compiles the source of a cell, and keeps the top-level bindings that cells share.
//
// A cell is parsed as the body of an async function, which allows await and return, and its syntax
// tree is then rewritten: top-level declarations become configurable properties of the global
// object, so that a later cell may declare them again and earlier closures see the change, and the
// last expression becomes the result. What the engine lacks (async generators, using, import) is
// lowered in the same tree to calls into the [Scope]. Text is never spliced, so positions and
// Function.prototype.toString stay as the author wrote them. Only TypeScript goes through esbuild
// first, and its positions are mapped back.
package cell

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/grafana/sobek"
	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/file"
)

// A Cell is compiled source, ready for [Scope.Start].
type Cell struct {
	program *sobek.Program
	source  string // as given; file holds it normalized
	file    *file.File
	imports []importDeclaration
	starts  []int // the offset of each top-level statement
}

// Compile compiles source. The name labels stack frames; ending in .ts, .mts or .cts it says that
// source is TypeScript, which otherwise is tried only when source is not JavaScript.
// The error is a [*SyntaxError].
func Compile(name, source string) (*Cell, error) {
	src := file.NewFile(name, normalize(source), 1)
	t, flaw := parse(src.Source(), isTypeScript(name))
	if flaw != nil {
		return nil, flaw.in(src)
	}
	c := &Cell{source: source, file: src, imports: t.imports, starts: statementStarts(t.body, src.Source())}
	body, flaw := rewrite(t, name)
	if flaw != nil {
		return nil, flaw.in(src)
	}
	program, err := compileExpression(src, arrow(1, true, body, cellName), false)
	if err != nil {
		return nil, err
	}
	c.program = program
	return c, nil
}

// Incomplete reports whether source is the beginning of a cell: not valid, but only because it ends too soon.
func Incomplete(source string) bool {
	_, flaw := parse(normalize(source), false)
	return flaw != nil && flaw.incomplete
}

func isTypeScript(name string) bool {
	return slices.Contains([]string{".ts", ".mts", ".cts"}, strings.ToLower(filepath.Ext(name)))
}

// normalize removes what editors add to a file, and keeps every line at its number.
func normalize(source string) string {
	source = strings.ReplaceAll(strings.TrimPrefix(source, "\uFEFF"), "\r\n", "\n")
	if strings.HasPrefix(source, "#!") {
		return "//" + source[2:]
	}
	return source
}

// sourceOffset returns the offset in source of what normalize put at offset.
func sourceOffset(source string, offset int) int {
	at := len(source) - len(strings.TrimPrefix(source, "\uFEFF"))
	for range offset {
		if strings.HasPrefix(source[at:], "\r\n") {
			at++
		}
		at++
	}
	return at
}

func statementStarts(body []ast.Statement, text string) []int {
	starts := make([]int, len(body))
	for i, statement := range body {
		start := min(max(offsetOf(statement.Idx0()), 0), len(text))
		// A node's position leaves out the parentheses around it.
		for {
			before := strings.TrimRight(text[:start], " \t\n")
			if !strings.HasSuffix(before, "(") {
				break
			}
			start = len(before) - 1
		}
		starts[i] = start
	}
	return starts
}

// compileExpression compiles a program whose value is that of expression.
func compileExpression(src *file.File, expression ast.Expression, strict bool) (program *sobek.Program, err error) {
	defer onEngineFault(func(fault *flaw) { err = fault.in(src) })
	program, err = sobek.CompileAST(&ast.Program{File: src, Body: []ast.Statement{do(expression)}}, strict)
	if syntax, ok := errors.AsType[*sobek.CompilerSyntaxError](err); ok {
		return nil, (&flaw{offset: syntax.Offset, message: syntax.Message}).in(src)
	}
	if err != nil {
		return nil, (&flaw{message: err.Error()}).in(src)
	}
	return program, nil
}
