// Package journal records what a session does, and turns the record into code that runs again.
//
// The journal is a file of JSON lines in the session's folder, appended as things happen, so that
// all but the last line outlive any crash (writer.go). A cell's source is written at its end, once
// its passwords are known. They are taken out before a line is written, and out of the earlier lines
// when one is first seen to be a password (scrub.go). Export needs only the file (read.go): it keeps
// what completed of each cell (export.go), and writes in place of each literal ref the durable target
// that was noted when the ref was used (refs.go).
package journal

import (
	"time"

	"github.com/tabrepl/tabrepl/protocol"
)

// Version is the format of the journal. It changes whenever an older reader would misread a record.
const Version = 2

// Names in the session's folder.
const (
	folder         = "journal"
	previousFolder = "journal.previous"
	fileName       = "journal.jsonl"
)

// Path is the session's journal. Its images lie beside it.
func Path(session protocol.Session) string { return session.Path(folder, fileName) }

// record is one line. Beside Cell, exactly one field is set.
type record struct {
	Cell int `json:"cell,omitzero"`

	Start  *start  `json:"start,omitzero"`
	Begin  *begin  `json:"begin,omitzero"`
	Output *output `json:"output,omitzero"`
	Action string  `json:"action,omitzero"`
	Use    *Use    `json:"use,omitzero"`
	Tab    *Tab    `json:"tab,omitzero"`
	Mark   *mark   `json:"mark,omitzero"`
	End    *end    `json:"end,omitzero"`
	// Lost counts the records before this one that could not be written.
	Lost int `json:"lost,omitzero"`
}

// start opens the records of one supervisor. Refs and cell numbers mean nothing across it.
type start struct {
	Version int `json:"version"`
}

type begin struct {
	Time   time.Time `json:"time"`
	Origin string    `json:"origin,omitzero"`
	File   string    `json:"file,omitzero"`
	// Source is only its start, before any literal, unless the journal is of version 1.
	Source string `json:"source"`
}

type output struct {
	Kind protocol.EventKind `json:"type"`
	Text string             `json:"text,omitzero"`
	// Image has a path relative to the journal.
	Image *protocol.Image `json:"image,omitzero"`
}

// Site is where a cell's code made a call.
type Site struct {
	Cell   int `json:"cell"`
	Line   int `json:"line"`
	Column int `json:"column"`
}

// Use is a ref that a call was given.
type Use struct {
	Ref  string `json:"ref"`
	Site Site   `json:"site"`
	URL  string `json:"url,omitzero"`
	// Target is nil if the element has none, and Problem says why.
	Target  *protocol.Durable `json:"target,omitzero"`
	Problem string            `json:"problem,omitzero"`
	// Guessed says that the target's item and section are only a precaution.
	Guessed bool `json:"guessed,omitzero"`
	// Refused says that the call failed because the ref no longer meant its element.
	Refused bool `json:"refused,omitzero"`
}

// Tab is a tab that a call handed to a cell, or, with no Method, that the cell used.
type Tab struct {
	Method string `json:"method,omitzero"`
	ID     string `json:"id"`
	Name   string `json:"name,omitzero"`
	URL    string `json:"url,omitzero"`
}

type mark struct {
	Name string `json:"name"`
	Site Site   `json:"site"`
}

type end struct {
	File       string             `json:"file,omitzero"`
	Source     string             `json:"source,omitzero"`
	DurationMs float64            `json:"durationMs"`
	Error      *protocol.Error    `json:"error,omitzero"`
	Tabs       []protocol.TabInfo `json:"tabs,omitempty"`
	// Completed counts the top-level statements of a failed cell that ran to their end.
	Completed int `json:"completed,omitzero"`
}
