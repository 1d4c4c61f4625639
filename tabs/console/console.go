// Package console collects what DevTools' console would show: messages, uncaught errors and the
// browser's own warnings, from a page and all of its frames and workers.
//
// A message becomes text when it arrives, from the preview that Chrome sends with it, so reading
// never asks the page anything. Each level has a bounded buffer of its own: a flood of logs does
// not push out the one error.
package console

import (
	"cmp"
	"slices"
	"sync"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"

	"github.com/tabrepl/tabrepl/cdp"
	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/protocol/schema"
	"github.com/tabrepl/tabrepl/tabs"
	"github.com/tabrepl/tabrepl/tabs/internal/ring"
)

const (
	keptPerLevel  = 2000
	bytesPerLevel = 2 << 20
	maxText       = 10_000
	// releaseEvery is how many messages may keep their arguments alive in the page for us.
	releaseEvery = 1000
)

type level int

const (
	levelDebug level = iota
	levelLog
	levelInfo
	levelWarning
	levelError
	levelCount
)

func levelNames() []string { return []string{"debug", "log", "info", "warning", "error"} }

// levelOf reads the name of a level or of a console method, ours or Chrome's.
func levelOf(name string) level {
	switch name {
	case "debug", "verbose":
		return levelDebug
	case "info":
		return levelInfo
	case "warning", "warn":
		return levelWarning
	case "error", "assert":
		return levelError
	}
	return levelLog
}

// ConsoleEntry is one message.
type ConsoleEntry struct {
	ID       int     `json:"id"`
	Level    string  `json:"level" enum:"debug,log,info,warning,error"`
	Text     string  `json:"text"`
	Source   string  `json:"source" doc:"console, exception, or the part of the browser that speaks, such as network or security"`
	Location string  `json:"location,omitzero" doc:"URL:line:column"`
	Stack    string  `json:"stack,omitzero"`
	Worker   bool    `json:"worker,omitzero" doc:"it came from a worker"`
	Time     float64 `json:"time" doc:"milliseconds since 1970"`
}

// Log is the messages of a tab or an extension. The zero Log is empty.
type Log struct {
	mu     sync.Mutex
	last   int
	levels [levelCount]struct {
		ring.Ring[ConsoleEntry]
		read, reported int // positions in the ring
	}
}

// Of returns a tab's log.
func Of(t *tabs.Tab) *Log { return tabs.Part[Log](t) }

// Hook is the tabs.Hook that fills each tab's log.
func Hook(t *tabs.Tab, s *cdp.Session, kind string) {
	if kind != "service_worker" {
		Of(t).Listen(s, kind != "page" && kind != "iframe")
		return
	}
	// It may be older than the tab. What Chrome repeats before this reply was said to others.
	s.Send(runtime.CommandEnable, nil)
	cdp.SendThen(s, log.Enable, proto.Empty{}, func(*proto.Empty) { Of(t).Listen(s, true) })
}

// Listen adds the messages of a session, starting with those that Chrome still has.
func (l *Log) Listen(s *cdp.Session, worker bool) {
	var heard int
	add := func(at level, e ConsoleEntry) {
		e.Worker = worker
		l.add(at, e)
		if heard++; heard%releaseEvery == 0 {
			Release(s)
		}
	}
	cdp.On(s, runtime.ConsoleAPICalled, func(e *runtime.EventConsoleAPICalled) {
		if e.Type != "endGroup" && e.Type != "clear" {
			add(levelOf(string(e.Type)), fromCall(e))
		}
	})
	cdp.On(s, runtime.ExceptionThrown, func(e *runtime.EventExceptionThrown) {
		if e.ExceptionDetails != nil {
			add(levelError, fromException(e))
		}
	})
	cdp.On(s, log.EntryAdded, func(e *log.EventEntryAdded) {
		if e.Entry != nil && e.Entry.Source != "worker" { // a worker's own session has said it
			add(levelOf(string(e.Entry.Level)), fromBrowser(e.Entry))
		}
	})
	s.Send(runtime.CommandEnable, nil)
	s.Send(log.CommandEnable, nil)
}

// Release lets the page collect the objects that it has logged to this session.
func Release(s *cdp.Session) {
	cdp.Send(s, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: "console"})
}

func (l *Log) add(at level, e ConsoleEntry) {
	e.Level, e.Text, e.Stack = levelNames()[at], protocol.Clip(e.Text, maxText), protocol.Clip(e.Stack, maxText)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.last++
	e.ID = l.last
	l.levels[at].Add(e, len(e.Text)+len(e.Stack)+len(e.Location))
	l.levels[at].Trim(ring.Limit{Items: keptPerLevel, Bytes: bytesPerLevel}, nil)
}

// levels is written as the least level that is wanted, or as a list.
type levels []level

func (*levels) Forms() []any { return []any{"", []string{}} }

func (l *levels) Decode(v schema.Value) error {
	var names schema.List[string]
	if err := v.Into(&names); err != nil {
		return err
	}
	*l = levels{}
	for _, name := range names {
		if name != "warn" && !slices.Contains(levelNames(), name) {
			return v.Invalid("cannot be %q", name).WithHint("%s", protocol.Suggest(name, levelNames()))
		}
		*l = append(*l, levelOf(name))
	}
	if v.IsString() {
		least := (*l)[0]
		if least == levelInfo { // as in DevTools, log and info are as bad as each other
			least = levelLog
		}
		for at := least; at < levelCount; at++ {
			*l = append(*l, at)
		}
	}
	return nil
}

// ReadOptions choose among the messages.
type ReadOptions struct {
	Level  levels `json:"level,omitzero" doc:"debug, log, info, warning or error: one means that and worse; a list means just those"`
	Cursor *uint  `json:"cursor,omitzero" doc:"gives the messages after this id, read or not, and drains none; 0 is all"`
}

// Messages is what one read gives.
type Messages struct {
	Entries []ConsoleEntry `json:"entries"`
	Cursor  int            `json:"cursor" doc:"the id of the latest message"`
	Dropped int            `json:"dropped" doc:"how many were pushed out of the buffer before this read"`
}

// Read drains the messages of the chosen levels. The others stay for a later read.
func (l *Log) Read(o ReadOptions) Messages {
	l.mu.Lock()
	defer l.mu.Unlock()
	out := Messages{Cursor: l.last}
	if o.Cursor != nil {
		out.Dropped = max(0, l.last-int(*o.Cursor))
	}
	for at := range levelCount {
		buffer, wanted := &l.levels[at], o.Level == nil || slices.Contains(o.Level, at)
		if o.Cursor != nil {
			for e := range buffer.After(0) {
				if e.ID > int(*o.Cursor) {
					out.Dropped--
					if wanted {
						out.Entries = append(out.Entries, e)
					}
				}
			}
		} else if wanted {
			out.Entries = slices.AppendSeq(out.Entries, buffer.After(buffer.read))
			out.Dropped += buffer.Dropped(buffer.read)
			buffer.read = buffer.Last()
		}
	}
	sortByID(out.Entries)
	return out
}

func sortByID(entries []ConsoleEntry) {
	slices.SortFunc(entries, func(a, b ConsoleEntry) int { return cmp.Compare(a.ID, b.ID) })
}
