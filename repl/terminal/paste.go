package terminal

import (
	"bufio"
	"bytes"
	"io"
	"strings"
	"sync"

	"github.com/tabrepl/tabrepl/repl/display"
)

// A terminal in bracketed-paste mode puts these around what was pasted.
const (
	pasteStart = "\x1b[200~"
	pasteEnd   = "\x1b[201~"
)

// pasteFilter stands between the keyboard and liner, which knows nothing of pastes: it would take
// a pasted tab for the Tab key, and have us run half of a block. The filter types a harmless
// likeness of each pasted line, and notes at every Enter how to get the real one back.
type pasteFilter struct {
	active bool

	mu      sync.Mutex
	entered []enteredLine
	current enteredLine
}

type enteredLine struct {
	// swaps holds pairs: a likeness, then the pasted text.
	swaps []string
	more  bool
}

// bracket asks the terminal to mark pastes, until the returned function is called.
func (p *pasteFilter) bracket(screen io.Writer) func() {
	if !p.active {
		return func() {}
	}
	_, _ = io.WriteString(screen, "\x1b[?2004h")
	return func() { _, _ = io.WriteString(screen, "\x1b[?2004l") }
}

// restore takes the line that liner returned for the oldest Enter.
func (p *pasteFilter) restore(line string) (restored string, more bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.entered) == 0 {
		return line, false
	}
	entered := p.entered[0]
	p.entered = p.entered[1:]
	for i := 0; i < len(entered.swaps); i += 2 {
		line = strings.Replace(line, entered.swaps[i], entered.swaps[i+1], 1)
	}
	return line, entered.more
}

// relay passes keys to liner until the keyboard closes.
func (p *pasteFilter) relay(keyboard io.Reader, editor io.WriteCloser) {
	defer editor.Close()
	in, out := bufio.NewReaderSize(keyboard, 64<<10), bufio.NewWriter(editor)
	for {
		key, err := in.ReadByte()
		if err != nil {
			return
		}
		// Only what has arrived already, or a lone Escape would wait for the next key.
		ahead, _ := in.Peek(in.Buffered())
		switch {
		case key == pasteStart[0] && bytes.HasPrefix(ahead, []byte(pasteStart[1:])):
			_, _ = in.Discard(len(pasteStart) - 1)
			p.paste(readPaste(in), out)
		case key == '\t' && bytes.ContainsAny(ahead, "\r\n") && !bytes.ContainsAny(ahead[:1], "\r\n"):
			// No one types this fast: it is a paste from a terminal that does not mark them.
			_, _ = out.WriteString(tabMark)
		case key == '\r' || key == '\n':
			if key == '\r' && bytes.HasPrefix(ahead, []byte("\n")) {
				_, _ = in.Discard(1)
			}
			p.enter(false, out)
		default:
			_ = out.WriteByte(key)
		}
		if in.Buffered() == 0 && out.Flush() != nil {
			return
		}
	}
}

func readPaste(in *bufio.Reader) string {
	var text []byte
	for !bytes.HasSuffix(text, []byte(pasteEnd)) {
		piece, err := in.ReadBytes(pasteEnd[len(pasteEnd)-1])
		if text = append(text, piece...); err != nil {
			break
		}
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimSuffix(string(text), pasteEnd))
}

// paste types a block. It runs as one cell when its last line is entered, by the paste or by hand.
func (p *pasteFilter) paste(text string, out *bufio.Writer) {
	for line := range strings.Lines(text) {
		text = text[len(line):]
		content, ended := strings.CutSuffix(line, "\n")
		likeness := strings.NewReplacer("\t", "    ", lineBreak, "?", tabMark, "?").Replace(display.Plain(content))
		if likeness != content {
			p.current.swaps = append(p.current.swaps, likeness, content)
		}
		_, _ = out.WriteString(likeness)
		if ended {
			p.enter(text != "", out)
		}
	}
}

func (p *pasteFilter) enter(more bool, out *bufio.Writer) {
	p.mu.Lock()
	p.current.more = more
	p.entered, p.current = append(p.entered, p.current), enteredLine{}
	p.mu.Unlock()
	_ = out.WriteByte('\r') // Flush reports
}
