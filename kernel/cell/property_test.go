package cell_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/grafana/sobek"
	"pgregory.net/rapid"

	"github.com/tabrepl/tabrepl/kernel/cell"
)

// statements draws a program in which each statement declares new names from the earlier ones.
func statements(t *rapid.T) (program, names []string) {
	names = []string{"seed"}
	program = []string{"var seed = [1, {p: 2}]"}
	for i := range rapid.IntRange(1, 12).Draw(t, "length") {
		template := rapid.SampledFrom([]string{
			"KIND NEW = OLD",
			"KIND NEW = (OLD, OLD)",
			"KIND [NEW = OLD] = [undefined]",
			"KIND {p: [, ...NEW]} = {p: [OLD, OLD]}",
			"KIND {NEW = OLD, ...NEW_rest} = {q: OLD}",
			"KIND NEW_first = OLD, NEW = [NEW_first]",
			"KIND NEW = () => OLD",
			"KIND NEW = class { static v = OLD }",
			"function NEW() { return OLD }",
			"class NEW { static v = OLD }",
			"if (OLD) { var NEW = OLD } else { let NEW = 0 }",
			"for (var NEW of [OLD, OLD]) { const seed = 0 }",
			"try { throw OLD } catch (e) { var NEW = e }",
			"try { OLD = [OLD] } catch (e) { var NEW = e.name }",
			"KIND NEW = `${typeof OLD}\n` + /'[(]/.source /* ; */",
			"out: { var NEW = OLD; break out }",
		}).Draw(t, "template")
		name := fmt.Sprint("n", i)
		template = strings.NewReplacer("NEW", name, "KIND", rapid.SampledFrom([]string{"let", "const", "var"}).Draw(t, "kind")).Replace(template)
		for strings.Contains(template, "OLD") {
			template = strings.Replace(template, "OLD", rapid.SampledFrom(names).Draw(t, "old"), 1)
		}
		program, names = append(program, template), append(names, name)
	}
	return program, names
}

// However a program is cut into cells, and whether or not they go through esbuild, it does what it does as one script.
func checkCellsAgreeWithScript(t *rapid.T) {
	program, names := statements(t)
	state := "JSON.stringify([" + strings.Join(names, ",") + "], (_, v) => typeof v === 'function' ? [v.name, 'v' in v] : v)"
	want, err := sobek.New().RunString(strings.Join(program, ";\n") + ";\n" + state)
	if err != nil {
		t.Fatal(err)
	}
	var cells strings.Builder
	for _, statement := range program {
		cells.WriteString(statement + rapid.SampledFrom([]string{";", ";\r\n", "§", "; await 0;", "; 1 as number;"}).Draw(t, "separator"))
	}
	s := newSession()
	for source := range strings.SplitSeq(cells.String(), "§") {
		if got := s.run(source + ";0"); got != "0" {
			t.Fatalf("%s gave %s", source, got)
		}
	}
	if got, err := s.vm.RunString(state); err != nil || got.String() != want.String() {
		t.Fatalf("%s\n got %v, %v\nwant %s", &cells, got, err, want)
	}
}

func TestCellsAgreeWithScript(t *testing.T) { rapid.Check(t, checkCellsAgreeWithScript) }

func FuzzCompile(f *testing.F) {
	for _, seed := range []string{
		"const {a = 1, ...b} = await f()", "{a: 1}", "import a, {b as c} from 'm'; export default a", "import.meta.url",
		"async function* g() { try { yield* a } catch ({e}) { await using r = e } }", "let a: T<U> = <V>b", "for (using x of y) {}",
		"}", "`${", "\uFEFF#!x\r\n(", "\xff", "class A { static #a = import('b', {with: {}}) }", "let", "a: b: {}", "function*A(){yield*}0",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		_, err := cell.Compile("cell", source)
		if syntax, ok := errors.AsType[*cell.SyntaxError](err); err != nil && (!ok || syntax.Line < 1 || !strings.HasSuffix(syntax.Excerpt, "^")) {
			t.Errorf("the error has no position: %v", err)
		}
		if cell.Incomplete(source) && err == nil {
			t.Error("it is incomplete, yet compiles")
		}
	})
}
