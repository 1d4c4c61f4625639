package terminal

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/tabrepl/tabrepl/protocol"
)

const (
	// quietAfter is how long a cell may be silent before the spinner shows.
	quietAfter = 700 * time.Millisecond
	frameTime  = 120 * time.Millisecond
)

// spinner is the sign of life of a long cell. It draws on the line below the cell's output.
type spinner struct {
	screen io.Writer
	began  time.Time

	mu               sync.Mutex
	timer            *time.Timer
	started, stopped bool
	// drawn is the width of what is on the screen.
	drawn int
}

func startSpinner(screen io.Writer) *spinner {
	s := &spinner{screen: screen, began: time.Now()}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.timer = time.AfterFunc(quietAfter, s.draw)
	return s
}

func (s *spinner) draw() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stopped {
		return
	}
	doing := "running"
	if !s.started {
		doing = "queued"
	}
	frames, elapsed := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"), time.Since(s.began)
	text := fmt.Sprintf("%c %s %v · Ctrl-C interrupts", frames[int(elapsed/frameTime)%len(frames)], doing, elapsed.Truncate(time.Second))
	s.drawn = max(s.drawn, len([]rune(text)))
	fmt.Fprintf(s.screen, "\r%-*s", s.drawn, text)
	s.timer.Reset(frameTime)
}

// during keeps the spinner off the screen while an event is shown.
func (s *spinner) during(event protocol.Event, show func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.started = s.started || event.Kind == protocol.EventStarted
	s.erase()
	show()
	s.timer.Reset(quietAfter)
}

func (s *spinner) stop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stopped = true
	s.timer.Stop()
	s.erase()
}

func (s *spinner) erase() {
	if s.drawn > 0 {
		fmt.Fprintf(s.screen, "\r%s\r", strings.Repeat(" ", s.drawn))
		s.drawn = 0
	}
}
