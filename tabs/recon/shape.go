package recon

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tabrepl/tabrepl/observe"
	"github.com/tabrepl/tabrepl/protocol"
)

const (
	// A shape leaves out what lies deeper than maxDepth, an object's fields past maxFields, and its own text past maxShape.
	maxDepth  = 10
	maxFields = 60
	maxShape  = 1200
	// maxSearched is how many of a field's values are looked for in the page, and maxSamples how many are given.
	maxSearched = 200
	maxSamples  = 3
	maxSample   = 60
)

// Supply is a field of a response whose values the page shows.
type Supply struct {
	Path  string   `json:"path" doc:"such as products[].name"`
	Text  []string `json:"text" doc:"the first few"`
	Count int      `json:"count"`
}

// shape is all the values that have stood in one place of a JSON text.
type shape struct {
	kinds []string
	// seen counts those values, and objects the objects among them.
	seen, objects int
	keys          []string
	fields        map[string]*shape
	items         *shape

	searched map[string]bool
	shown    []string
}

// read takes in an object or an array. Anything else is an error.
func (s *shape) read(text string, page pageText) error {
	decoder := jsontext.NewDecoder(strings.NewReader(strings.TrimPrefix(text, "\uFEFF")), protocol.JSONOptions(), jsontext.AllowDuplicateNames(true))
	if kind := decoder.PeekKind(); kind != '{' && kind != '[' {
		return errors.New("it is no object or array")
	}
	if err := s.add(decoder, page); err != nil {
		return err
	}
	if _, err := decoder.ReadToken(); !errors.Is(err, io.EOF) {
		return errors.New("something follows the value")
	}
	return nil
}

func (s *shape) add(decoder *jsontext.Decoder, page pageText) error {
	if s == nil || decoder.StackDepth() > maxDepth {
		return decoder.SkipValue()
	}
	token, err := decoder.ReadToken()
	if err != nil {
		return err
	}
	s.seen++
	kind := token.Kind()
	switch kind {
	case '{':
		s.objects++
		return s.addMembers(decoder, page, func() *shape {
			key, _ := decoder.ReadToken() // a fault shows in the value
			if key.Kind() != '"' {
				return nil
			}
			return s.field(key.String())
		})
	case '[':
		if s.items == nil {
			s.items = &shape{}
		}
		return s.addMembers(decoder, page, func() *shape { return s.items })
	case '"':
		s.is("string")
	case '0':
		s.is("number")
	case 'n':
		s.is("null")
	default:
		s.is("boolean")
	}
	if kind == '"' || kind == '0' {
		s.search(token.String(), page)
	}
	return nil
}

func (s *shape) addMembers(decoder *jsontext.Decoder, page pageText, next func() *shape) error {
	for kind := decoder.PeekKind(); kind != '}' && kind != ']'; kind = decoder.PeekKind() {
		if err := next().add(decoder, page); err != nil {
			return err
		}
	}
	_, err := decoder.ReadToken()
	return err
}

func (s *shape) is(kind string) {
	if !slices.Contains(s.kinds, kind) {
		s.kinds = append(s.kinds, kind)
	}
}

const anyID = "[id]"

// field gives the shape of a property, or nil past the limit. Ids as keys share one.
func (s *shape) field(key string) *shape {
	if looksLikeID(key) {
		key = anyID
	} else if strings.ContainsFunc(key, func(r rune) bool { return !isWordRune(r) && r != '_' && r != '$' }) || key == "" || len(key) > maxSample {
		key = observe.Quote(fmt.Sprintf("%.*s", maxSample, key))
	}
	if s.fields[key] == nil && len(s.keys) < maxFields {
		if s.fields == nil {
			s.fields = map[string]*shape{}
		}
		s.keys, s.fields[key] = append(s.keys, key), &shape{}
	}
	return s.fields[key]
}

func (s *shape) search(value string, page pageText) {
	if len(s.searched) == maxSearched || s.searched[value] {
		return
	}
	if s.searched == nil {
		s.searched = map[string]bool{}
	}
	if s.searched[value] = true; page.shows(value) {
		s.shown = append(s.shown, value)
	}
}

func (s *shape) String() string {
	text := s.text()
	if start := fmt.Sprintf("%.*s", maxShape, text); start != text {
		return start + "…"
	}
	return text
}

func (s *shape) text() string {
	forms := slices.Clone(s.kinds)
	if s.objects > 0 {
		var fields []string
		for _, key := range s.keys {
			field := s.fields[key]
			if field.seen < s.objects && field.seen > 0 && key != anyID {
				key += "?"
			}
			fields = append(fields, key+": "+field.text())
		}
		if len(fields) == maxFields {
			fields = append(fields, "…")
		}
		forms = append(forms, "{"+strings.Join(fields, ", ")+"}")
	}
	if s.items != nil {
		item := s.items.text()
		if len(s.items.kinds)+min(s.items.objects, 1) > 1 || s.items.items != nil && len(s.items.kinds)+s.items.objects > 0 {
			item = "(" + item + ")"
		}
		forms = append(forms, item+"[]")
	}
	if len(forms) == 0 {
		return "unknown"
	}
	return strings.Join(forms, " | ")
}

func (s *shape) supplies(path string, found []Supply) []Supply {
	if len(s.shown) > 0 {
		supply := Supply{Path: strings.TrimPrefix(path, "."), Count: len(s.shown)}
		for _, text := range s.shown[:min(len(s.shown), maxSamples)] {
			supply.Text = append(supply.Text, fmt.Sprintf("%.*s", maxSample, text))
		}
		found = append(found, supply)
	}
	for _, key := range s.keys {
		found = s.fields[key].supplies(strings.Replace(path+"."+key, "."+anyID, anyID, 1), found)
	}
	if s.items != nil {
		found = s.items.supplies(path+"[]", found)
	}
	return found
}

// pageText is a page's words, and its runs of two, so that a search costs only the length of the value.
type pageText map[string]bool

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// words splits text as a reader does, and writes each number in one way: 1,200.50 is 1200.5.
func words(text string) (list []string) {
	for _, word := range strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !isWordRune(r) && r != '.' && r != ',' }) {
		word = strings.Trim(word, ".,")
		if number, err := strconv.ParseFloat(strings.ReplaceAll(word, ",", ""), 64); err == nil && len(word) < 16 {
			word = strconv.FormatFloat(number, 'f', -1, 64)
		}
		if word != "" {
			list = append(list, word)
		}
	}
	return list
}

func newPageText(text string) pageText {
	page, previous := pageText{}, ""
	for _, word := range words(text) {
		page[word], page[previous+" "+word], previous = true, true, word
	}
	return page
}

// shows reports whether the page has a value's words in a row. One character would match by chance.
func (p pageText) shows(value string) bool {
	list := words(value)
	for i, word := range list {
		if !p[word] || i > 0 && !p[list[i-1]+" "+word] {
			return false
		}
	}
	return len(list) > 1 || len(list) == 1 && len(list[0]) > 1
}
