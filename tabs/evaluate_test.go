package tabs

import (
	"net/http"
	"strings"
	"testing"

	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/protocol/schema"
)

func TestEvaluateKeepsValuesOnAHostilePage(t *testing.T) {
	tab := openURL(t, site.Handle(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'none'; script-src 'unsafe-inline'; require-trusted-types-for 'script'")
		_, _ = w.Write([]byte(`<!doctype html><body id=b><script>Array.prototype.toJSON = () => 'no'; JSON.stringify = Array.prototype.map = null</script>`))
	}))
	for source, want := range map[string]string{
		`1 + 1`:                                 `2`,
		`null`:                                  `null`,
		`''`:                                    `""`,
		`undefined`:                             `{"$tabrepl":"undefined"}`,
		`NaN`:                                   `{"$tabrepl":"number","value":"NaN"}`,
		`10n`:                                   `{"$tabrepl":"bigint","value":"10"}`,
		`{a: [1, -0]}`:                          `{"a":[1,{"$tabrepl":"number","value":"-0"}]}`,
		`const x = await Promise.resolve(3); x`: `3`,
		`const x = 4; Promise.resolve(x)`:       `4`,
		`function () { return 5 }`:              `5`,
		`async () => new Date(0)`:               `{"$tabrepl":"date","value":0}`,
		`new Map([[1, new Set([2])]])`:          `{"$tabrepl":"map","value":[[1,{"$tabrepl":"set","value":[2]}]]}`,
		`new Uint8Array([104, 105])`:            `{"$tabrepl":"bytes","value":"aGk="}`,
		`var o = {}; o.self = o; o`:             `{"self":"[Circular]"}`,
		`document.querySelectorAll('body')`:     `["[BODY#b]"]`,
		`new DOMPoint(1, 2)`:                    `{"x":1,"y":2,"z":0,"w":1}`,
		`typeof __tabrepl`:                      `"undefined"`,
	} {
		if got := evalJSON(t, tab, source); got != want {
			t.Errorf("%s: got %s, want %s", source, got, want)
		}
	}
	for _, source := range []string{"a => a", "echo(a) { return a }"} {
		for _, arg := range []string{`null`, `""`, `[]`, `{}`, `0`, `false`, `{"__proto__":{"a":1}}`, `["é",{"b":null}]`} {
			got, err := tab.Evaluate(t.Context(), Script{source, true}, EvaluateOptions{Arg: schema.JSON(arg)})
			_ = got.Format()
			if err != nil || string(got) != arg {
				t.Errorf("%s with %s: got %s, %v", source, arg, got, err)
			}
		}
	}
}

// Chrome never answers a command whose own JSON nests this deep.
func TestEvaluateTakesADeepArgument(t *testing.T) {
	arg := strings.Repeat("[", 900) + "7" + strings.Repeat("]", 900)
	got, err := openHTML(t, "").Evaluate(t.Context(), Script{"a => a.flat(Infinity)", true}, EvaluateOptions{Arg: schema.JSON(arg)})
	if err != nil || string(got) != "[7]" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestEvaluateFailures(t *testing.T) {
	tab := openHTML(t, "")
	run := func(source string, o EvaluateOptions) error {
		_, err := tab.Evaluate(t.Context(), Script{Source: source}, o)
		return err
	}
	if err := wantError(t, run(`() => { throw new TypeError('bad') }`, EvaluateOptions{}), protocol.CodeFailed, true); err.Name != "TypeError" || err.Message != "bad" {
		t.Errorf("got %+v", err)
	}
	wantError(t, run(`1 +`, EvaluateOptions{}), protocol.CodeInvalidArgument, false)
	wantError(t, run(`JSON.parse('{')`, EvaluateOptions{}), protocol.CodeFailed, true)
	wantError(t, run(`({$tabrepl: 'secret'})`, EvaluateOptions{}), protocol.CodeFailed, true)
	wantError(t, run(`new Promise(() => location.reload())`, EvaluateOptions{}), protocol.CodeNavigationFailed, true)
	wantError(t, run(`confirm('Sure?')`, EvaluateOptions{}), protocol.CodeDialogOpen, true)
	wantError(t, run(`1`, EvaluateOptions{}), protocol.CodeDialogOpen, false)
}
