package toon

import "testing"

func TestEncode(t *testing.T) {
	for _, c := range []struct{ rule, json, want string }{
		{"root primitive", `"two words"`, "two words"},
		{"empty root object", `{}`, ""},
		{"empty root array", `[]`, "[]"},
		{"fields keep their order", `{"b":1,"a":null,"c":{"d":true},"e":{},"f":[]}`, "b: 1\na: null\nc:\n  d: true\ne:\nf: []"},
		{"inline array", `{"tags":["a","b c",3]}`, "tags[3]: a,b c,3"},
		{"table in any key order", `[{"id":1,"name":"Ada"},{"name":"Bo, Jr","id":2}]`, "[2]{id,name}:\n  1,Ada\n  2,\"Bo, Jr\""},
		{"nested field group", `[{"at":{"x":1,"y":2},"n":3},{"at":{"y":5,"x":4},"n":6}]`, "[2]{at{x,y},n}:\n  1,2,3\n  4,5,6"},
		{"keyed table", `{"k":{"a":{"n":1},"b c":{"n":2}}}`, "k[2:]{n}:\n  a: 1\n  \"b c\": 2"},
		{"keyed table at the root", `{"a":{"n":1},"b":{"n":2}}`, "[2:]{n}:\n  a: 1\n  b: 2"},
		{"one entry is no table", `{"k":{"a":{"n":1}}}`, "k:\n  a:\n    n: 1"},
		{"other keys make a list", `[{"a":1,"b":2},{"a":1,"c":2}]`, "[2]:\n  - a: 1\n    b: 2\n  - a: 1\n    c: 2"},
		{"arrays of arrays", `[[1,2],[]]`, "[2]:\n  - [2]: 1,2\n  - [0]:"},
		{"no table without a key in a list", `[[{"a":1}],{}]`, "[2]:\n  - [1]:\n    - a: 1\n  -"},
		{"table on the hyphen line", `[{"t":[{"a":1},{"a":2}],"z":1},2]`, "[2]:\n  - t[2]{a}:\n      1\n      2\n    z: 1\n  - 2"},
		{"text that looks like a literal", `["true","05","+1","1e5","",".5"]`, `[6]: "true","05","+1","1e5","",.5`},
		{"text that looks like syntax", `["-a","#a"," a","a ","a:b","[a","a-b#é"]`, `[7]: "-a","#a"," a","a ","a:b","[a",a-b#é`},
		{"escapes", `"a\n\t\"\\\u001b\u009b"`, `"a\n\t\"\\\u001b\u009b"`},
		{"keys", `{"a.b_1":1,"a-b":2,"1":3,"":4}`, "a.b_1: 1\n\"a-b\": 2\n\"1\": 3\n\"\": 4"},
		{"lone surrogate", `"a\ud800"`, "a\ufffd"},
	} {
		if got, err := Encode([]byte(c.json)); err != nil || got != c.want {
			t.Errorf("%s: got %q, %v; want %q", c.rule, got, err, c.want)
		}
	}
}

func TestEncodeRefusesBrokenJSON(t *testing.T) {
	for _, text := range []string{``, `[1,`, `{"a"}`, `[}`} {
		if got, err := Encode([]byte(text)); err == nil {
			t.Errorf("%q gave %q", text, got)
		}
	}
}
