package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/tabrepl/tabrepl/internal/testbin"
)

func TestArtifactFormats(t *testing.T) {
	t.Parallel()
	u := testbin.NewUser(t)
	u.Env = []string{`TABREPL_SECRET_PIN=hun"ter22`}
	for _, c := range []struct{ name, data, want string }{
		{"keys.csv", `[{b: 'x,"y"', a: 1}, {a: null, c: {d: [1]}, gone: undefined}, {b: 'é\nf', a: new Date(0)}]`,
			"\uFEFFb,a,c\n\"x,\"\"y\"\"\",1,\n,,\"{\"\"d\"\":[1]}\"\n\"é\nf\",1970-01-01T00:00:00.000Z,\n"},
		{"formulas.CSV", `[{'=h': '=1+1', b: '+1', c: '-1+2', d: '@a', e: '\t=a', f: -3, g: '-4.50'}]`, "'=h,b,c,d,e,f,g\n'=1+1,'+1,'-1+2,'@a,'\t=a,-3,-4.50\n"},
		{"arrays.tsv", `[['a', 'b'], [1, 2n]]`, "a\tb\n1\t2\n"},
		{"column.csv", `['a', '', 'b']`, "a\n\"\"\nb\n"},
		{"none.csv", `[]`, ""},
		{"rows.jsonl", `[{a: new Set([1]), n: NaN}, [undefined, -0], new Map([['k', 'v']])]`, "{\"a\":[1],\"n\":null}\n[null,0]\n[[\"k\",\"v\"]]\n"},
		{"value.json", `{b: 1, a: [true]}`, "{\n  \"b\": 1,\n  \"a\": [\n    true\n  ]\n}\n"},
		{"ready.json", `'[1, 2]'`, "[1, 2]"},
		{"words.json", `'two words'`, "\"two words\"\n"},
		{"page.html", `'<p>é'`, "<p>é"},
		{"raw.bin", `Buffer.from([0, 255])`, "\x00\xff"},
		{"masked.csv", `[['hun"' + 'ter22']]`, "[secret PIN]\n"},
	} {
		path := u.Eval(fmt.Sprintf("artifact(%q, %s)", c.name, c.data))
		if got, err := os.ReadFile(path); err != nil || string(got) != c.want || filepath.Base(path) != c.name {
			t.Errorf("%s: %s holds %q, %v; want %q", c.name, path, got, err, c.want)
		}
	}
	for code, cause := range map[string]string{
		`artifact('a.csv', {a: 1})`: "array of rows", `artifact('a.csv', [{a: 1}, [1]])`: "data[1]", `artifact('a.xlsx', [])`: ".csv",
		`artifact('a.json', [sleep(1)])`: "await", `artifact('a.json', {f() {}})`: "function", `artifact('', 'x')`: "name", `artifact('a.json')`: "missing",
	} {
		testbin.Contains(t, u.Fails(1, "-e", code), cause)
	}
}

func TestArtifactNeverOverwrites(t *testing.T) {
	t.Parallel()
	u := testbin.NewUser(t)
	u.Write("out/a.txt", "mine")
	u.Want(`let fs = require('fs'), path = require('path');
		[await artifact('./out/a.txt', '2'), artifact('out/a.txt', '3'), 'out/a.txt'].map(p => [path.relative('.', p), fs.readFileSync(p, 'utf8')])`,
		`[["out/a-2.txt","2"],["out/a-3.txt","3"],["out/a.txt","mine"]]`)
}

func TestCheckpointOutlastsTheSession(t *testing.T) {
	t.Parallel()
	u := testbin.NewUser(t)
	const value = `{page: 2, seen: new Set(['a']), at: new Date(5), none: undefined, text: '\ud800'}`
	u.Want(`loadCheckpoint('crawl') === undefined`, "true")
	path := u.Eval(`checkpoint('crawl', 1); checkpoint('crawl', ` + value + `)`)
	testbin.Contains(t, u.Fails(1, "-e", `checkpoint('crawl', {next() {}})`), "function")
	testbin.Contains(t, u.Fails(1, "-e", `checkpoint('../crawl', 1)`), "cannot name a file")
	u.OK("stop")
	u.Eval(`assert.deepStrictEqual(await loadCheckpoint('crawl'), ` + value + `)`)
	for content, cause := range map[string]string{`{"version":1,"val`: "damaged", `{"version":2,"value":1}`: "version 2"} {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		testbin.Contains(t, u.Fails(1, "-e", `loadCheckpoint('crawl')`), path, cause)
	}
}
