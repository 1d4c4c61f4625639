package checkpoint_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/grafana/sobek"
	"github.com/rogpeppe/go-internal/diff"
	"pgregory.net/rapid"

	"github.com/tabrepl/tabrepl/kernel/cell"
	"github.com/tabrepl/tabrepl/kernel/worker/checkpoint"
	"github.com/tabrepl/tabrepl/kernel/worker/engine"
	"github.com/tabrepl/tabrepl/protocol"
)

type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

type machine struct {
	t       failer
	realm   *engine.Realm
	scope   *cell.Scope
	codec   *checkpoint.Codec
	effects int
}

type noExternals struct{}

func (noExternals) Save(*sobek.Object) (string, sobek.Value)        { return "", nil }
func (noExternals) Revive(string, sobek.Value) (sobek.Value, error) { return nil, nil }

func newMachine(t failer) *machine {
	m := &machine{t: t, realm: engine.NewRealm()}
	m.scope, _ = cell.NewScope(m.realm.Runtime, cell.Host{HandOver: func() {}})
	m.codec = checkpoint.New(m.realm, map[string]*sobek.Object{}, noExternals{})
	engine.DefineMethod(m.realm.GlobalObject(), "effect", func(call sobek.FunctionCall) sobek.Value {
		m.effects++
		return call.Argument(0)
	})
	return m
}

func (m *machine) run(source string) string {
	m.t.Helper()
	c, err := cell.Compile("cell1", source)
	if err != nil {
		m.t.Fatalf("%s: %v", source, err)
	}
	_, value, err := m.scope.Start(c)
	if err != nil {
		m.t.Fatalf("%s: %v", source, err)
	}
	return value.Export().(*sobek.Promise).Result().String()
}

func (m *machine) bindings() (all []checkpoint.Binding) {
	for _, name := range m.realm.GlobalObject().Keys() {
		declared, _ := m.scope.Declaration(name)
		all = append(all, checkpoint.Binding{Name: name, Kind: declared.Kind, Value: m.realm.Get(name)})
	}
	return all
}

func (m *machine) save() [][]byte {
	parts, err := m.codec.Save(m.bindings(), math.MaxInt, func() bool { return false }).Parts()
	if err != nil {
		m.t.Fatalf("%v", err)
	}
	return parts
}

// successor restores m's bindings in a new VM, and checks that no user code ran on the way.
func (m *machine) successor() (*machine, []protocol.Loss) {
	m.t.Helper()
	next, before := newMachine(m.t), m.effects
	bindings, lost, err := next.codec.Restore(m.save())
	if err != nil || m.effects != before || next.effects != 0 {
		m.t.Fatalf("error %v, %d effects while saving, %d while restoring", err, m.effects-before, next.effects)
	}
	for _, b := range bindings {
		engine.Must(next.scope.Declare(b.Name, b.Kind, b.Value))
	}
	return next, lost
}

