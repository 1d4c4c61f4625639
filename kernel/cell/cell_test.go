package cell_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/grafana/sobek"

	"github.com/tabrepl/tabrepl/kernel/cell"
)

type session struct {
	vm    *sobek.Runtime
	scope *cell.Scope
	last  *cell.Run
	cells int
}

func newSession() *session {
	s := &session{vm: sobek.New()}
	scope, err := cell.NewScope(s.vm, cell.Host{HandOver: func() {}, Meta: func(name string) sobek.Value { return s.vm.ToValue(name) }, Import: func(specifier, _ string) sobek.Value {
		if specifier == "missing" {
			panic(s.vm.NewTypeError("no such module"))
		}
		return s.vm.ToValue(map[string]any{"default": specifier, "a": 1, "b-c": 2})
	}})
	if err != nil {
		panic(err)
	}
	s.scope = scope
	return s
}

// run gives the value of a cell as JSON, or "!" and what it threw.
func (s *session) run(source string) string {
	s.cells++
	c, err := cell.Compile(fmt.Sprintf("cell%d", s.cells), source)
	if err != nil {
		return "!" + err.Error()
	}
	run, value, err := s.scope.Start(c)
	s.last = run
	if err != nil {
		return "!" + err.Error()
	}
	promise := value.Export().(*sobek.Promise)
	switch promise.State() {
	case sobek.PromiseStatePending:
		return "pending"
	case sobek.PromiseStateRejected:
		return "!" + promise.Result().String()
	}
	stringify, _ := sobek.AssertFunction(s.vm.Get("JSON").ToObject(s.vm).Get("stringify"))
	text, err := stringify(nil, promise.Result())
	if err != nil {
		return "!" + err.Error()
	}
	return text.String()
}

