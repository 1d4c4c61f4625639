package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tabrepl/tabrepl/internal/testbin"
)

// The tables hold what Node answered; testdata/node/record.mjs asks it again.
func TestGlobalsAnswerAsNodeDoes(t *testing.T) {
	t.Parallel()
	folder, _ := filepath.Abs("testdata/node")
	tables, _ := filepath.Glob(filepath.Join(folder, "*.txt"))
	if len(tables) == 0 {
		t.Fatal("no tables in", folder)
	}
	u := testbin.NewUser(t)
	u.Env = []string{"TZ=America/New_York"}
	for _, table := range tables {
		recorded, err := os.ReadFile(table)
		if err != nil {
			t.Fatal(err)
		}
		got := strings.Split(u.OK("--allow-path", folder, "--max-output", "0", "-t", "2m", "-e", fmt.Sprintf(
			`(await import(%q)).answer(require('fs').readFileSync(%q, 'utf8'), require)`, filepath.Join(folder, "answer.mjs"), table)), "\n")
		want := strings.Split(strings.TrimSpace(string(recorded)), "\n")
		if len(got) < len(want) {
			t.Fatalf("%s: %d lines came back, of %d", table, len(got), len(want))
		}
		for i := range want {
			if got[i] != want[i] {
				t.Errorf("%s:%d: %s\n got %s\nwant %s", filepath.Base(table), i, want[i-1], got[i], want[i])
			}
		}
	}
}

func TestGlobalsDoNotNeedTheBuiltinsThatACellReplaced(t *testing.T) {
	t.Parallel()
	u := testbin.NewUser(t)
	u.Eval(`const Map = 1, URL = 2, Uint8Array = 3, Object = 4, Promise = 5, JSON = 6, Array = 7, TypeError = 8, setTimeout = 9`)
	u.Want(`[new Request('http://A/').url, await new Response(Buffer.from('[1]')).json(), structuredClone({a: 1}), (1e3).toLocaleString(),
		await require('timers/promises').setTimeout(1, URL)]`, `["http://a/",[1],{"a":1},"1,000",2]`)

	u.OK("reset")
	u.Write("data.json", "[2]")
	u.Eval(`for (const holder of [JSON, Math, Object, Array, ArrayBuffer, Number, String, Promise, Reflect])
		for (const name of Reflect.ownKeys(holder)) if (typeof holder[name] == 'function') holder[name] = () => { throw name }`)
	u.Want(`[new Request('http://A/').url, await new Response(Buffer.from('[1]')).json(), structuredClone({a: 1}), (1e3).toLocaleString(),
		new Date(0).toLocaleDateString('de', {timeZone: 'UTC'}), (await import('./data.json')).default, require('util').format('%j', [3])]`,
		`["http://a/",[1],{"a":1},"1,000","1.1.1970",[2],"[3]"]`)
}

func TestIntlRefusesWhatItCannotAnswer(t *testing.T) {
	t.Parallel()
	u := testbin.NewUser(t)
	for code, name := range map[string]string{
		`(1).toLocaleString('ar-EG')`:                              "ar-EG",
		`(1).toLocaleString('en-US-u-nu-thai')`:                    "nu-thai",
		`(1).toLocaleString('en', {notation: 'scientific'})`:       "notation",
		`(1).toLocaleString('de', {style: 'unit', unit: 'liter'})`: "liter",
		`new Date().toLocaleString('en', {calendar: 'hebrew'})`:    "calendar",
		`new Date().toLocaleString('en', {dayPeriod: 'long'})`:     "dayPeriod",
		`'a'.localeCompare('b', 'de', {collation: 'phonebk'})`:     "collation",
		`'a'.localeCompare('b', 'zh')`:                             "zh",
		`'i'.toLocaleUpperCase('tr')`:                              "tr",
	} {
		testbin.Contains(t, u.Fails(1, "-e", code), "RangeError", name, "not supported")
	}
}

func TestHostObjectsComeBackAfterTheWorkerDies(t *testing.T) {
	t.Parallel()
	u := testbin.NewUser(t)
	u.Eval(`import * as path from 'node:path'; import {readFile} from 'node:fs/promises'
		let fs = require('fs'), bytes = Buffer.from('abc'), tail = bytes.subarray(1), url = new URL('http://a/?b=c'), linked = url.searchParams
		let reply = Response.json({n: 1}, {status: 201}), form = new FormData(), money = new Intl.NumberFormat('de', {style: 'currency', currency: 'EUR'})
		let month = new Intl.DateTimeFormat('fr', {month: 'long', timeZone: 'UTC'}), hash = require('crypto').createHash('md5')
		form.append('f', new Blob(['x']), 'x.txt')`)
	waitForCheckpoint(t, u)
	notice := u.Fails(1, "-e", "process.exit(3)") + u.Run("-e", "1").Stderr
	testbin.Contains(t, notice, "linked", "hash")
	u.Want(`tail[0] = 88; [path.sep, readFile === fs.promises.readFile, String(bytes), url.searchParams.get('b'), reply.status, await reply.json(),
		form.get('f').name, money.format(1), month.format(0), typeof linked, typeof hash]`,
		"[\"/\",true,\"aXc\",\"c\",201,{\"n\":1},\"x.txt\",\"1,00\u00a0€\",\"janvier\",\"undefined\",\"undefined\"]")
}

func TestProcessEnvSaysWhyAVariableIsMissing(t *testing.T) {
	t.Parallel()
	u := testbin.NewUser(t)
	u.Env = []string{"SHOP_KEY=1", "TABREPL_SECRET_PIN=2"}
	outcome := u.Run("-e", `[typeof process.env.SHOP_KEY, Object.keys(process.env).filter(name => name.includes('SECRET'))]`)
	testbin.Contains(t, outcome.Stdout, `["undefined",[]]`)
	testbin.Contains(t, outcome.Stderr, "secret('SHOP_KEY')")
}

func TestTOONFlag(t *testing.T) {
	t.Parallel()
	got := testbin.NewUser(t).OK("--toon", "-e", `({page: 1, rows: [{id: 1, name: 'Ada'}, {id: 2, name: 'Bo, Jr'}]})`)
	if want := "page: 1\nrows[2]{id,name}:\n  1,Ada\n  2,\"Bo, Jr\""; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