func TestValuesComeBackRight(t *testing.T) {
	// The check must give the same in both VMs, and again after a second restore.
	for _, c := range [][2]string{
		{`let a = [undefined, null, true, false, 0, -0, 1.5, NaN, -Infinity, 2**53, -(2n**70n), '', 'é😀', '\ud800x', '\ufffd']`, `a.map(x => typeof x + (Object.is(x, -0) ? '-0' : escape(x)))`},
		{`const s = 'x😀'.repeat(1e5) + '\udc00', many = Array(1e4).fill(s)`, `[s.length, s === 'x😀'.repeat(1e5) + '\udc00', many[9999] === s]`},
		{`const a = {}, b = {a, again: a}; a.b = b; const m = new Map([[a, b]]), s = new Set([m, a])`, `[a.b === b, b.a === b.again, m.get(a) === b, s.has(m), s.has(a)]`},
		{`let list = null; for (let i = 0; i < 1e5; i++) list = {i, list}`, `let n = 0; for (let l = list; l; l = l.list) n += l.i; n`},
		{`const o = {b: 1, 2: 1, 1: 1, ['__proto__']: 5, '\ud800': 1, 'é': 2}`, `JSON.stringify(o)`},
		{`const a = [1, , 3]; a.extra = 1; a.length = 5; const sparse = []; sparse[1e9] = 1`, `[Object.keys(a), a.length, sparse.length, sparse[1e9]]`},
		{`const f = Object.freeze({a: Object.freeze([1])}), s = Object.seal([1]), n = Object.create(null)`, `[Object.isFrozen(f), Object.isFrozen(f.a), Object.isSealed(s), Object.isFrozen(s), Object.getPrototypeOf(n)]`},
		{`const d = new Date(5), bad = new Date(NaN), r = /a\/./gsy; r.lastIndex = 2`, `[+d, +bad, r, r.lastIndex]`},
		{`const b = new ArrayBuffer(16), u = new Uint8Array(b, 2, 4), w = new Uint16Array(b, 2, 1), v = new DataView(b, 2), big = new Float64Array(1e5).fill(1.5)`, `u[0] = 7; [w[0], v.getUint8(0), u.length, v.byteLength, big[99999]]`},
		{`const s = Symbol('s'), e = Symbol(), o = {[s]: 1, [Symbol.for('k')]: 2, *[Symbol.iterator]() { yield 3 }}`, `[o[s], s.description, e.description, o[Symbol.for('k')], ...o]`},
		{`const b = [new String('ab'), new Number(1), Object(1n), new Boolean(false)]`, `b.map(x => typeof x + x.valueOf())`},
		{`const e = new TypeError('m', {cause: 1}); e.code = 2`, `[e instanceof TypeError, e.message, e.cause, e.code, Object.keys(e), /TypeError: m\n.*cell1:1:11/.test(e.stack)]`},
		{`const o = {n: 1, get g() { return effect(this.n) }, set g(n) { this.n = n }, m() { return this.n }, async a() {}, [effect('c')]() { return 4 }}`, `o.g = 2; [o.g, o.m(), o.c(), o.c.name, o.m.toString()]`},
		{`const p = new Proxy({a: 1}, {get: (t, k) => effect(k), ownKeys: () => effect([]), getPrototypeOf: () => effect(null)})`, `p.zed`},
		{`let n = 1; const f = () => n; async function g(a, b) { return f() }; function* h() { yield n }; async function* i() { yield n }; f.extra = 1`, `n = 2; [f(), await g(), g.length, g.name, ...h(), (await i().next()).value, f.extra, h() instanceof h]`},
		{`function f() { return f }; var declared = f, expression = function f() { return f }; f = 1`, `[declared(), expression() === expression]`},
		{`'use strict'; function strict() { return this }; const sloppy = new Function('return this')`, `[strict(), sloppy() === globalThis]`},
		{"\n\n  function f() {\n return new Error().stack }\nclass A {\n\n m() { return new Error().stack } }", `[f(), new A().m()].map(s => s.match(/cell1:\d+:\d+/))`},
		{`function P(x) { this.x = x }; P.prototype.m = function () { return this.x }; const p = new P(1), q = Object.create(p)`, `[p.m(), q.m(), q instanceof P, p.constructor === P]`},
		{`class A { static n = effect(1); static { effect() } static #s = effect(2); static s() { return A.#s } #p; f = effect(0); constructor(p) { this.#p = p } get p() { return this.#h() } #h() { return this.#p } }
		  class B extends effect(A) { #q = 7; [effect('q')]() { return this.#q + super.p } }
		  var b = new B(3), m = B.prototype.q; A.n++; A.prototype.added = () => 1`, `[b.p, b.q(), A.n, B.n, A.s(), b instanceof A, new B(1).q(), m === b.q, b.added(), B.name, Object.getOwnPropertyNames(B.prototype)]`},
		{`var one = new (class Lone { static self = this; m() { return Lone.name } })`, `[one.m(), one.constructor.self === one.constructor]`},
		{`class A { m() { return 1 } }; const old = new A; globalThis.A = class A { m() { return 2 } }`, `[old.m(), new A().m(), old instanceof A]`},
		{`class E extends Error { name = 'E' }; class L extends Array {}; class M extends Map {}; const e = new E('m'), l = L.of(1), m = new M([[1, 2]])`, `[e instanceof E, e + '', l instanceof L, Array.isArray(l), m.get(1), m instanceof M]`},
		{`const {max} = Math, M = Map, slice = [].slice, g = globalThis, Set = 5`, `[max === Math.max, M === Map, slice === [].slice, g === globalThis, Set]`},
		{`const c = 1`, `try { c = 2 } catch (e) { e.name }`},
	} {
		m := newMachine(t)
		m.run(c[0])
		second, lost := m.successor()
		third, _ := second.successor()
		want := m.run(c[1])
		if strings.HasPrefix(want, "ReferenceError") || len(lost) > 0 {
			t.Errorf("%s: gives %s, and lost %v", c[0], want, lost)
		}
		for _, restored := range []*machine{second, third} {
			if got := restored.run(c[1]); got != want {
				t.Errorf("%s\n got %s\nwant %s", c[0], got, want)
			}
		}
	}
}

