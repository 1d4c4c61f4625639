package mask

import (
	"encoding/base64"
	"html"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"pgregory.net/rapid"
)

func setOf(values ...string) *Set {
	set := &Set{}
	for i, value := range values {
		set.Add(string(rune('A'+i)), value)
	}
	return set
}

func TestText(t *testing.T) {
	for _, c := range []struct {
		secrets    []string
		text, want string
	}{
		{[]string{`p@ss "w/ö"&`}, `q=p%40ss+%22w%2f%C3%B6%22%26&n=1`, `q=[secret A]&n=1`},
		{[]string{`p@ss "w/ö"&`}, `"p@ss \"w\/\u00F6\"\u0026"`, `"[secret A]"`},
		{[]string{"clé-à-1"}, "x-key: cl\u00c3\u00a9-\u00c3\u00a0-1", "x-key: [secret A]"},
		{[]string{"a_b*c"}, `**a\_b\*c**`, `**[secret A]**`},
		{[]string{"key😀"}, `key\ud83d\ude00`, `[secret A]`},
		{[]string{"token\n"}, "a token.", "a [secret A]."},
		{[]string{"one\r\ntwo"}, `one two, one\r\ntwo`, "[secret A], [secret A]"},
		{[]string{"0123456789abcdef"}, `"0123456789…" 0123456789`, `"[secret A]…" 0123456789`},
		{[]string{"hunter", "hunter22"}, "hunter22 hunter", "[secret B] [secret A]"},
		{[]string{"abcd", "cdef"}, "abcdef", "[secret A]"},
		{[]string{"secret"}, "[secret A] secret", "[secret A] [secret A]"},
		{[]string{"", " "}, "100% \\ & plain", "100% \\ & plain"},
	} {
		if got := setOf(c.secrets...).Text(c.text); got != c.want {
			t.Errorf("%q in %q: got %q, want %q", c.secrets, c.text, got, c.want)
		}
	}
}

func TestEveryEncodingIsMasked(t *testing.T) {
	quote := func(text string) string {
		quoted, _ := json.Marshal(text, jsontext.EscapeForHTML(true))
		return string(quoted[1 : len(quoted)-1])
	}
	encoders := []func(string) string{url.QueryEscape, url.PathEscape, quote, html.EscapeString}
	rapid.Check(t, func(t *rapid.T) {
		value := "K" + rapid.StringOfN(rapid.RuneFrom([]rune(`ab41%\&;"'<+/ é😀`)), 3, 12, -1).Draw(t, "value") + "Z"
		text := value
		for _, i := range rapid.SliceOfN(rapid.IntRange(0, len(encoders)-1), 0, 1).Draw(t, "encoder") {
			text = encoders[i](text)
		}
		if rapid.Bool().Draw(t, "again") {
			text = rapid.SampledFrom(encoders[:2]).Draw(t, "outer")(text)
		}
		if got := setOf(value).Text("(" + text + ")"); got != "([secret A])" {
			t.Fatalf("%q as %q became %q", value, text, got)
		}
	})
}

func TestJSONStaysValid(t *testing.T) {
	bytesOf := func(data string) string {
		return `{"$tabrepl":"bytes","value":"` + base64.StdEncoding.EncodeToString([]byte(data)) + `"}`
	}
	set := setOf(`a"b`, "4711", "map", "true")
	for data, want := range map[string]string{
		`{"a\"b":["x a\"b",4711,147110,true]}`:          `{"[secret A]":["x [secret A]","[secret B]",147110,true]}`,
		`"{\"k\":\"a\\\"b\"}"`:                          `"{\"k\":\"[secret A]\"}"`,
		`[{"$tabrepl":"map","value":[["a\"b",1]]}]`:     `[{"$tabrepl":"map","value":[["[secret A]",1]]}]`,
		`{"body":` + bytesOf("pin 4711") + `}`:          `{"body":` + bytesOf("pin [secret B]") + `}`,
		bytesOf("\xff4711"):                             bytesOf("\xff4711"),
		strconv.Quote(strings.Repeat(`\%&`, 1<<12)):     strconv.Quote(strings.Repeat(`\%&`, 1<<12)),
		`{"lone":"\ud800","echo":"\u0034711 and more"}`: `{"lone":"\ud800","echo":"[secret B] and more"}`,
	} {
		if got := string(set.JSON([]byte(data))); got != want {
			t.Errorf("%.200s\n got %.200s\nwant %.200s", data, got, want)
		}
	}
}

func TestParameters(t *testing.T) {
	var s Set
	s.AddParameter("P", "open sesame")
	s.AddParameter("P", "1")
	for text, want := range map[string]string{
		"/in?a=b&k=open+sesame&c=d":           "/in?a=b&k=[secret P]&c=d",
		"at /in#k=open%20sesame.":             "at /in#k=[secret P].",
		"/?next=%2Fin%3Fk%3Dopen%2Bsesame":    "/?next=%2Fin%3Fk=[secret P]",
		"/in?page=1&pin=1":                    "/in?page=1&pin=[secret P]",
		"/in?pin=12&k=open+sesames&pw=1.5":    "",
		"Say open sesame? Set k=open sesame.": "",
	} {
		if want == "" {
			want = text
		}
		if got := s.Text(text); got != want || s.Text(got) != got {
			t.Errorf("%s became %s", text, got)
		}
	}
}
