package protocol

import (
	"fmt"
	"time"

	"github.com/go-json-experiment/json/jsontext"
)

// Op is what a Request asks for.
type Op string

// A connection carries one request at a time. The supervisor answers with Events, the last of
// which is EventDone. Only OpCancel and OpAnswer may be sent meanwhile, and they get no answer.
const (
	OpRun       Op = "run"       // run Cell, after the cells that came before it
	OpComplete  Op = "complete"  // complete the line in Text
	OpStatus    Op = "status"    // describe the session
	OpInterrupt Op = "interrupt" // end the running cell, whoever sent it, or else the timers
	OpReset     Op = "reset"     // discard bindings and subscriptions; keep tabs
	OpStop      Op = "stop"      // end the session
	OpLeave     Op = "leave"     // end the session as if it were idle, unless another client is attached
	OpCancel    Op = "cancel"    // end this connection's own cell, running or queued
	OpAnswer    Op = "answer"    // answer EventAsk with Text, or decline it
)

// Request is a message from a front end to the supervisor.
type Request struct {
	Op       Op
	Cell     *Cell
	Text     string
	Declined bool
}

// Cell is code to run, with all that the supervisor must know of its sender.
type Cell struct {
	Code string
	// File is the path that the code was read from, if any.
	File string
	// Origin names the front end, for the journal.
	Origin string
	// Timeout is the deadline; 0 is none. A first line "// @timeout" overrides it.
	Timeout time.Duration
	// Dir is the folder that relative paths mean.
	Dir string
	// Secrets holds the sender's TABREPL_SECRET_ variables, by the rest of their name.
	Secrets map[string]string
	Params  map[string]string
	Style   Style
	// MaxOutput is the number of characters past which output goes to a file; 0 is no cap.
	MaxOutput int
	QuietPage bool
	// CanAsk says that the sender answers EventAsk.
	CanAsk bool
	// Unrecorded keeps a front end's own cell out of the journal.
	Unrecorded bool
	// Paced makes a cell that acted wait for the requests that it set off, as there was time for them
	// between cells when they were recorded.
	Paced bool
	// Scrub takes passwords out of the cell's output and error, as it does for the journal.
	Scrub    bool
	Settings Settings
	// Machine is filled in by Client.Run.
	Machine []string
}

// Style is how a front end wants values printed.
type Style struct {
	// Inspect prints plain data like Node does, not as JSON.
	Inspect bool
	Color   bool
	TOON    bool
	// Data adds the value as JSON to EventValue, when it is plain data.
	Data bool
}

// Settings are the session's flags. A zero field means "as the session has it".
type Settings struct {
	Connect           string        `flag:"connect"`
	Headless          *bool         `flag:"headless"`
	Chrome            string        `flag:"chrome"`
	IdleTimeout       time.Duration `flag:"idle-timeout"`
	MaxMemory         int64         `flag:"max-memory"`
	AllowPaths        []string      `flag:"allow-path"`
	AllowHosts        []string      `flag:"allow-host"`
	IgnoreHTTPSErrors *bool         `flag:"ignore-https-errors"`
	Highlight         *bool         `flag:"highlight"`
	// FromFile names the flags whose values come from the config file.
	FromFile []string
}

// EventKind says what an Event carries.
type EventKind string

// The kinds of Event. Text is whole lines, each with its newline, in those that print.
const (
	EventStarted EventKind = "started" // the cell left the queue
	EventStdout  EventKind = "stdout"  // Text
	EventStderr  EventKind = "stderr"  // Text
	EventValue   EventKind = "value"   // Text, and Data if the Style asks
	EventImage   EventKind = "image"   // Image
	EventNotice  EventKind = "notice"  // Text: a word from the kernel
	EventPage    EventKind = "page"    // Text: the page's console errors
	EventAsk     EventKind = "ask"     // Text, Secret
	EventDone    EventKind = "done"    // Result
)

