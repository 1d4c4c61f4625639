package schema

import (
	"reflect"
	"strings"
	"testing"

	"github.com/tabrepl/tabrepl/protocol"
)

type Sample struct {
	Name   Pattern    `json:"name"`
	Button string     `json:"button,omitzero" enum:"left,right"`
	Depth  uint       `json:"depth,omitzero"`
	Value  Text       `json:"value,omitzero"`
	Files  List[Path] `json:"files,omitzero"`
	Arg    JSON       `json:"arg,omitzero"`
	Within *Sample    `json:"within,omitzero"`
}

type testEnv struct{}

func (testEnv) Secret(name string) (string, error) { return "value of " + name, nil }
func (testEnv) Path(path string) (string, error)   { return "/fenced/" + path, nil }
func (testEnv) Function(int, string) Function      { return Function{} }

func decode(wire string) (sample Sample, err error) {
	return sample, NewValue("options", []byte(strings.ReplaceAll(wire, "$", protocol.TagKey)), testEnv{}).Into(&sample)
}

func TestDecode(t *testing.T) {
	got, err := decode(`{"name":{"$":"regexp","source":"a","flags":"i"},"depth":{"$":"undefined"},"button":null,"arg":null,` +
		`"value":{"$":"secret","name":"PIN"},"files":"a.txt","within":{"name":"b","value":1.5}}`)
	want := Sample{
		Name: Pattern{RegExp: &RegExp{"a", "i"}}, Value: Text{"value of PIN", "PIN"}, Files: List[Path]{"/fenced/a.txt"},
		Arg: JSON("null"), Within: &Sample{Name: Pattern{Text: "b"}, Value: Text{Value: "1.5"}},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v (%v)\nwant %+v", got, err, want)
	}
}

func TestRefusalsNameThePlace(t *testing.T) {
	for wire, want := range map[string]string{
		`{}`:                           `options needs the property "name"; `,
		`{"nane":"a"}`:                 `options has no property "nane"; did you mean "name"?`,
		`{"name":"a","button":"lft"}`:  `options.button cannot be "lft"; did you mean "left"?`,
		`{"name":"a","depth":-1}`:      `options.depth must be a whole number, 0 or more, not -1; `,
		`{"name":"a","files":["a",2]}`: `options.files[1] must be a path, not 2; `,
		`{"within":{"name":{"$":"other","name":"a Promise"}}}`:            `options.within.name must be a string or a RegExp, not a Promise; an await is missing`,
		`{"arg":{"a":[1,{"$":"number","value":"NaN"}]}}`:                  `options.arg.a.1 is NaN, which JSON cannot carry; pass only`,
		strings.Repeat(`{"within":`, 99) + `{}` + strings.Repeat(`}`, 99): `an argument is nested more than 64 deep; `,
	} {
		_, err := decode(wire)
		if refusal := protocol.AsError(err); refusal == nil || !strings.HasPrefix(refusal.Message+"; "+refusal.Hint, want) {
			t.Errorf("%.80s\n got %#v\nwant %s", wire, refusal, want)
		}
	}
}

func TestATypeMayContainItself(t *testing.T) {
	sample := Of(reflect.TypeFor[Sample]())
	if last := sample.Fields[len(sample.Fields)-1]; sample.Name != "Sample" || last.Type != sample || !last.Optional {
		t.Errorf("got %+v", sample)
	}
}
