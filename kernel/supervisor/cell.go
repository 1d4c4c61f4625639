package supervisor

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tabrepl/tabrepl/kernel/api"
	"github.com/tabrepl/tabrepl/kernel/fence"
	"github.com/tabrepl/tabrepl/kernel/sites"
	"github.com/tabrepl/tabrepl/protocol"
)

// shownActions is how many of a stopped cell's actions its error lists.
const shownActions = 5

var timeoutLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\A\x{FEFF}?(?:#![^\r\n]*)?\s*//[ \t]*@timeout\b([^\r\n]*)`)
})

// cell is a cell from its turn to its end. It is the api.Sender of the calls that it makes.
type cell struct {
	*api.Cell
	supervisor *supervisor
	client     *client
	output     *output
	deadline   *deadline
	// stop ends ctx with the *protocol.Error that the cell fails with.
	ctx    context.Context
	stop   context.CancelCauseFunc
	asking sync.Mutex
	// completed is the worker's protocol.Done.Completed.
	completed int
}

// run waits for the cell's turn, and sees it to its end.
func (s *supervisor) run(ctx context.Context, client *client, request *protocol.Cell) protocol.Result {
	s.session.LearnSecrets(request)
	timeout, err := timeoutOf(request)
	if err != nil {
		return protocol.Result{Error: protocol.AsError(err)}
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	defer context.AfterFunc(s.ending, func() { stop(interrupted("the session was stopped")) })()

	s.queued.Add(1)
	err = s.turn.Acquire(ctx, 1)
	s.queued.Add(-1)
	if err != nil {
		return protocol.Result{Error: protocol.AsError(context.Cause(ctx)), Stopped: protocol.CodeInterrupted}
	}
	c := &cell{supervisor: s, client: client, ctx: ctx, stop: stop}
	result, lastEvents := c.takeTurn(request, timeout)
	s.turn.Release(1)

	// The end of the output goes after the turn is given up, so a reader that stalls holds up no one else.
	for _, event := range lastEvents {
		client.send(event, nil)
	}
	return result
}

// takeTurn is all that a cell does while it holds the turn.
func (c *cell) takeTurn(request *protocol.Cell, timeout time.Duration) (result protocol.Result, lastEvents []protocol.Event) {
	s := c.supervisor
	if err := s.configure(c.client, request); err != nil {
		return protocol.Result{Error: protocol.AsError(err)}, nil
	}
	w, err := s.readyWorker()
	if err != nil {
		return protocol.Result{Error: protocol.AsError(err)}, nil
	}
	c.prepare(request, timeout)
	started := time.Now()
	s.begin(c, request)
	result = c.execute(w)
	if c.Paced && result.Error == nil {
		c.AwaitPages(c.ctx)
	}
	c.ReportPages(s.session)
	lastEvents = s.finish(c)

	result.Cell, result.DurationMs = c.Number, float64(time.Since(started).Microseconds())/1000
	if result.Error != nil {
		result.Error.Message = c.output.shorten(result.Error.Message)
		result.Tabs = c.Touched(s.session)
	}
	c.Journal.End(&result, c.completed)
	return result, lastEvents
}

// prepare gives the cell its fence and its output, and starts its clock.
func (c *cell) prepare(request *protocol.Cell, timeout time.Duration) {
	session := c.supervisor.session
	roots := append([]string{request.Dir, os.TempDir(), session.Files(), sites.In(session.Home, request.Dir).Home}, session.Settings().AllowPaths...)
	c.Cell = &api.Cell{Cell: request, Sender: c, Fence: fence.Fence{Dir: request.Dir, Roots: roots}}
	c.output = &output{limit: request.MaxOutput, session: session, send: func(event protocol.Event) { c.client.send(event, c.ctx.Done()) }}
	c.deadline = newDeadline(timeout, func() {
		c.stop(protocol.Errorf(protocol.CodeDeadline, "the cell ran past its deadline of %v", timeout).
			WithHint("bindings are kept; allow more time with a first line such as // @timeout 2m"))
	})
}

// execute runs the cell's code, stops its clock, and replaces a worker that did not survive it.
func (c *cell) execute(w *worker) protocol.Result {
	s := c.supervisor
	result := c.runIn(w)
	if !w.alive() && w.started != c.Number && c.ctx.Err() == nil {
		// The worker was already dying when it was given the cell, which can therefore run without repeating anything.
		resume := c.PauseDeadline()
		next, err := s.readyWorker()
		resume()
		if err == nil {
			w, result = next, c.runIn(next)
		}
	}
	result.Error = s.session.Secrets.Error(result.Error)
	c.deadline.cancel()
	if !w.alive() && s.ending.Err() == nil {
		_, _ = s.readyWorker() // its notice belongs with this cell's error; the next cell tries again
	}
	return result
}

// configure takes on the sender's machine and flags. The caller holds the turn.
func (s *supervisor) configure(client *client, request *protocol.Cell) error {
	protocol.AdoptMachine(request.Machine)
	settings := request.Settings
	if settings.Connect == client.connect {
		settings.Connect = ""
	}
	err := s.session.Configure(settings)
	if err == nil {
		client.connect = request.Settings.Connect
	}
	return err
}

func timeoutOf(request *protocol.Cell) (time.Duration, error) {
	if !strings.Contains(request.Code, "@") {
		return request.Timeout, nil
	}
	line := timeoutLine().FindStringSubmatch(request.Code)
	if line == nil {
		return request.Timeout, nil
	}
	timeout, err := protocol.ParseDuration(strings.TrimSpace(line[1]))
	if err != nil {
		return 0, protocol.Errorf(protocol.CodeInvalidArgument, "// @timeout: %v", err)
	}
	return timeout, nil
}

func (s *supervisor) begin(c *cell, request *protocol.Cell) {
	s.trim.Stop()
	c.output.write(protocol.Event{Kind: protocol.EventStarted})
	s.mu.Lock()
	s.cells++
	c.Number = s.cells
	s.mu.Unlock()
	c.Journal = s.journal.Begin(c.Number, request)
	s.mu.Lock()
	s.running = c
	missed := s.backlog.drain()
	s.mu.Unlock()
	for _, event := range missed {
		c.output.write(c.Journal.Shown(event))
	}
}

func (s *supervisor) finish(c *cell) (lastEvents []protocol.Event) {
	s.mu.Lock()
	s.running = nil
	s.mu.Unlock()
	s.trim.Reset(trimAfter)
	return c.output.close()
}

func (c *cell) runIn(w *worker) protocol.Result {
	w.admit(c.Cell)
	done := w.expect(func(answer *protocol.FromWorker) bool { return answer.Done != nil && answer.Done.Cell == c.Number })
	go w.send(protocol.ToWorker{Run: &protocol.Run{
		Cell: c.Number, Code: c.Code, File: c.File, Dir: c.Dir, Roots: c.Fence.Roots, Machine: c.Machine, Params: c.Params, Style: c.Style,
	}, MaxMemory: c.supervisor.session.Settings().MaxMemory})
	select {
	case answer := <-done:
		c.completed = answer.Done.Completed
		return protocol.Result{Error: answer.Done.Error}
	case <-w.exited:
		return protocol.Result{Error: c.withProgress(protocol.Errorf(protocol.CodeWorkerDied, "the cell ended its worker: %s", w.fate), nil)}
	case <-c.ctx.Done():
		return c.abort(w, done)
	}
}

// abort ends a cell early: first its effects, then its code, and if that fails, its worker.
func (c *cell) abort(w *worker, done <-chan *protocol.FromWorker) protocol.Result {
	cause := protocol.AsError(context.Cause(c.ctx))
	inFlight := w.interrupt(c.Number, cause)
	c.ReleaseInput()
	failure := *cause
	if answer := w.await(done, answerWait); answer == nil {
		w.kill(fateSilent)
		failure.Hint = ""
	} else if answer.Done.Error != nil {
		c.completed = answer.Done.Completed
		failure.Stack, failure.Hint = answer.Done.Error.Stack, cmp.Or(answer.Done.Error.Hint, failure.Hint)
	}
	return protocol.Result{Error: c.withProgress(&failure, inFlight), Stopped: cause.Code}
}

// withProgress says how far a cell got, so that its sender need not guess what to do again.
func (c *cell) withProgress(failure *protocol.Error, inFlight []*call) *protocol.Error {
	var names []string
	for _, call := range inFlight {
		failure.Dispatched = call.windDown() || failure.Dispatched
		names = append(names, call.String())
	}
	if names = slices.Compact(names); len(names) > 0 {
		failure.Message += "\n  in flight: " + strings.Join(names[:min(len(names), shownActions)], ", ")
	}
	if actions := c.Actions(); len(actions) > 0 {
		failure.Dispatched = true
		failure.Message += "\n  already done: "
		if earlier := len(actions) - shownActions; earlier > 0 {
			failure.Message += fmt.Sprintf("%d earlier actions; ", earlier)
			actions = actions[earlier:]
		}
		failure.Message += strings.Join(actions, "; ")
	}
	return failure
}

// Emit implements api.Sender.
func (c *cell) Emit(event protocol.Event) { c.supervisor.emit(c.Number, event) }

// PauseDeadline implements api.Sender.
func (c *cell) PauseDeadline() func() { return c.deadline.pause() }

// Ask implements api.Sender.
func (c *cell) Ask(ctx context.Context, question string, secret bool) (string, error) {
	unanswered := protocol.Errorf(protocol.CodeInputRequired, "nobody answered: %s", question).
		WithHint("ask the person yourself, and put the answer in the next cell")
	defer c.PauseDeadline()()
	c.asking.Lock()
	defer c.asking.Unlock()
	if !c.CanAsk || c.ctx.Err() != nil {
		return "", unanswered
	}
	select {
	case <-c.client.answers: // to a question that was given up
	default:
	}
	c.client.send(protocol.Event{Kind: protocol.EventAsk, Text: c.supervisor.session.Secrets.Text(question), Secret: secret}, ctx.Done())
	select {
	case answer := <-c.client.answers:
		if !answer.Declined {
			return answer.Text, nil
		}
	case <-ctx.Done():
	case <-c.ctx.Done():
	}
	return "", unanswered
}
