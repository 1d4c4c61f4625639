// Package mask replaces the values of secrets with their names.
//
// Pages echo a value in whatever encoding suits the place, and encoders differ in which characters
// they escape. So a value is matched a character at a time, each in any of its spellings
// (spelling.go), instead of against a list of whole encodings.
package mask

import (
	"bytes"
	"encoding/base64"
	"io"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/charmap"

	"github.com/tabrepl/tabrepl/protocol"
)

// Set is the secrets to mask. Its zero value is empty, and it is safe for concurrent use.
type Set struct {
	mu      sync.RWMutex
	secrets []secret
	// starts marks the bytes at which a secret or its marker can begin.
	starts [256]bool
}

type secret struct {
	value, marker string
	// fits, if set, says whether a match between these two texts counts.
	fits func(before, after string) bool
}

// Add masks value as "[secret NAME]" from now on. An earlier value of that name stays masked.
func (s *Set) Add(name, value string) {
	s.add(secret{value: value, marker: markerOf(name)})
	// A server that reads a header as Latin-1 echoes each byte as a character.
	misread, _ := charmap.ISO8859_1.NewDecoder().String(value) // it has every byte
	s.add(secret{value: misread, marker: markerOf(name)})
}

func markerOf(name string) string { return "[secret " + name + "]" }

func (s *Set) add(added secret) {
	value := strings.Join(strings.Fields(added.value), " ") // fields and observations tidy white space
	added.value = value
	s.mu.Lock()
	defer s.mu.Unlock()
	if value == "" || slices.ContainsFunc(s.secrets, func(known secret) bool { return known.value == value }) {
		return
	}
	s.secrets = append(s.secrets, added)
	for _, b := range []byte(value[:1] + "[" + escapeStarts) {
		s.starts[b] = true
	}
}

// Empty reports whether there is nothing to mask.
func (s *Set) Empty() bool {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return len(s.secrets) == 0
}

// Text masks text. Masking it again changes nothing.
func (s *Set) Text(text string) string {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if len(s.secrets) == 0 {
		return text
	}
	var out strings.Builder
	copied := 0 // may run ahead of i, as secrets can overlap
	for i := 0; i < len(text); i++ {
		if !s.starts[text[i]] {
			continue
		}
		if length, marker := s.longest(text[:i], text[i:]); length > 0 && i+length > copied {
			if i >= copied {
				out.WriteString(text[copied:i])
				out.WriteString(marker)
			}
			copied = i + length
		}
	}
	if copied == 0 {
		return text
	}
	return out.String() + text[copied:]
}

// longest finds the longest secret that text starts with. A marker counts as its own secret.
func (s *Set) longest(before, text string) (length int, marker string) {
	for _, secret := range s.secrets {
		n := spelledLength(text, secret.value)
		if strings.HasPrefix(text, secret.marker) {
			n = max(n, len(secret.marker))
		}
		if n > length && (secret.fits == nil || secret.fits(before, text[n:])) {
			length, marker = n, secret.marker
		}
	}
	return length, marker
}

// Bytes masks data that is text, and leaves any other as it is.
func (s *Set) Bytes(data []byte) []byte {
	if s.Empty() || !utf8.Valid(data) {
		return data
	}
	return []byte(s.Text(string(data)))
}

// JSON masks the strings, names and numbers in JSON or wire JSON, and keeps it valid.
func (s *Set) JSON(data []byte) []byte {
	if s.Empty() {
		return data
	}
	var out []byte
	copied := 0
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data), protocol.JSONOptions(), jsontext.AllowDuplicateNames(true))
	for {
		raw, masked, err := s.next(decoder, data)
		if err != nil {
			break
		}
		if masked != nil {
			end := int(decoder.InputOffset())
			out, copied = append(append(out, data[copied:end-len(raw)]...), masked...), end
		}
	}
	if copied == 0 {
		return data
	}
	return append(out, data[copied:]...)
}

// next reads on. masked is nil unless raw, which was just read, must be replaced by it.
func (s *Set) next(decoder *jsontext.Decoder, data []byte) (raw jsontext.Value, masked []byte, err error) {
	kind := decoder.PeekKind()
	isTagged := kind == '{' && bytes.HasPrefix(bytes.TrimLeft(data[decoder.InputOffset():], ",: "), []byte(protocol.TagPrefix))
	if kind != '"' && kind != '0' && !isTagged {
		_, err = decoder.ReadToken()
		return nil, nil, err
	}
	if raw, err = decoder.ReadValue(); err != nil {
		return nil, nil, err
	}
	if isTagged {
		return raw, s.tagged(raw), nil
	}
	text := string(raw)
	if kind == '"' {
		unquoted, _ := jsontext.AppendUnquote(nil, raw) // a lone surrogate becomes U+FFFD
		text = string(unquoted)
	}
	// A number that merely has a secret's digits in it, such as a time, is no echo.
	if hidden := s.Text(text); hidden != text && (kind == '"' || hidden[0] == '[' && hidden[len(hidden)-1] == ']') {
		masked, _ = jsontext.AppendQuote(nil, hidden)
	}
	return raw, masked, nil
}

// tagged masks what a tagged value holds, and not the words that say what it is.
func (s *Set) tagged(raw jsontext.Value) []byte {
	var value protocol.Tagged
	if json.Unmarshal(raw, &value, protocol.JSONOptions(), jsontext.AllowDuplicateNames(true)) != nil {
		return []byte("null") // a page's imitation, which could hold anything
	}
	switch value.Tag {
	case protocol.TagBytes:
		if data, err := base64.StdEncoding.DecodeString(strings.Trim(string(value.Value), `"`)); err == nil {
			value.Value = jsontext.Value(`"` + base64.StdEncoding.EncodeToString(s.Bytes(data)) + `"`)
		}
	case protocol.TagDate, protocol.TagNumber:
	default:
		value.Value, value.Source = s.JSON(value.Value), s.Text(value.Source)
	}
	masked, _ := json.Marshal(value, protocol.JSONOptions(), jsontext.AllowDuplicateNames(true))
	return masked
}

// Error returns a masked copy. It keeps nil.
func (s *Set) Error(err *protocol.Error) *protocol.Error {
	if err == nil {
		return nil
	}
	masked := *err
	masked.Name, masked.Message, masked.Hint, masked.Stack = s.Text(err.Name), s.Text(err.Message), s.Text(err.Hint), s.Text(err.Stack)
	masked.Details = s.JSON(err.Details)
	return &masked
}

// Reply masks what goes to the worker.
func (s *Set) Reply(reply protocol.Reply) *protocol.Reply {
	reply.Value, reply.Printed, reply.Error = s.JSON(reply.Value), s.Text(reply.Printed), s.Error(reply.Error)
	return &reply
}

// Event masks what goes to a front end.
func (s *Set) Event(event protocol.Event) protocol.Event {
	event.Text, event.Data = s.Text(event.Text), s.JSON(event.Data)
	return event
}

// Tabs masks the addresses and titles of tabs, in place.
func (s *Set) Tabs(tabs []protocol.TabInfo) []protocol.TabInfo {
	for i := range tabs {
		tabs[i].URL, tabs[i].Title = s.Text(tabs[i].URL), s.Text(tabs[i].Title)
	}
	return tabs
}

// Writer masks each write to out by itself, so write whole lines or records.
func (s *Set) Writer(out io.Writer) io.Writer { return writer{s, out} }

type writer struct {
	set *Set
	out io.Writer
}

func (w writer) Write(data []byte) (int, error) {
	if _, err := io.WriteString(w.out, w.set.Text(string(data))); err != nil {
		return 0, err
	}
	return len(data), nil
}