func TestSemantics(t *testing.T) {
	// Each case is cells separated by "§", and the result of the last.
	for _, c := range [][2]string{
		{"", "undefined"},
		{"// nothing", "undefined"},
		{"'hello'", `"hello"`},
		{"1; 2;;", "2"},
		{"Promise.resolve(3)", "3"},
		{"return 4; 5", "4"},
		{"{a: 1}", `{"a":1}`},
		{"// note\n{a: 1, b: await 2};", `{"a":1,"b":2}`},
		{"{}", `{}`},
		{"let z = 1; {a: z}", `{"a":1}`},
		{"let z = 1\n{z}", `{"z":1}`},
		{"let z: number = 1\n{\n  a: [\n    {z}],\n  b: z as number,\n}; // done", `{"a":[{"z":1}],"b":1}`},
		{"let z = 1; {z = 2} § z", "2"},
		{"let z = 1; { z++; z }", "2"},
		{"let z = 1; if (z)\n{z}", "1"},
		{"let n = null, o = {}; [1, n?.f(...[1]), o.f?.(...[1]), n?.(...[1]), n?.f(1)(2), o.a?.b.c(...[]).d, n?.a.b?.(...[]), o?.a?.b()?.(), 2].map(String) + ''", `"1` + strings.Repeat(",undefined", 7) + `,2"`},
		{"let o = {v: 1, f(...a) { return [this.v, ...a] }, g: () => x => x}; [o?.f(...[2]), o.f?.(...[o?.f(...[3])]), o?.['f']?.(...[]), o?.g()(4)]", "[[1,2],[1,[1,3]],[1],4]"},
		{"class A { v = 1; f(a) { return this.v + a } }; class B extends A { #p(a) { return this.v + a } g() { return [super.f?.(...[1]), this.#p?.(...[2])] } }; new B().g()", "[2,3]"},
		{"let n = 0, o = {get f() { n++; return (...a) => a }}; [o.f?.(...[await 1]), n, o.x?.(...[n++]), n]", "[[1],1,null,1]"},
		{"{ let a = 1; a + 1 }", "2"},
		{"{a = 1}", "1"},
		{"let x = 1 § { if (x) { 7 } }", "7"},
		{"try { null.x } catch (e) { e.name } finally { 0 }", `"TypeError"`},
		{"if (0) 1; else 2", "2"},
		{"for (const i of [1]) i", "undefined"},
		{"f(); function f() { return 1 }", "1"},
		{"this === globalThis", "true"},
		{"typeof arguments", `"undefined"`},
		{"let a = 1 § let a = 2 § const a = 3 § var a = 4 § function a() {} § class a {} § let a § a", "undefined"},
		{"const a = 1; const get = () => a § let a = 2 § get()", "2"},
		{"const f = n => n ? f(0) : 'old'; const g = f § const f = () => 'new' § g(1)", `"new"`},
		{"function f(n) { return n ? f(0) : 'old' }; var g = f § function f() { return 'new' } § g(1)", `"new"`},
		{"const a = 1 § a = 2", "!TypeError: Assignment to constant variable 'a'"},
		{"const a = 1; a++", "!TypeError: Assignment to constant variable 'a'"},
		{"const a = 1 § var a § a++; a", "2"},
		{"let x = 1 § let x = boom() § x", "1"},
		{"const x = 1 § let x = boom() § x = 2", "!TypeError: Assignment to constant variable 'x'"},
		{"let x = boom() § typeof x + ('x' in globalThis)", `"undefinedfalse"`},
		{"let a = 1; boom(); let b = 2 § [a, typeof b]", `[1,"undefined"]`},
		{"boom(); function f() { return 1 } § f()", "1"},
		{"const {a, b: [c, , d = a + 1, ...e], f = () => {}, ['g']: g, ...h} = {a: 1, b: [2, 0, undefined, 4], g: 5, i: 6} § [a, c, d, e, f.name, g, h]", `[1,2,2,[4],"f",5,{"i":6}]`},
		{"const [a] = [1] § a = 2", "!TypeError: Assignment to constant variable 'a'"},
		{"var before = v; if (1) { var v = 1, {w} = {w: 2} }; for (var i = 0; i < 3; i++); for (var k in {p: 1}); for (var [o] of [[9]]); § [before, v, w, i, k, o]", `[null,1,2,3,"p",9]`},
		{"'use strict'; var v = 1; for (var [o] of [[9]]); § [v, o]", `[1,9]`},
		{"'use strict'; undeclared = 1", "!ReferenceError: undeclared is not defined"},
		{"for (let i = 0; i < 1; i++) { const j = i } § typeof i + typeof j", `"undefinedundefined"`},
		{"if (1) { function f() { return 1 } } § f()", "1"},
		{"const f = () => {}, g = function () {}, C = class {}; function h() {}; var v = () => {} § [f.name, g.name, C.name, h.name, v.name]", `["f","g","C","h","v"]`},
		{"class A { #n = 1; get n() { return this.#n } } § class B extends A {} § new B().n", "1"},
		{"const Promise = 1, Symbol = 2, Object = 3 § async function* g() { yield 1 }; (await g().next()).value", "1"},
		{"async function f() { let a, b = 0, c = 1, d = 1; a ??= await 1; b ||= await 2; c &&= await 3; d ??= boom(); return [a, b, c, d, 0 || (d &&= 0) || 5] }; f()", "[1,2,3,1,5]"},
		{"let é = 1 § é", "1"},
		{"function f() { return (() => () => arguments.length)()() }; f(1, 2)", "2"},
		{"let a = 1; eval('a + 1')", "2"},
		{"function  f ( a ) { /* é */ } § f.toString()", `"function  f ( a ) { /* é */ }"`},
		{"\uFEFF#!/usr/bin/env tabrepl\r\nconst s = `a\r\nb`\r\ns", `"a\nb"`},

		{"const n: number = 1; interface P { x: number }; enum E { A, B } § [n, E.B]", "[1,1]"},
		{"const n: number = await 1; return n as number", "1"},
		{"{a: 1 as number}", `{"a":1}`},
		{"class P { constructor(private x: number) {} } § new P(1)", `{"x":1}`},
		{"const f = (a: number): number => a + 1 § f.toString()", `"(a) => a + 1"`},
		{"type T = 1", "undefined"},

		{"import d, {a, 'b-c' as c, /* x */} from 'm'; import * as ns from \"n\"\nimport 'side' § [d, a, c, ns.default]", `["m",1,2,"n"]`},
		{"const early = a\nimport {\n a // one\n} from 'm' with {type: 'json'}\nreturn early", "1"},
		{"const n: number = 1\nimport type T from 'missing'\nimport {type U, a} from 'm'\na + n", "2"},
		{"import {a, nope} from 'm'", "!SyntaxError: The module 'm' has no export named 'nope'"},
		{"const f = () => import('m', {with: {type: 'json'}})\n;[(await f()).a, f + '']", `[1,"() => import('m', {with: {type: 'json'}})"]`},
		{"const f = () => import.meta; [f(), f + '']", `["cell1","() => import.meta"]`},
		{"import 'missing'", "!TypeError: no such module"},
		{"import {a} from 'm'; `\nimport {b} from 'n'`", `"\nimport {b} from 'n'"`},
		{"const load = () => import('m') § (await load()).a", "1"},
		{"import('missing').catch(e => e.message)", `"no such module"`},
		{"export const a = 1; export function f() {}; export {a as b}; export default a + 1", "2"},
		{"export const a: number = 1; export type T = 1; export interface I {} § a", "1"},

		{"async function* g(n) { var i = 0; while (i < n) yield await i++ } § const r = []; for await (const x of g(3)) r.push(x); r", "[0,1,2]"},
		{"const log = []; async function* g() { try { yield 1 } catch { log.push('catch') } finally { log.push('finally') } }; for await (const x of g()) break; log", `["finally"]`},
		{"async function* g() { try { yield 1 } catch ({m}) { yield m } }; const i = g(); await i.next(); i.throw({m: 5})", `{"value":5,"done":false}`},
		{"async function* g() { const x = yield 1; return x instanceof Promise }; const i = g(); Promise.all([i.next(), i.next(Promise.resolve()), i.next()])", `[{"value":1,"done":false},{"value":true,"done":true},{"done":true}]`},
		{"async function* a() { yield 1; return 2 }; async function* b() { yield yield* a(); yield* [Promise.resolve(3)] }; const r = []; for await (const x of b()) r.push(x); r", "[1,2,3]"},
		{"async function* g() { try { yield 1 } finally { yield 2 } }; const i = g(); [await i.next(), await i.return(9), await i.next()]", `[{"value":1,"done":false},{"value":2,"done":false},{"value":9,"done":true}]`},
		{"async function* g() { boom() }; g().return(1)", `{"value":1,"done":true}`},
		{"async function* g() { boom() }; g().next()", "!ReferenceError: boom is not defined"},
		{"class C { n = 4; async *[Symbol.asyncIterator]() { yield this.n + arguments.length } }; for await (const x of new C) return x", "4"},
		{"async  function* g() { yield 1 } § g.toString()", `"async  function* g() { yield 1 }"`},

		{"var log = [], r = n => ({[Symbol.dispose]() { log.push(n) }}) § using a = r(1), b = r(2); const c = 3; log.push(0) § [log, c]", "[[0,2,1],3]"},
		{"var log = []; async function f() { await  using a = {async [Symbol.asyncDispose]() { await 0; log.push(1) }}; using b = null; boom() } § await f().catch(e => log.push(e.name)); [log, /await  using a.*using b/.test(f)]", `[[1,"ReferenceError"],true]`},
		{"var log = []; for (using x of [1, 2].map(n => ({[Symbol.dispose]() { log.push(n) }}))) log.push(0); log", "[0,1,0,2]"},
		{"try { using a = {[Symbol.dispose]() { throw 1 }}; throw 2 } catch (e) { [e.name, e.error, e.suppressed] }", `["SuppressedError",1,2]`},
		{"using a: object = {}", "!TypeError: The value has no [Symbol.dispose] method"},
		{"let using = 1; using", "1"},
	} {
		s, got := newSession(), ""
		for source := range strings.SplitSeq(c[0], "§") {
			got = s.run(source)
		}
		if got != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestSyntaxErrors(t *testing.T) {
	for _, c := range [][2]string{
		{"let a = 1\nlet b = )", "Unexpected token )\n    at cell:2:9\nlet b = )\n        ^"},
		{"'日本' + ;", "Unexpected token ;\n    at cell:1:8\n'日本' + ;\n         ^"},
		{"f(1,\n", "Unexpected end of input\n    at cell:1:5\nf(1,\n    ^"},
		{"1 }", "Unexpected token }\n    at cell:1:3\n1 }\n  ^"},
		{"}; function f() {", "Unexpected token }\n    at cell:1:1\n}; function f() {\n^"},
		{"let a; var a", "Identifier 'a' has already been declared\n    at cell:1:5\nlet a; var a\n    ^"},
		{"const a", "Missing initializer in const declaration\n    at cell:1:7\nconst a\n      ^"},
		{"let a: number = 1\nlet b = )", "Unexpected \")\"\n    at cell:2:9\nlet b = )\n        ^"},
		{"1;\n{ let a, a }", "Identifier 'a' has already been declared\n    at cell:2:10\n{ let a, a }\n         ^"},
	} {
		_, err := cell.Compile("cell", c[0])
		if _, ok := errors.AsType[*cell.SyntaxError](err); !ok || err.Error() != "SyntaxError: "+c[1] {
			t.Errorf("%q gave\n%v\nwant\n%s", c[0], err, c[1])
		}
	}
}

func TestDeepNestingIsRefused(t *testing.T) {
	for _, source := range []string{strings.Repeat("[", 1e6), "let a: any = " + strings.Repeat("[", 1e6), strings.Repeat("1+", 2e5) + "1"} {
		if _, err := cell.Compile("cell", source); err == nil || !strings.Contains(err.Error(), "nesting depth") || len(err.Error()) > 400 {
			t.Errorf("%.20s gave %.500v", source, err)
		}
	}
}

func TestIncomplete(t *testing.T) {
	for _, source := range []string{"f(", "[1,", "{", "{a: 1,", "{a: 1, b: 2,", "if (x) {", "if (x)", "`a\n", "/* a", "1 +", "a.", "const a =", "x =>", "try {}", "function f(a: number) {", "interface A {", "import {", "import {a,\nb", "class A {\n m() {}"} {
		if !cell.Incomplete(source) {
			t.Errorf("%q should be incomplete", source)
		}
	}
	for _, source := range []string{"", "1", "{a: 1}", "f())", "}", "1 }", "'a", "let 1", "// (", "let a: number = 1 }", "/(/", "import a from 'a'"} {
		if cell.Incomplete(source) {
			t.Errorf("%q should not be incomplete", source)
		}
	}
}

func TestPositions(t *testing.T) {
	for source, want := range map[string]string{
		"const f = () => new Error()":                                           "at f (cell1:1:17",
		"type A = 1\n\ninterface B {}\nconst f = (a?: A) =>\n    new Error()":   "at f (cell1:5:5",
		"import 'a'\nasync function* g() {}\nfunction f() { return new Error }": "at f (cell1:3:23",
	} {
		s := newSession()
		s.run(source)
		if got := s.run("f().stack"); !strings.Contains(got, want) || !strings.Contains(got, "at cell2:1:") {
			t.Errorf("%q: the stack is %s, want %s", source, got, want)
		}
	}
}

func TestCompletedStatements(t *testing.T) {
	for _, c := range [][2]string{
		{"", "boom(); 1"},
		{"let a = (1);\n// note\n", "(() => boom())()\nlet b"},
		{"import 'a'\ntype T = 1\nlet a: T = await 1; ", "for (;;) boom()"},
		{"\uFEFFfunction f() {}\r\nf()\r\n", "await Promise.reject(1)"},
	} {
		s := newSession()
		s.run(c[0] + c[1])
		if got := s.last.Completed(); got != len(c[0]) {
			t.Errorf("%q: %d bytes completed, want %d", c, got, len(c[0]))
		}
	}
}

func TestParseFile(t *testing.T) {
	source := "interface A {}\nasync function* g(): AsyncGenerator<number> { using r = null; yield 1 }\ng().next().then(() => { stack = new Error().stack })"
	tree, err := cell.ParseFile("lib.ts", source, false)
	if err != nil {
		t.Fatal(err)
	}
	program, err := sobek.CompileAST(tree, false)
	if err != nil {
		t.Fatal(err)
	}
	s := newSession()
	if _, err := s.vm.RunProgram(program); err != nil {
		t.Fatal(err)
	}
	if got := s.run("stack"); !strings.Contains(got, "lib.ts:3:") {
		t.Errorf("the stack is %s", got)
	}
	if _, err := cell.ParseFile("lib.mjs", "import b from 'b' with {type: 'json'}; export const a = 1\nlet 1", true); err == nil || !strings.Contains(err.Error(), "lib.mjs:2:5") {
		t.Errorf("got %v", err)
	}
}