// Event is a message from the supervisor to a front end. Its JSON is a line of --json.
type Event struct {
	Kind   EventKind      `json:"type"`
	Text   string         `json:"text,omitempty"`
	Data   jsontext.Value `json:"value,omitzero"`
	Image  *Image         `json:"image,omitzero"`
	Secret bool           `json:"secret,omitzero"`
	Result *Result        `json:",embed"`
}

// Image is a picture on disk.
type Image struct {
	Path   string `json:"path"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
}

func (i Image) String() string { return fmt.Sprintf("[image] %s (%dx%d)", i.Path, i.Width, i.Height) }

// Result ends a request.
type Result struct {
	OK         bool    `json:"ok"`
	Cell       int     `json:"cell,omitzero"`
	DurationMs float64 `json:"durationMs,omitzero"`
	Error      *Error  `json:"error,omitzero"`
	// Stopped is CodeDeadline or CodeInterrupted when the kernel ended the cell. It decides the
	// exit code, which a cell therefore cannot choose by throwing an error with such a code.
	Stopped Code `json:"stopped,omitempty"`
	// Tabs are those that a failed cell touched.
	Tabs []TabInfo `json:"tabs,omitempty"`
	// Actions are the cell's effects on pages, in words.
	Actions []string `json:"-"`
	// Scrubbed is the cell's source as the journal keeps it, set only if that left out a password.
	Scrubbed string `json:"-"`
	// Passwords is what the cell was the first to fill into password fields, by the name of the
	// secret that now stands for each. A history must drop them from its earlier entries too.
	Passwords map[string]string `json:"-"`

	Status     *Status     `json:"-"`
	Completion *Completion `json:"-"`
}

// Scrubber makes the functions that take a Result's Passwords out of a cell's source, and out of other text.
type Scrubber func(passwords map[string]string) (source func(file, source string) string, text func(string) string)

// TabInfo says where a tab is.
type TabInfo struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	URL     string `json:"url"`
	Title   string `json:"title"`
	Claimed bool   `json:"claimed,omitzero"`
	Stuck   bool   `json:"stuck,omitzero"`
	Reason  Code   `json:"reason,omitzero"` // why it is stuck: the code with which calls on it fail
}

// Status describes a session. A pid of 0 means that there is no such process.
type Status struct {
	Session       string        `json:"session"`
	Running       bool          `json:"running"`
	SupervisorPid int           `json:"supervisorPid"`
	WorkerPid     int           `json:"workerPid"`
	BrowserPid    int           `json:"browserPid"`
	Browser       BrowserStatus `json:"browser"`
	Busy          bool          `json:"busy"`
	Queued        int           `json:"queued"`
	Cells         int           `json:"cells"`
	Goroutines    int           `json:"goroutines"`
	// CheckpointCell is the last cell whose bindings would survive the worker.
	CheckpointCell int       `json:"checkpointCell"`
	Tabs           []TabInfo `json:"tabs"`
}

// The states of a session's browser.
const (
	BrowserNone          = "none"
	BrowserLaunched      = "launched"
	BrowserAttached      = "attached"
	BrowserAwaitsConsent = "waiting_for_consent"
)

// BrowserStatus says which browser a session has.
type BrowserStatus struct {
	State     string `json:"state" enum:"none,launched,attached,waiting_for_consent"`
	Endpoint  string `json:"endpoint,omitzero" doc:"without its credentials"`
	Headless  bool   `json:"headless,omitzero"`
	Consented bool   `json:"consented,omitzero" doc:"a person allowed this connection"`
}

func (b BrowserStatus) String() string {
	switch {
	case b.State == BrowserAttached:
		return "attached to " + b.Endpoint
	case b.State == BrowserAwaitsConsent:
		return "waiting for consent at " + b.Endpoint
	case b.State == BrowserLaunched && b.Headless:
		return "launched, headless"
	case b.State == BrowserLaunched:
		return "launched, headed"
	}
	return BrowserNone
}