func TestWhatCannotComeBackIsLost(t *testing.T) {
	for source, reason := range map[string]string{
		`(() => { let n = 0; return () => n++ })()`:                        "it is a function that closes over local variables",
		`(() => { for (const i of [1]) return {shared, f: [() => i]} })()`: "it holds a function that closes over local variables",
		`(n => class { m() { return n } })(1)`:                             "closes over local variables",
		`(n => class A { m() { return [A, n] } })(1)`:                      "closes over local variables",
		`new (class { f = () => this })`:                                   "closes over local variables",
		`({__proto__: {m() {}}, m() { super.m() }})`:                       "it uses super",
		`class { [effect('a')] = 1 }`:                                      "computed name",
		`new (class { #m() {} m = this.#m })`:                              "method",
		`[shared, Promise.resolve()]`:                                      "it holds a Promise",
		`new WeakMap`:                                                      "it is a WeakMap",
		`(function* () {})()`:                                              "an iterator",
		`new Map().keys()`:                                                 "an iterator",
		`Math.max.bind(null, 1)`:                                           "a bound function",
		`(Math.min = Math.max.bind(null), Math.min)`:                       "a bound function",
	} {
		m := newMachine(t)
		m.run("var before = 1, bad, shared = {n: 2}; bad = " + source + "; var after = [shared]")
		next, lost := m.successor()
		if len(lost) != 1 || lost[0].Name != "bad" || !strings.Contains(lost[0].Reason, reason) {
			t.Errorf("%s: lost %v, want %q", source, lost, reason)
		}
		if got := next.run("[before, typeof bad, after[0] === shared, shared.n]"); got != "1,undefined,true,2" {
			t.Errorf("%s: the others came back as %s", source, got)
		}
	}
}

func TestSavingGivesWay(t *testing.T) {
	for _, source := range []string{"Array(1e4).fill(1)", "'x'.repeat(1e6)", "new ArrayBuffer(1e6)"} {
		m, asked := newMachine(t), 0
		m.run("const big = " + source)
		if m.codec.Save(m.bindings(), math.MaxInt, func() bool { asked++; return asked > 3 }) != nil {
			t.Errorf("%s: saved after asking %d times", source, asked)
		}
	}
}

func TestBindingTooLargeToSave(t *testing.T) {
	m := newMachine(t)
	m.run("var before = 1, large = 'x'.repeat(2e6), after = 'y'.repeat(5e5)")
	parts, _ := m.codec.Save(m.bindings(), 1e6, func() bool { return false }).Parts()
	restored, lost, err := newMachine(t).codec.Restore(parts)
	if err != nil || len(lost) != 1 || lost[0].Name != "large" || len(restored) != 2 || restored[1].Value.String() != strings.Repeat("y", 5e5) {
		t.Errorf("restored %d, lost %v, error %v", len(restored), lost, err)
	}
}

