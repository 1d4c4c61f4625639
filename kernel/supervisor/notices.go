package supervisor

import (
	"fmt"
	"strings"

	"github.com/tabrepl/tabrepl/protocol"
)

// backlogSize is how many bytes of timers' output are kept for the next cell.
const backlogSize = 8 << 10

// backlog holds what was said while no cell was running.
type backlog struct {
	events  []protocol.Event
	size    int
	dropped int
}

func notice(format string, args ...any) protocol.Event {
	return protocol.Event{Kind: protocol.EventNotice, Text: fmt.Sprintf(format, args...) + "\n"}
}

// notify gives the user a word from the kernel, with the running cell or else the next one.
func (s *supervisor) notify(format string, args ...any) { s.emit(0, notice(format, args...)) }

// emit routes what a cell said. Cell 0 is the kernel, whose words are never dropped.
func (s *supervisor) emit(cell int, event protocol.Event) {
	event = s.session.Secrets.Event(event)
	s.mu.Lock()
	running := s.running
	if cell != 0 && (running == nil || running.Number != cell) {
		if event.Image != nil {
			event.Text = event.Image.String()
		}
		event = notice("from cell %d: %s", cell, strings.TrimSuffix(event.Text, "\n"))
	}
	if running != nil && cell == 0 && running.client.hasGone() {
		running = nil // someone must hear it
	}
	if running == nil {
		s.backlog.add(event, cell != 0)
	}
	s.mu.Unlock()
	if running != nil {
		running.Journal.Output(event)
		running.output.write(running.Journal.Shown(event))
	}
}

func (b *backlog) add(event protocol.Event, droppable bool) {
	if droppable {
		if b.size+len(event.Text) > backlogSize {
			b.dropped++
			return
		}
		b.size += len(event.Text)
	}
	b.events = append(b.events, event)
}

func (b *backlog) drain() []protocol.Event {
	events := b.events
	if b.dropped > 0 {
		events = append(events, notice("%d more messages from earlier cells were dropped", b.dropped))
	}
	*b = backlog{}
	return events
}
