package protocol

// ToWorker is a message from the supervisor to its worker. Exactly one field is set, but for MaxMemory.
type ToWorker struct {
	// Run starts a cell. The worker answers with Done, and gets no other Run before that.
	Run *Run
	// Interrupt is acted on by the worker's reader at once, whatever the VM is doing.
	Interrupt *Interrupt
	Reply     *Reply
	Invoke    *Invoke
	// Release lists callbacks that will not be invoked again.
	Release []int
	// Complete is sent between cells, and answered with Completion.
	Complete *Complete
	// Restore may be a new worker's first message, and is answered with Restored.
	Restore *Checkpoint
	// Save asks an idle worker to bring the checkpoint up to date now. It is answered with Saved.
	Save bool

	// MaxMemory goes with Run and Restore. It is the size at which the worker is killed.
	MaxMemory int64
}

// FromWorker is a message from the worker to its supervisor. Exactly one field is set.
type FromWorker struct {
	Output *Output
	Call   *Call
	// Abort is the ID of a call whose result is no longer wanted. The call still gets its Reply.
	Abort int
	// Started is the number of a cell that is about to run. One whose worker ends before that has done nothing.
	Started int
	// Return answers an Invoke.
	Return     *Reply
	Done       *Done
	Completion *Completion
	// Checkpoint is sent unasked, soon after the worker goes idle, and replaces the last one. Its
	// Data goes before it as CheckpointParts, so that no reply waits behind a large message.
	Checkpoint     *Checkpoint
	CheckpointPart []byte
	Saved          bool
	Restored       *Restored
	// Sound answers an Interrupt of cell 0, once the VM has passed its canary.
	Sound bool
}

// Run is a cell as the worker sees it. Secrets never reach the worker.
type Run struct {
	// Cell counts the session's cells from 1.
	Cell int
	Code string
	// File is the path that the code was read from, if any.
	File string
	// Dir is the calling client's folder, and Roots the folders inside the file fence.
	Dir   string
	Roots []string
	// Machine is the calling client's, for AdoptMachine.
	Machine []string
	Params  map[string]string
	Style   Style
}

// Interrupt ends a cell, whose calls the supervisor has already cancelled. The worker stops the
// VM, cancels the cell's timers, proves the VM sound, and sends Done with Cause and the line that
// was running as its Stack. If the cell has already ended, only its timers go.
//
// Cell 0 means every finished cell's timers and whatever they are running; the answer is Sound.
// A worker that has not answered within a second is killed.
type Interrupt struct {
	Cell  int
	Cause *Error
}

// Output is something that a cell printed. Cell is the cell whose code or timer printed it.
type Output struct {
	Cell  int
	Event Event
}

// Done ends a cell. Its value, if any, has gone before it as an EventValue or EventImage.
type Done struct {
	Cell  int
	Error *Error
	// Completed is how many bytes of a failed cell's source, in whole top-level statements, ran to their end.
	Completed int
}

// Call runs a method of the table.
type Call struct {
	// ID counts from 1 in each worker.
	ID int
	// Cell is the cell whose code or timer made the call.
	Cell   int
	Method string
	// This is the id of the handle, for a method of a class.
	This string
	// Args holds each argument as wire JSON.
	Args [][]byte
	// Site is where the user's code made the call.
	Site Site
}

// Site is a place in a cell's source. Line and Column count from 1; Cell is 0 inside a module.
type Site struct{ Cell, Line, Column int }

// Reply answers a Call or an Invoke.
type Reply struct {
	ID int
	// Value is wire JSON. Empty means undefined.
	Value []byte
	// Handle, when set, is the result instead of Value.
	Handle *Handle
	// Printed or Image, when set, is how the value prints wherever it appears.
	Printed string
	Image   *Image
	Error   *Error
}

// Handle is the worker's name for something that the supervisor owns. As an argument it is
// written as the plain object {id, name}.
type Handle struct{ Class, ID, Name string }

// Invoke calls a function that was passed to a method with Callbacks. A promise is awaited.
type Invoke struct {
	ID       int
	Function int
	Args     [][]byte
}

// Complete asks what may follow Line, the text before the cursor. Answering runs no user code.
type Complete struct{ Line string }

// Completion holds words that each replace the line from byte offset From on.
type Completion struct {
	From  int
	Words []string
}

// Checkpoint is the bindings as they were after a cell. Only the worker reads Data.
type Checkpoint struct {
	Cell int
	// Names are those of the bindings, for telling of their loss.
	Names []string
	Data  [][]byte
}

// Restored says which bindings came back from a Checkpoint.
type Restored struct {
	Names []string
	Lost  []Loss
}

// Loss is a binding that could not be restored, and why.
type Loss struct{ Name, Reason string }