// graphProgram builds objects that refer to each other at random, under several names.
func graphProgram(t *rapid.T) string {
	makers := []string{"{}", "[]", "new Map", "new Set", "new K", "Object.create(null)", "function () {}", "new Date(7)", "new Error('e')", "new Uint8Array(2)"}
	scalars := []string{"undefined", "null", "-0", "1e21", "3", "2n", `'\ud83d'`, "'é'.repeat(200)", "Symbol.iterator", "K", "Math.abs"}
	count := rapid.IntRange(1, 8).Draw(t, "objects")
	object := rapid.Map(rapid.IntRange(0, count-1), func(i int) string { return fmt.Sprint("o", i) })
	value := rapid.OneOf(object, rapid.SampledFrom(scalars))
	lines := []string{"class K { #p; set(k, v) { this.#p = v } get() { return this.#p } }"}
	for i := range count {
		lines = append(lines, fmt.Sprintf("var o%d = %s", i, rapid.SampledFrom(makers).Draw(t, "maker")))
	}
	for range rapid.IntRange(0, 20).Draw(t, "steps") {
		step := rapid.SampledFrom([]string{
			"T[K] = V", "T[K] = V", "delete T[K]", "T.set(V, V)", "T.add(V)", "T.delete(V)", "T.push(V)", "T.length = 1", "Object.freeze(T)", "Object.seal(T)",
			"Object.defineProperty(T, K, {value: V})", "Object.defineProperty(T, K, {get() { effect() }, enumerable: true})", "Object.setPrototypeOf(T, V)",
		}).Draw(t, "step")
		key := rapid.SampledFrom([]string{"'a'", "'b'", "0", "5", "9999", "Symbol.for('s')", "'constructor'", "'prototype'"}).Draw(t, "key")
		step = strings.NewReplacer("T", object.Draw(t, "target"), "K", key, "V", value.Draw(t, "value")).Replace(step)
		lines = append(lines, "try { "+step+" } catch {}")
	}
	return strings.Join(append(lines, "0"), ";\n")
}

// dump describes everything reachable from the bindings, in JavaScript, with objects numbered as they are met.
const dump = `{
	const seen = [], out = []
	const show = v => Object(v) !== v ? typeof v + ':' + (Object.is(v, -0) ? '-0' : escape(String(v)))
		: [Object, Array, Map, Set, Date, Error, Function, Uint8Array].some(c => c.prototype === v) ? v.constructor.name
		: '#' + (seen.includes(v) ? seen.indexOf(v) : seen.push(v) - 1)
	const attempt = f => { try { return f() } catch { return '' } }
	out.push(Object.keys(globalThis).map(name => name + show(globalThis[name])))
	for (const o of seen) {
		const keys = Reflect.ownKeys(o).filter(key => key !== 'stack')
		if (typeof o === 'function') keys.sort((a, b) => String(a) < String(b) ? -1 : 1)
		out.push([typeof o, show(Object.getPrototypeOf(o)), Object.isExtensible(o),
			attempt(() => [...Map.prototype.entries.call(o)].flat().map(show)), attempt(() => [...Set.prototype.keys.call(o)].map(show)),
			attempt(() => show(K.prototype.get.call(o))), attempt(() => Date.prototype.getTime.call(o)),
			keys.map(key => show(key) + Object.entries(Object.getOwnPropertyDescriptor(o, key)).map(([k, v]) => k + show(v)))])
	}
	out.join('\n')
}`

func checkGraph(t *rapid.T) {
	m, program := newMachine(t), graphProgram(t)
	m.run(program)
	next, lost := m.successor()
	for _, loss := range lost {
		if !strings.Contains(loss.Reason, "private fields") {
			t.Fatalf("%s\nlost %v", program, lost)
		}
		m.run("delete globalThis." + loss.Name)
	}
	if got, want := next.run(dump), m.run(dump); got != want || !strings.Contains(want, "K#") {
		t.Fatalf("%s\n%s", program, diff.Diff("want", []byte(want), "got", []byte(got)))
	}
}

func TestAnyGraphComesBackTheSame(t *testing.T) { rapid.Check(t, checkGraph) }

func FuzzGraph(f *testing.F) {
	f.Add(slices.Repeat([]byte{0x5a, 0x13, 0xc7}, 900))
	f.Fuzz(rapid.MakeFuzz(checkGraph))
}

func FuzzDamageIsRefused(f *testing.F) {
	f.Add(uint(0), byte(1), uint(0))
	f.Add(uint(9), byte(0x80), uint(0))
	f.Add(uint(0), byte(0), uint(3))
	f.Fuzz(func(t *testing.T, at uint, flip byte, cut uint) {
		m := newMachine(t)
		m.run("const a = {list: [1, 'two'], f() {}}")
		whole := slices.Concat(m.save()...)
		data := slices.Clone(whole)
		data[at%uint(len(data))] ^= flip
		data = data[:len(data)-int(cut%uint(len(data)))]
		if _, _, err := newMachine(t).codec.Restore([][]byte{data}); (err == nil) != slices.Equal(data, whole) {
			t.Errorf("got error %v", err)
		}
	})
}
