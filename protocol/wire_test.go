package protocol

import (
	"strings"
	"testing"
)

func TestMembers(t *testing.T) {
	for value, want := range map[string]string{
		` {"b": [1, 2], "\u0061" : {}, "b":null} `: `b=[1, 2] a={} b=null`,
		`[1, "}", {"a":[]}]`:                       `=1 ="}" ={"a":[]}`,
		`{}`:                                       "", `[]`: "", `"text"`: "", ``: "",
	} {
		var got []string
		for name, member := range Members([]byte(value)) {
			got = append(got, name+"="+string(member))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %s", value, got, want)
		}
	}
}
