package tabs

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/protocol/schema"
)

// The bits of CDP's modifiers.
const (
	modAlt = 1 << iota
	modControl
	modMeta
	modShift
)

// key is a key of the US layout, or a character that is on none.
type key struct {
	name     string // KeyboardEvent.key
	code     string
	keyCode  int64
	text     string
	shifted  string // the text with Shift
	isShift  bool   // this is that text, so Shift counts as held
	modifier int64
	location int64
}

type layout struct {
	keys  map[string]key // characters as they are, and names in lower case
	names []string
}

var usLayout = sync.OnceValue(func() layout {
	l := layout{keys: map[string]key{}}
	named := func(k key, names ...string) {
		for _, name := range names {
			l.keys[strings.ToLower(name)] = k
		}
		l.names = append(l.names, names[0])
	}
	character := func(code string, keyCode int, plain, shifted byte) {
		k := key{name: string(plain), code: code, keyCode: int64(keyCode), text: string(plain), shifted: string(shifted)}
		l.keys[k.text], l.keys[strings.ToLower(code)] = k, k
		k.name, k.text, k.isShift = k.shifted, k.shifted, true
		l.keys[k.text] = k
	}
	for c := byte('A'); c <= 'Z'; c++ {
		character("Key"+string(c), int(c), c+'a'-'A', c)
	}
	for i := range byte(10) {
		digit := string('0' + i)
		character("Digit"+digit, '0'+int(i), '0'+i, ")!@#$%^&*("[i])
		l.keys["numpad"+digit] = key{name: digit, code: "Numpad" + digit, keyCode: 96 + int64(i), text: digit, location: 3}
	}
	keyCodes := []int{186, 187, 188, 189, 190, 191, 192, 219, 220, 221, 222}
	for i, code := range strings.Fields("Semicolon Equal Comma Minus Period Slash Backquote BracketLeft Backslash BracketRight Quote") {
		character(code, keyCodes[i], ";=,-./`[\\]'"[i], `:+<_>?~{|}"`[i])
	}
	l.keys["plus"] = l.keys["+"]
	for i := range int64(24) {
		name := fmt.Sprint("F", i+1)
		l.keys[strings.ToLower(name)] = key{name: name, code: name, keyCode: 112 + i}
	}
	named(key{name: "Enter", code: "Enter", keyCode: 13, text: "\r"}, "Enter", "Return", "\n", "\r")
	named(key{name: "Enter", code: "NumpadEnter", keyCode: 13, text: "\r", location: 3}, "NumpadEnter")
	named(key{name: " ", code: "Space", keyCode: 32, text: " "}, "Space", " ")
	for _, each := range []struct {
		keyCode int64
		names   string
	}{
		{8, "Backspace"}, {9, "Tab"}, {19, "Pause"}, {20, "CapsLock"}, {27, "Escape Esc"}, {33, "PageUp PgUp"}, {34, "PageDown PgDn"},
		{35, "End"}, {36, "Home"}, {37, "ArrowLeft Left"}, {38, "ArrowUp Up"}, {39, "ArrowRight Right"}, {40, "ArrowDown Down"},
		{44, "PrintScreen"}, {45, "Insert"}, {46, "Delete Del"}, {93, "ContextMenu"}, {144, "NumLock"}, {145, "ScrollLock"},
	} {
		names := strings.Fields(each.names)
		named(key{name: names[0], code: names[0], keyCode: each.keyCode}, names...)
	}
	l.keys["\t"] = l.keys["tab"]
	for _, each := range []struct {
		keyCode, bit int64
		names        string
	}{{16, modShift, "Shift"}, {17, modControl, "Control Ctrl"}, {18, modAlt, "Alt Option"}, {91, modMeta, "Meta Cmd Command"}} {
		names := strings.Fields(each.names)
		k := key{name: names[0], code: names[0] + "Left", keyCode: each.keyCode, modifier: each.bit, location: 1}
		named(k, append(names, k.code)...)
		k.code, k.location = k.name+"Right", 2
		l.keys[strings.ToLower(k.code)] = k
	}
	if runtime.GOOS == "darwin" {
		named(l.keys["meta"], "ControlOrMeta", "Mod")
	} else {
		named(l.keys["control"], "ControlOrMeta", "Mod")
	}
	return l
})

// parseKey reads a key's name, in any case, or one character.
func parseKey(name string) (key, error) {
	l := usLayout()
	if utf8.RuneCountInString(name) == 1 {
		if k, ok := l.keys[name]; ok {
			return k, nil
		}
		return key{name: name, text: name}, nil
	}
	if k, ok := l.keys[strings.ToLower(name)]; ok {
		return k, nil
	}
	hint := "name a key such as Enter, Tab, Escape, ArrowDown or Control+a; for text use type or fill"
	parts := strings.FieldsFunc(name, func(r rune) bool { return r == '-' || r == ' ' || r == '_' })
	if len(parts) > 1 && l.keys[strings.ToLower(parts[0])].modifier != 0 {
		hint = fmt.Sprintf("did you mean %q?", strings.Join(parts, "+"))
	} else if nearest := protocol.Nearest(name, l.names); nearest != "" {
		hint = fmt.Sprintf("did you mean %q?", nearest)
	}
	return key{}, invalid(hint, "there is no key %s", quote(name))
}

// parseChord reads keys that are held together, such as "Control+Shift+z" or "Control++".
func parseChord(chord string) ([]key, error) {
	var keys []key
	for rest, more := chord, true; more; {
		name := rest
		// A plus at the start is the key itself.
		at := strings.IndexByte(rest[min(1, len(rest)):], '+')
		if more = at >= 0; more {
			name, rest = rest[:at+1], rest[at+2:]
		}
		if len(name) > 1 && strings.TrimSpace(name) != "" {
			name = strings.TrimSpace(name)
		}
		k, err := parseKey(name)
		if err != nil {
			return nil, err
		}
		keys = append(keys, k)
	}
	return keys, nil
}

func parseModifiers(names *schema.List[string]) (keys []key, err error) {
	if names == nil {
		return nil, nil
	}
	for _, name := range *names {
		k, err := parseKey(name)
		if err != nil || k.modifier == 0 {
			return nil, invalid(protocol.Suggest(name, []string{"Alt", "Control", "Meta", "Shift", "ControlOrMeta"}), "%s is not a modifier", quote(name))
		}
		if !slices.Contains(keys, k) {
			keys = append(keys, k)
		}
	}
	return keys, nil
}

// editingCommands returns what a shortcut does on macOS, where the system and not Chrome maps them.
func editingCommands(k key, modifiers int64) []string {
	if modifiers&^modShift != modMeta {
		return nil
	}
	command := map[string]string{"KeyA": "selectAll", "KeyC": "copy", "KeyV": "paste", "KeyX": "cut", "KeyZ": "undo"}[k.code]
	if command == "undo" && modifiers&modShift != 0 {
		command = "redo"
	}
	if command == "" {
		return nil
	}
	return []string{command}
}
