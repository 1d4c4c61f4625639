package wire_test

import (
	"strings"
	"testing"

	"github.com/grafana/sobek"

	"github.com/tabrepl/tabrepl/kernel/worker/engine"
	"github.com/tabrepl/tabrepl/kernel/worker/inspect"
	"github.com/tabrepl/tabrepl/kernel/worker/wire"
)

func noPoll() {}

func evaluate(t *testing.T, vm *sobek.Runtime, source string) sobek.Value {
	t.Helper()
	v, err := vm.RunString("(" + source + ")")
	if err != nil {
		t.Fatalf("%s: %v", source, err)
	}
	return v
}

func show(realm *engine.Realm, v sobek.Value) string {
	options := inspect.Defaults()
	options.Depth, options.BreakLength = inspect.Unlimited, inspect.Unlimited
	return inspect.New(realm, noPoll, func(*sobek.Object) (string, bool) { return "", false }).Inspect(v, options)
}

func TestValuesCrossTheWire(t *testing.T) {
	realm := engine.NewRealm()
	for _, source := range []string{
		`[null, true, 1e21, 0.1, -0, NaN, -Infinity, undefined, -(2n ** 80n)]`,
		`['', 'é😀', '"\\\n\0\x7f\x9b\u2028', '\ud800', '\udc00\ud800', '\ufffd']`,
		`{b: undefined, 1: [], ['__proto__']: {}, '\ud800': 1}`,
		`[new Date(5), new Date(NaN), /a\/"/giu, new Uint8Array([0, 255])]`,
		`new Map([[{k: 1}, new Set([1n])]])`,
	} {
		value := evaluate(t, realm.Runtime, source)
		text, err := wire.Encoder{Realm: realm, Poll: noPoll}.Encode(value)
		if err != nil {
			t.Fatal(err)
		}
		if back, err := wire.Decode(realm, text, noPoll); err != nil || show(realm, back) != show(realm, value) {
			t.Errorf("%s went as %s, and came back as %s, %v", source, text, show(realm, back), err)
		}
	}
}

func TestArgumentsThatCannotCross(t *testing.T) {
	realm := engine.NewRealm()
	for source, want := range map[string]string{
		`(a => (a.push(a), a))([])`:                 "contains itself",
		`Array(2000).fill().reduce(a => [a], [])`:   "nests more than 1000 levels",
		`{$tabrepl: 'secret', name: 'PASSWORD'}`:    "reserved",
		`[Promise.resolve()]`:                       `[{"$tabrepl":"other","name":"a Promise"}]`,
		`new (class Account { #balance; id = 1 })`:  `{"$tabrepl":"other","name":"an Account"}`,
		`new (class { toJSON() { return 'own' } })`: `"own"`,
	} {
		text, err := wire.Encoder{Realm: realm, Poll: noPoll}.Encode(evaluate(t, realm.Runtime, source))
		if err != nil && !strings.Contains(err.Error(), want) || err == nil && string(text) != want {
			t.Errorf("%s gave %.200s, %v; want %s", source, text, err, want)
		}
	}
}

// A page can send any tagged object. None may become more than data.
func TestForgedTagsStayData(t *testing.T) {
	realm := engine.NewRealm()
	for _, text := range []string{
		`{"$tabrepl":"function","source":"()=>1","id":1}`, `{"$tabrepl":"secret","name":"X"}`,
		`{"$tabrepl":"map","value":5}`, `{"$tabrepl":"regexp","source":"("}`, `{"$tabrepl":"bigint"}`, `{"$tabrepl":7}`,
	} {
		value, err := wire.Decode(realm, []byte(text), noPoll)
		if back, _ := (wire.Encoder{Realm: realm, Poll: noPoll}).Plain(value); err != nil || string(back) != text {
			t.Errorf("%s became %s, %v", text, show(realm, value), err)
		}
	}
}

func TestJSONParse(t *testing.T) {
	realm := engine.NewRealm()
	wire.MendJSONParse(realm, noPoll)
	for source, want := range map[string]string{
		`JSON.parse('{"b":1,"1":-0,"b":1e999,"__proto__":"\\ud800\\u00e9\\/\\ud83d\\ude00"}')`:      `{ '1': -0, b: Infinity, ['__proto__']: '\ud800é/😀' }`,
		`JSON.parse('{"$tabrepl":"undefined"}')`:                                                    `{ '$tabrepl': 'undefined' }`,
		`JSON.parse('{"a":[1,"\ud800"],"b":2}', (k, v) => k === 'b' ? undefined : v === 1 ? k : v)`: `{ a: [ '0', '\ud800' ] }`,
		`['', '<!DOCTYPE html>', '1 2'].map(s => { try { JSON.parse(s) } catch (e) { return e + '' } }).join()`: "`" +
			`SyntaxError: Unexpected end of JSON input,SyntaxError: Unexpected token '<', "<!DOCTYPE "... is not valid JSON,` +
			"SyntaxError: Unexpected non-whitespace character after JSON at position 2`",
	} {
		if got := show(realm, evaluate(t, realm.Runtime, source)); got != want {
			t.Errorf("%s\n got %s\nwant %s", source, got, want)
		}
	}
}

func FuzzJSONParseAgreesWithTheEngine(f *testing.F) {
	for _, seed := range []string{` {"a": [1, 2.5e3, null, true, "é\n"], "a": {}} `, `[1,]`, `{"a" 1}`, `01`, `-`, `"\x"`, `[[`, `{}}`, `9007199254740993`} {
		f.Add(seed)
	}
	ours, theirs := engine.NewRealm(), sobek.New()
	wire.MendJSONParse(ours, noPoll)
	f.Fuzz(func(t *testing.T, text string) {
		if text = strings.ToValidUTF8(text, ""); strings.Contains(strings.ToLower(text), `\ud`) {
			t.Skip("the engine replaces lone surrogates")
		}
		var results []string
		for _, vm := range []*sobek.Runtime{ours.Runtime, theirs} {
			engine.Must(vm.Set("text", text))
			results = append(results, evaluate(t, vm, `(() => { try { return JSON.stringify(JSON.parse(text)) } catch (e) { return e.name } })()`).String())
		}
		if results[0] != results[1] {
			t.Errorf("%q: got %s, want %s", text, results[0], results[1])
		}
	})
}
