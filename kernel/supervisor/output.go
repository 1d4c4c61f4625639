package supervisor

import (
	"bufio"
	"fmt"
	"os"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/tabrepl/tabrepl/kernel/api"
	"github.com/tabrepl/tabrepl/protocol"
)

// maxSpill keeps a cell that logs without end from filling the disk.
const maxSpill = 256 << 20

// output holds a cell's text to its sender's limit. Three quarters of the limit stream at once.
// The rest is held back: if the cell stays within the limit it follows at the end, and otherwise
// everything goes to a file, and the last quarter is the tail.
type output struct {
	limit   int
	session *api.Session
	send    func(protocol.Event)

	mu     sync.Mutex
	closed bool
	// total and notices count characters.
	total, notices int
	head           strings.Builder
	held           []protocol.Event

	file    *os.File
	spill   *bufio.Writer
	spilled int
	failure error
	tail    []byte
}

func (o *output) tailSize() int { return o.limit / 4 }

func (o *output) write(event protocol.Event) {
	o.mu.Lock()
	defer o.mu.Unlock()
	length := utf8.RuneCountInString(event.Text)
	// Notices are not cut with the cell's own text, unless a timer floods them.
	if event.Kind == protocol.EventNotice || event.Kind == protocol.EventPage {
		if o.notices += length; o.notices <= max(o.limit, 2*backlogSize) {
			length = 0
		}
	}
	switch {
	case o.closed:
	case o.limit == 0 || length == 0:
		o.send(event)
	default:
		o.writeCounted(event, length)
	}
}

func (o *output) writeCounted(event protocol.Event, length int) {
	room := o.limit - o.tailSize() - o.total
	o.total += length
	if length <= room {
		o.head.WriteString(event.Text)
		o.send(event)
		return
	}
	if o.total <= o.limit {
		o.held = append(o.held, event)
		return
	}
	if o.spill == nil && o.failure == nil {
		o.overflow(append(o.held, event))
		return
	}
	o.keep(event.Text)
}

// overflow fills the head from the events that were held back, and starts the file.
func (o *output) overflow(events []protocol.Event) {
	if o.file, o.failure = o.session.Scratch("output-*.txt"); o.failure == nil {
		o.spill = bufio.NewWriter(o.file)
	}
	o.held = nil
	o.keep(o.head.String())
	for _, event := range events {
		o.keep(event.Text)
	}
	room := o.limit - o.tailSize() - utf8.RuneCountInString(o.head.String())
	if start := protocol.Head(events[0].Text, room); start != "" {
		o.send(protocol.Event{Kind: events[0].Kind, Data: events[0].Data, Text: strings.TrimSuffix(start, "\n") + "\n"})
	}
}

func (o *output) keep(text string) {
	if o.spill != nil && o.spilled < maxSpill {
		written, _ := o.spill.WriteString(text[:min(len(text), maxSpill-o.spilled)]) // Flush reports
		o.spilled += written
	}
	size := o.tailSize() * utf8.UTFMax
	o.tail = append(o.tail, text[max(0, len(text)-size):]...)
	if len(o.tail) > 2*size {
		o.tail = append(o.tail[:0], o.tail[len(o.tail)-size:]...)
	}
}

// close returns what is still to be sent: the events held back, or the tail.
func (o *output) close() []protocol.Event {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.closed = true
	held, tail := o.held, []rune(string(o.tail))
	o.head, o.held, o.tail = strings.Builder{}, nil, nil // the cell is remembered for its timers
	if o.limit == 0 || o.total <= o.limit {
		return held
	}
	if o.spill != nil {
		o.failure = o.spill.Flush()
		_ = o.file.Close()
	}
	var where string
	switch {
	case o.failure != nil:
		where = fmt.Sprintf("it could not be saved: %v", o.failure)
	case o.spilled >= maxSpill:
		where = fmt.Sprintf("its first %d MiB are in %s", maxSpill>>20, o.file.Name())
	default:
		where = "all of it is in " + o.file.Name()
	}
	tail = tail[max(0, len(tail)-o.tailSize()):]
	return []protocol.Event{
		{Kind: protocol.EventStdout, Text: fmt.Sprintf("[… %d characters left out; %s …]\n%s", o.total-o.limit, where, string(tail))},
		notice("the output of %d characters was cut to %d (--max-output); %s", o.total, o.limit, where),
	}
}

// shorten holds an error's message to the limit too.
func (o *output) shorten(message string) string {
	if o.limit == 0 {
		return message
	}
	return protocol.Clip(message, max(o.limit, backlogSize))
}
