package inspect

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/grafana/sobek"

	"github.com/tabrepl/tabrepl/kernel/worker/engine"
	"github.com/tabrepl/tabrepl/protocol"
)

// A shape is how an object prints, apart from its properties.
type shape struct {
	base     string // stands for the object alone when it has no properties: a date, a function
	prefix   string // names the class before the bracket
	list     bool   // square brackets, and entries that may be set in columns
	numbers  bool   // the columns align right
	contents func(level int) []string
}

func (p *printer) object(o *sobek.Object, level int) string {
	kind := engine.KindOf(o)
	properties := p.shown(o, kind)
	s := p.shapeOf(o, kind)
	opening, closing := s.prefix+"{", "}"
	if s.list {
		opening, closing = s.prefix+"[", "]"
	}
	switch {
	case len(properties) == 0 && s.base != "":
		return s.base
	case len(properties) == 0 && s.contents == nil:
		return opening + closing
	case level > p.Depth || p.spent > budget:
		name := strings.TrimSpace(classPrefix(o, kind, "", true))
		if !strings.HasPrefix(name, "[") {
			name = "[" + name + "]"
		}
		return p.paint(special, name)
	}
	p.path, p.deepest = append(p.path, o), level
	var entries []string
	if s.contents != nil {
		entries = s.contents(level + 1)
	}
	items := len(entries)
	for _, property := range properties {
		entries = append(entries, p.key(property)+": "+p.member(property, level+1))
	}
	p.path = p.path[:len(p.path)-1]
	if p.Sorted && s.list {
		slices.Sort(entries[items:])
	} else if p.Sorted {
		slices.Sort(entries)
	}
	if i := slices.Index(p.circular, o); i >= 0 {
		s.base = strings.TrimSuffix(p.paint(special, fmt.Sprintf("<ref *%d>", i+1))+" "+s.base, " ")
	}
	p.spent += len(entries) * (p.indent + 8)
	return p.layOut(entries, s, opening, closing, level)
}

// shown lists the properties to print.
func (p *printer) shown(o *sobek.Object, kind engine.Kind) (shown []engine.Property) {
	for property := range engine.Properties(o) {
		visible := property.Enumerable || p.ShowHidden
		switch {
		case kind != engine.Error:
		case property.Name == "cause", property.Name == "errors":
			visible = true
		case property.Name == "name", property.Name == "message", property.Name == "stack":
			visible = p.ShowHidden // they are in the heading
		}
		if visible {
			shown = append(shown, property)
		}
	}
	if kind == engine.Error {
		slices.SortStableFunc(shown, func(a, b engine.Property) int { return rank(b.Enumerable) - rank(a.Enumerable) })
	}
	return shown
}

func rank(b bool) int {
	if b {
		return 1
	}
	return 0
}

func (p *printer) member(property engine.Property, level int) string {
	switch {
	case property.Value != nil:
		return p.nested(property.Value, level)
	case property.Getter != nil && property.Setter != nil:
		return p.paint(special, "[Getter/Setter]")
	case property.Getter != nil:
		return p.paint(special, "[Getter]")
	case property.Setter != nil:
		return p.paint(special, "[Setter]")
	}
	return p.primitive(nil)
}

func (p *printer) nested(v sobek.Value, level int) string {
	p.indent += 2
	defer func() { p.indent -= 2 }()
	return p.value(v, level)
}

// classPrefix names o's class and ends in a space. Unless always is set it is empty for a literal.
func classPrefix(o *sobek.Object, kind engine.Kind, size string, always bool) string {
	class, natural := engine.ConstructorName(o), "Object"
	if kind == engine.Array {
		natural = "Array"
	}
	tag := ""
	if v := engine.LookupSymbol(o, sobek.SymToStringTag); engine.KindOf(v) == engine.String && v.String() != class {
		tag = "[" + v.String() + "] "
	}
	switch {
	case kind == engine.Foreign && tag == "[Module] ":
		return "[Module: null prototype] "
	case class == "":
		return "[" + natural + size + ": null prototype] " + tag
	case class == natural && tag == "" && !always:
		return ""
	}
	return class + size + " " + tag
}

func (p *printer) shapeOf(o *sobek.Object, kind engine.Kind) shape {
	switch kind {
	case engine.Array, engine.TypedArray, engine.Map, engine.Set:
		return p.collectionShape(o, kind)
	case engine.Arguments:
		return shape{prefix: "[Arguments] "}
	case engine.Function, engine.Class, engine.Native:
		return shape{base: p.paint(special, functionText(o, kind))}
	case engine.Error:
		return shape{base: p.indented(errorText(o))}
	case engine.Date:
		return shape{base: p.paint(dateStyle, subclass(o, "Date")+dateText(engine.Time(o)))}
	case engine.RegExp:
		source, flags := engine.RegExpOf(o)
		return shape{base: p.paint(pattern, subclass(o, "RegExp")+regExpText(source.String())+flags)}
	case engine.Boxed:
		plain := printer{Inspector: p.Inspector, Options: Defaults()}
		return shape{base: p.paint(numeric, "["+engine.ConstructorName(o)+": "+plain.primitive(engine.Primitive(o))+"]")}
	}
	return shape{prefix: classPrefix(o, kind, "", false), contents: p.internals(o, kind)}
}

