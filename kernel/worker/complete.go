package worker

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/grafana/sobek"

	"github.com/tabrepl/tabrepl/kernel/worker/engine"
	"github.com/tabrepl/tabrepl/protocol"
)

const (
	keywords = "async await break case catch class const continue default delete else extends false finally for " +
		"function import instanceof let new null return switch this throw true try typeof using var while yield"
	maxWords = 1000

	wordPattern = `[\pL$_][\pL\pN$_]*`
	// stepPattern is one step of a path into a value: .name, ?.name, [0] or ['name'].
	stepPattern = `\??\.(` + wordPattern + `)|\[(\d+)\]|\['([^'\\]*)'\]|\["([^"\\]*)"\]`
	pathPattern = wordPattern + `(?:` + stepPattern + `)*`
)

var completing = sync.OnceValue(func() (p struct{ word, typed, first, step, member, option, topic *regexp.Regexp }) {
	p.word = regexp.MustCompile(`^` + wordPattern + `$`)
	p.typed = regexp.MustCompile(`[\pL\pN$_]*$`)
	p.first = regexp.MustCompile(`^` + wordPattern)
	p.step = regexp.MustCompile(stepPattern)
	p.member = regexp.MustCompile(`(?:^|[^.\pL\pN$_]|\.\.\.)(` + pathPattern + `)\??\.$`)
	p.option = regexp.MustCompile(`(?P<callee>` + pathPattern + `)\((?P<earlier>(?:[^(){}]|\{[^{}]*\})*)\{(?:[^{}]*,)?\s*$`)
	p.topic = regexp.MustCompile(`\bhelp\(['"]([\w.]*)$`)
	return p
})

// complete finds the words that can end line. It reads the VM, and runs none of the user's code.
func (w *worker) complete(line string) *protocol.Completion {
	typed := completing().typed.FindString(line)
	var candidates []string
	if topic := completing().topic.FindStringSubmatch(line); topic != nil {
		typed = topic[1]
		for _, m := range w.table {
			if !m.Hidden {
				candidates = append(candidates, m.Name)
			}
		}
	} else {
		w.aside(func() { candidates = w.candidates(line[:len(line)-len(typed)], typed) })
	}
	words := slices.DeleteFunc(candidates, func(word string) bool { return !strings.HasPrefix(word, typed) })
	slices.Sort(words)
	words = slices.Compact(words)
	return &protocol.Completion{From: len(line) - len(typed), Words: words[:min(len(words), maxWords)]}
}

func (w *worker) candidates(before, typed string) []string {
	p := completing()
	if match := p.member.FindStringSubmatch(before); match != nil {
		return w.memberNames(w.resolve(match[1]), typed)
	}
	if strings.HasSuffix(before, ".") && !strings.HasSuffix(before, "...") || insideString(before) {
		return nil
	}
	if match := p.option.FindStringSubmatch(before); match != nil {
		if names := w.optionNames(match[p.option.SubexpIndex("callee")], match[p.option.SubexpIndex("earlier")]); names != nil {
			return names
		}
	}
	if typed == "" {
		return nil
	}
	return append(w.realm.GlobalObject().GetOwnPropertyNames(), strings.Fields(keywords)...)
}

// insideString reports whether text ends in a string of single or double quotes.
func insideString(text string) bool {
	var quote byte
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == quote || c == '\n':
			quote = 0
		case quote == 0 && (c == '\'' || c == '"'):
			quote = c
		}
	}
	return quote != 0
}

// resolve follows a path from a global, and gives nil at anything that would run the user's code.
func (w *worker) resolve(path string) sobek.Value {
	name := completing().first.FindString(path)
	p, _ := engine.Own(w.realm.GlobalObject(), name)
	value := w.bindingOf(p).Value
	if value == nil && !p.Enumerable && (name == "_" || name == "params" || slices.Contains(w.host.Globals(), name)) {
		value = w.realm.Get(name) // the getter is ours
	}
	for _, step := range completing().step.FindAllStringSubmatch(path[len(name):], -1) {
		o := w.objectOf(value)
		if o == nil {
			return nil
		}
		value = engine.Lookup(o, strings.Join(step[1:], ""))
		if index, err := strconv.Atoi(step[2]); err == nil && engine.KindOf(o) == engine.Array {
			for i, element := range engine.Elements(o) {
				if i == index {
					value = element.Value
					break
				}
			}
		}
	}
	return value
}

// objectOf returns the object whose properties v has, or nil.
func (w *worker) objectOf(v sobek.Value) *sobek.Object {
	switch engine.KindOf(v) {
	case engine.Undefined, engine.Null:
		return nil
	case engine.Proxy:
		if target := engine.ProxyTarget(v.(*sobek.Object)); target != nil {
			return w.objectOf(target)
		}
		return nil
	}
	return v.ToObject(w.realm.Runtime)
}

func (w *worker) memberNames(v sobek.Value, typed string) (names []string) {
	for o := w.objectOf(v); o != nil; o = engine.Prototype(o) {
		if o == w.realm.ObjectPrototype && typed == "" {
			break // what every object has would bury what this one does
		}
		if w.traps.all[o] {
			continue
		}
		if kind := engine.KindOf(o); kind == engine.Array || kind == engine.Boxed && sobek.IsString(engine.Primitive(o)) {
			names = append(names, "length")
		}
		for p := range engine.Properties(o) {
			if completing().word.MatchString(p.Name) && (typed != "" || p.Name != "constructor") {
				names = append(names, p.Name)
			}
		}
	}
	return names
}

// optionNames lists the properties of the object that a method of the table takes after the earlier arguments.
func (w *worker) optionNames(callee, earlier string) []string {
	if dot := strings.LastIndexByte(callee, '.'); dot >= 0 {
		if m, ok := w.handles.of(w.resolve(callee[:dot])); ok {
			callee = m.Class + m.Group + callee[dot:]
		}
	}
	position := strings.Count(regexp.MustCompile(`\{[^{}]*\}|\[[^\]]*\]|'[^']*'|"[^"]*"`).ReplaceAllString(earlier, ""), ",")
	for _, m := range w.table {
		if m.Name == callee && position < len(m.Params) {
			return fieldNames(m.Params[position].Type)
		}
	}
	return nil
}

func fieldNames(t *protocol.Type) (names []string) {
	for _, field := range t.Fields {
		names = append(names, field.Name)
	}
	for _, form := range t.Forms {
		names = append(names, fieldNames(form)...)
	}
	return names
}
