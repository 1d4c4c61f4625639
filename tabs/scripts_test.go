package tabs

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/protocol/schema"
)

// TestScripts runs testdata/scripts/*.txt. A file holds cases, each a page and steps:
//
//	## name               starts a case; the lines up to the first step are its HTML
//	@child HTML           another page, whose URL is $child, or $other.child on another site
//	> act {...}           also find, expect, evaluate [source, options], eval SOURCE, answer BOOL, frames and cdp METHOD PARAMS
//	> ref name TARGET     makes $name the ref of a target
//	= VALUE               what the step gives; of an object, only the fields that are written
//	! CODE [touched] TEXT how it fails: its code, its dispatched, and a part of its message or hint
//	> result VALUE        waits for window.result
//
// Values are JavaScript literals. A step that must fail gets a short timeout.
func TestScripts(t *testing.T) {
	paths, _ := filepath.Glob("testdata/scripts/*.txt")
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txt"), func(t *testing.T) {
			t.Parallel()
			data, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			tab, parser := openURL(t, "about:blank"), openURL(t, "about:blank")
			for _, text := range strings.Split("\n"+string(data), "\n## ")[1:] {
				name, body, _ := strings.Cut(text, "\n")
				t.Run(name, func(t *testing.T) { (&scriptCase{T: t, tab: tab, parser: parser}).run(body) })
			}
		})
	}
}

type scriptCase struct {
	*testing.T
	tab, parser *Tab
	names       map[string]string
}

func (s *scriptCase) run(body string) {
	s.names = map[string]string{"download": serveDownload(), "empty": serveStatus(204, ""), "dead": deadURL(), "silent": serveNothing()}
	s.names["otherSilent"] = site.Other(s.names["silent"])
	page, steps, _ := strings.Cut("\n"+body, "\n> ")
	html := ""
	for line := range strings.Lines(page) {
		if name, child, _ := strings.Cut(line, " "); strings.HasPrefix(name, "@") {
			s.names[name[1:]] = site.Page(s.expand(child))
			s.names["other."+name[1:]] = site.Other(s.names[name[1:]])
		} else {
			html += line
		}
	}
	s.names["page"] = site.Page(s.expand(html))
	_, _ = s.tab.AnswerDialog(s.Context(), DialogAnswer{}) // that an earlier case left
	if _, err := s.tab.Goto(s.Context(), s.names["page"], NavigateOptions{WaitUntil: "load"}); err != nil {
		s.Fatal(err)
	}
	_, _ = s.tab.MouseMove(s.Context(), 1200, 1, 1)
	for step := range strings.SplitSeq(steps, "\n> ") {
		line, outcome, _ := strings.Cut(strings.TrimSpace(s.expand(step)), "\n")
		got, err := s.step(line, strings.HasPrefix(outcome, "!"))
		s.compare(line, outcome, got, err)
	}
}

func (s *scriptCase) expand(text string) string {
	return regexp.MustCompile(`\$(other\.)?\w+`).ReplaceAllStringFunc(text, func(name string) string {
		if value, known := s.names[name[1:]]; known {
			return value
		}
		return name
	})
}

func (s *scriptCase) parse(literal string, into any) error {
	return schema.NewValue("argument", []byte(evalJSON(s, s.parser, "("+literal+")")), scriptEnv{}).Into(into)
}

type scriptEnv struct{ schema.Env }

func (scriptEnv) Path(path string) (string, error) {
	return filepath.Abs(filepath.Join("testdata", path))
}

func (s *scriptCase) step(line string, fails bool) (any, error) {
	ctx, limit := s.Context(), Millis(patient.Milliseconds())
	if fails {
		limit = 60
	}
	switch verb, rest, _ := strings.Cut(line, " "); verb {
	case "act":
		var action Action
		if err := s.parse(rest, &action); err != nil {
			return nil, err
		}
		if action.TimeoutMs == nil {
			action.TimeoutMs = &limit
		}
		result, err := s.tab.Act(ctx, action)
		for _, opened := range result.OpenedTabs {
			if popup, err := testBrowser.Tab(opened.ID); err != nil || popup.Close(ctx) != nil {
				s.Errorf("the opened tab is not ours: %v", err)
			}
		}
		return result, err
	case "find":
		var target Target
		if err := s.parse(rest, &target); err != nil {
			return nil, err
		}
		return s.tab.Find(ctx, target)
	case "ref":
		name, target, _ := strings.Cut(rest, " ")
		found, err := s.step("find "+target, false)
		if err != nil || len(found.([]Found)) != 1 {
			s.Fatalf("%s: %v, %v", line, found, err)
		}
		s.names[name] = found.([]Found)[0].Ref
	case "expect":
		var condition Condition
		if err := s.parse(rest, &condition); err != nil {
			return nil, err
		}
		return nil, s.tab.Expect(ctx, condition, limit.Or(0))
	case "evaluate":
		var script Script
		options := EvaluateOptions{TimeoutMs: &limit}
		if s.parse(rest+"[0]", &script) != nil || s.parse(rest+"[1]", &options) != nil {
			s.Fatalf("cannot read %s", line)
		}
		return s.tab.Evaluate(ctx, script, options)
	case "eval":
		return s.tab.Evaluate(ctx, Script{Source: rest}, EvaluateOptions{})
	case "cdp":
		method, literal, _ := strings.Cut(rest, " ")
		return s.tab.Send(ctx, method, []byte(evalJSON(s, s.parser, "("+literal+")")))
	case "answer":
		return s.tab.AnswerDialog(ctx, DialogAnswer{Accept: rest == "true"})
	case "frames":
		return s.tab.DescribeFrames(ctx)
	case "result":
		wantResult(s.T, s.tab, evalJSON(s, s.parser, "("+rest+")"))
	default:
		s.Fatalf("unknown step %q", line)
	}
	return nil, nil
}

func (s *scriptCase) compare(line, outcome string, got any, err error) {
	if failure, fails := strings.CutPrefix(outcome, "! "); fails {
		code, text, _ := strings.Cut(failure, " ")
		text, dispatched := strings.CutPrefix(text, "touched")
		e := protocol.AsError(err)
		if e == nil || string(e.Code) != code || e.Dispatched != dispatched || !strings.Contains(e.Message+" "+e.Hint, strings.TrimSpace(text)) {
			s.Fatalf("%s\n got %+v, %#v\nwant %s", line, got, e, outcome)
		}
		return
	}
	if err != nil {
		s.Fatalf("%s\n%s: %v", line, protocol.AsError(err).Code, err)
	}
	if literal, gives := strings.CutPrefix(outcome, "= "); gives {
		var have, want any
		data, _ := json.Marshal(got, protocol.JSONOptions())
		if json.Unmarshal(data, &have) != nil || s.parse(literal, &want) != nil || !includes(have, want) {
			s.Fatalf("%s\n got %s\nwant %s", line, data, literal)
		}
	}
}

// includes compares JSON values, skipping the fields that want leaves out. Null stands for an absent field.
func includes(have, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		fields, ok := have.(map[string]any)
		for name := range want {
			ok = ok && includes(fields[name], want[name])
		}
		return ok
	case []any:
		items, ok := have.([]any)
		ok = ok && len(items) == len(want)
		for i := range want {
			ok = ok && includes(items[i], want[i])
		}
		return ok
	}
	return reflect.DeepEqual(have, want)
}