// internals returns what prints the hidden state of o, if it has any to show.
func (p *printer) internals(o *sobek.Object, kind engine.Kind) func(level int) []string {
	switch kind {
	case engine.Weak:
		return func(int) []string { return []string{p.paint(special, "<items unknown>")} }
	case engine.Promise:
		return func(level int) []string {
			switch promise := o.Export().(*sobek.Promise); promise.State() {
			case sobek.PromiseStateFulfilled:
				return []string{p.nested(promise.Result(), level)}
			case sobek.PromiseStateRejected:
				return []string{p.paint(special, "<rejected>") + " " + p.nested(promise.Result(), level)}
			}
			return []string{p.paint(special, "<pending>")}
		}
	case engine.ArrayBuffer:
		return func(int) []string {
			data := engine.Bytes(o)
			shown := min(len(data), max(p.MaxArrayLength, 0))
			hex := fmt.Sprintf("% x", data[:shown])
			if shown < len(data) {
				hex += " ... " + protocol.Counted(len(data)-shown, "more byte")
			}
			return []string{p.paint(special, "[Uint8Contents]") + ": <" + hex + ">", "byteLength: " + p.paint(numeric, strconv.Itoa(len(data)))}
		}
	case engine.DataView:
		return func(level int) []string {
			view := engine.ViewOf(o)
			return []string{
				"byteLength: " + p.paint(numeric, strconv.Itoa(view.Size)),
				"byteOffset: " + p.paint(numeric, strconv.Itoa(view.Offset)),
				"buffer: " + p.nested(view.Buffer, level),
			}
		}
	}
	return nil
}

func (p *printer) collectionShape(o *sobek.Object, kind engine.Kind) shape {
	length := engine.Length(o)
	s := shape{prefix: classPrefix(o, kind, "("+strconv.Itoa(length)+")", false), list: kind == engine.Array || kind == engine.TypedArray}
	if length == 0 {
		return s
	}
	limit := max(p.MaxArrayLength, 0)
	s.numbers = kind == engine.TypedArray || kind == engine.Array && allNumbers(o, limit+1)
	s.contents = func(level int) []string {
		var entries []string
		covered := 0
		switch kind {
		case engine.Array:
			entries, covered = p.elements(o, level, limit)
		case engine.TypedArray:
			for ; covered < min(length, limit); covered++ {
				entries = append(entries, p.primitive(o.GetIdx(int64(covered))))
			}
		default:
			for key, value := range engine.Entries(o) {
				if covered >= limit {
					break
				}
				entry := p.nested(key, level)
				if kind == engine.Map {
					entry += " => " + p.nested(value, level)
				}
				entries, covered = append(entries, entry), covered+1
			}
		}
		if covered < length {
			entries = append(entries, morePrefix+protocol.Counted(length-covered, "more item"))
		}
		return entries
	}
	return s
}

const morePrefix = "... "

func allNumbers(array *sobek.Object, limit int) bool {
	next := 0
	for i, element := range engine.Elements(array) {
		if next >= limit {
			return true
		}
		if kind := engine.KindOf(element.Value); i != next || kind != engine.Number && kind != engine.BigInt {
			return false
		}
		next++
	}
	return next == engine.Length(array)
}

// elements prints up to limit entries of an array, a run of holes as one, and says how many indexes they cover.
func (p *printer) elements(array *sobek.Object, level, limit int) (entries []string, covered int) {
	holesUpTo := func(i int) {
		if i > covered && len(entries) < limit {
			entries, covered = append(entries, p.paint(faint, "<"+protocol.Counted(i-covered, "empty item")+">")), i
		}
	}
	for i, element := range engine.Elements(array) {
		if holesUpTo(i); len(entries) >= limit {
			break
		}
		entries, covered = append(entries, p.member(element, level)), i+1
	}
	holesUpTo(engine.Length(array))
	return entries, covered
}

func subclass(o *sobek.Object, natural string) string {
	if class := engine.ConstructorName(o); class != natural && class != "" {
		return class + " "
	}
	return ""
}

func functionText(o *sobek.Object, kind engine.Kind) string {
	name := engine.LookupText(o, "name")
	if kind == engine.Class {
		if name == "" {
			name = "(anonymous)"
		}
		if parent := engine.Prototype(o); parent != nil && engine.LookupText(parent, "name") != "" {
			name += " extends " + engine.LookupText(parent, "name")
		}
		return "[class " + name + "]"
	}
	class := engine.ConstructorName(o)
	if class == "Function" && kind == engine.Function && isAsyncGenerator(engine.Source(o)) {
		class = "AsyncGeneratorFunction"
	}
	if name == "" {
		return "[" + class + " (anonymous)]"
	}
	return "[" + class + ": " + name + "]"
}

// isAsyncGenerator goes by the text, since the compiler turns these into plain functions.
func isAsyncGenerator(source string) bool {
	head, _, _ := strings.Cut(source, "(")
	return strings.HasPrefix(head, "async") && strings.Contains(head, "*")
}

func dateText(ms float64) string {
	if math.IsNaN(ms) {
		return "Invalid Date"
	}
	t := time.UnixMilli(int64(ms)).UTC()
	year := fmt.Sprintf("%04d", t.Year())
	if t.Year() < 0 || t.Year() > 9999 {
		year = fmt.Sprintf("%+07d", t.Year())
	}
	return year + t.Format("-01-02T15:04:05.000Z")
}

// regExpText escapes what a literal cannot hold.
func regExpText(source string) string {
	if source == "" {
		return "/(?:)/"
	}
	var out strings.Builder
	escaped, inClass := false, false
	for _, r := range source {
		switch {
		case r == '\n':
			out.WriteString(`\n`)
		case r == '/' && !escaped && !inClass:
			out.WriteString(`\/`)
		default:
			out.WriteRune(r)
		}
		inClass = inClass && (escaped || r != ']') || !escaped && r == '['
		escaped = !escaped && r == '\\'
	}
	return "/" + out.String() + "/"
}
