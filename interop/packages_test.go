//go:build interop

package interop

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/go-json-experiment/json"
	"pgregory.net/rapid"

	"github.com/tabrepl/tabrepl/internal/testbin"
	"github.com/tabrepl/tabrepl/kernel/worker/toon"
)

// userAmongPackages works in this folder, where node_modules is.
func userAmongPackages(t *testing.T) *testbin.User {
	u := testbin.NewUser(t)
	u.Dir, _ = filepath.Abs(".")
	return u
}

func nodePrints(t *testing.T, module string, args ...string) []byte {
	t.Helper()
	out, err := exec.Command("node", append([]string{"--input-type=module", "-e", module}, args...)...).Output()
	if err != nil {
		t.Fatal("node:", err)
	}
	return out
}

func TestPackagesFromNpm(t *testing.T) {
	u := userAmongPackages(t)
	for _, c := range []struct{ name, code, want string }{
		{"lodash", `import _ from 'lodash'; [_.groupBy([1.2, 1.5, 2], Math.floor), _.template('hi <%= a %>')({a: 1}), _.cloneDeep(new Set([1])).size]`, `[{"1":[1.2,1.5],"2":[2]},"hi 1",1]`},
		{"lodash by name", `import {camelCase} from 'lodash'; [camelCase('déjà vu'), require('lodash/chunk')([1, 2, 3], 2), require('lodash/fp').map(String)([1])]`, `["dejaVu",[[1,2],[3]],["1"]]`},
		{"date-fns", `import {addDays, format, formatDistance, intlFormat, parseISO} from 'date-fns'; let day = parseISO('2024-02-28'); [format(addDays(day, 2), 'PPPP'), formatDistance(day, addDays(day, 40)), intlFormat(day)]`, `["Friday, March 1st, 2024","about 1 month","2/28/2024"]`},
		{"date-fns by require", `require('date-fns/format').format(new Date(2024, 2, 1), 'MMMM', {locale: require('date-fns/locale/de').de})`, "März"},
		{"papaparse", `import Papa from 'papaparse'; let {data} = Papa.parse('a;b\r\n1;"x;y"', {header: true, dynamicTyping: true}); [data, Papa.unparse(data)]`, `[[{"a":1,"b":"x;y"}],"a,b\r\n1,x;y"]`},
		{"zod", `import {z} from 'zod'; let Order = z.object({id: z.coerce.number(), mail: z.email(), site: z.url().optional()}); [Order.parse({id: '1', mail: 'a@b.co', site: 'https://a.b'}), Order.safeParse({id: 'x', mail: 'no'}).error.issues.map(i => i.code)]`, `[{"id":1,"mail":"a@b.co","site":"https://a.b"},["invalid_type","invalid_format"]]`},
		{"zod by require", `await require('zod').string().refine(async s => s.length > 1).parseAsync('a').catch(e => [e instanceof Error, e.name])`, `[true,"ZodError"]`},
	} {
		t.Run(c.name, func(t *testing.T) { u.With(t).Want(c.code, c.want) })
	}
}

func TestIntlGivesNodesAnswerOrRefuses(t *testing.T) {
	const code = `console.log(JSON.stringify((await import('./testdata/intl_cases.mjs')).cases(30000)))`
	var got, want [][2]string
	if err := json.Unmarshal([]byte(userAmongPackages(t).OK("-t", "5m", "--max-output", "0", "-e", code)), &got); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(nodePrints(t, code), &want); err != nil || len(got) != len(want) {
		t.Fatal(len(got), len(want), err)
	}
	refused := 0
	for i := range want {
		if got[i][1] == "refused" {
			refused++
		} else if got[i] != want[i] {
			t.Errorf("%s\n got %s\nwant %s", want[i][0], got[i][1], want[i][1])
		}
	}
	t.Logf("refused %d of %d", refused, len(want))
	if refused > len(want)/3 {
		t.Error("too many were refused for the comparison to mean much")
	}
}

func jsonValue(depth int) *rapid.Generator[any] {
	scalar := rapid.SampledFrom([]any{nil, true, 0, -1.5, 1e21, "", "a b", "a,b", "-", "#", "1e5", "null", " ", "é\n\"", "a:", "[]"})
	if depth == 0 {
		return scalar
	}
	inner := jsonValue(depth - 1)
	object := rapid.MapOfN(rapid.SampledFrom([]string{"a", "b", "c d"}), inner, 0, 2).AsAny()
	alike := rapid.Map(object, func(row any) any { return []any{row, row} })
	keyed := rapid.Map(object, func(row any) any { return map[string]any{"x": row, "y": row} })
	return rapid.OneOf(scalar, rapid.SliceOfN(inner, 0, 3).AsAny(), object, alike, keyed)
}

func TestTOONAgreesWithTheReferenceEncoder(t *testing.T) {
	var documents, want []string
	for seed := range 3000 {
		text, _ := json.Marshal(jsonValue(3).Example(seed), json.Deterministic(true))
		documents = append(documents, string(text))
	}
	list, _ := json.Marshal(documents)
	printed := nodePrints(t, `import {encode} from '@toon-format/toon'; import fs from 'node:fs'
		console.log(JSON.stringify(JSON.parse(fs.readFileSync(process.argv[1])).map(text => encode(JSON.parse(text)))))`,
		testbin.NewUser(t).Write("documents.json", string(list)))
	if err := json.Unmarshal(printed, &want); err != nil {
		t.Fatal(err)
	}
	for i, document := range documents {
		if got, err := toon.Encode([]byte(document)); err != nil || got != want[i] {
			t.Fatalf("%s\n got %q, %v\nwant %q", document, got, err, want[i])
		}
	}
}
