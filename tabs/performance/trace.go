package performance

import (
	"cmp"
	"context"
	"errors"
	"io"
	"strings"
	"sync/atomic"

	"github.com/chromedp/cdproto/tracing"

	"github.com/tabrepl/tabrepl/cdp"
	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/tabs"
)

// categories are those that DevTools' performance panel draws.
const categories = "blink.console blink.user_timing devtools.timeline latencyInfo loading v8 v8.execute " +
	"disabled-by-default-devtools.timeline disabled-by-default-devtools.timeline.frame disabled-by-default-devtools.timeline.stack " +
	"disabled-by-default-v8.cpu_profiler"

// TraceOptions say what a trace records.
type TraceOptions struct {
	Screenshots bool     `json:"screenshots,omitzero" doc:"adds a film strip"`
	Categories  []string `json:"categories,omitzero" doc:"in place of those of DevTools' performance panel"`
}

// Trace records the tab while during runs, and passes the trace's JSON, an event a line, to read.
// It reports whether Chrome's buffer had room for all of it. However it ends, so does the recording.
func Trace(ctx context.Context, t *tabs.Tab, o TraceOptions, during func() error, read func(io.Reader) error) (complete bool, err error) {
	if o.Categories == nil {
		o.Categories = strings.Fields(categories)
	}
	if o.Screenshots {
		o.Categories = append(o.Categories, "disabled-by-default-devtools.screenshot")
	}
	ending := &tabs.Part[tracer](t.Browser()).ending
	if earlier := ending.Load(); earlier != nil {
		select {
		case <-earlier.done:
		case <-ctx.Done():
		}
	}
	if err := t.Ready(ctx); err != nil {
		return false, err
	}
	s := t.Session()
	err = t.Await(ctx, cdp.Send(s, tracing.Start, tracing.StartParams{
		TransferMode: "ReturnAsStream", TraceConfig: &tracing.TraceConfig{IncludedCategories: o.Categories, ExcludedCategories: []string{"*"}},
	}))
	if refusal, refused := errors.AsType[*cdp.Error](err); refused {
		return false, protocol.Errorf(protocol.CodeFailed, "cannot start a trace: %s", refusal.Message).WithHint("a browser records one trace at a time")
	}
	if err == nil {
		err = during()
	}

	e := &end{done: make(chan struct{})}
	ending.Store(e)
	go func() {
		defer close(e.done)
		e.result, e.err = stop(s)
	}()
	defer func() {
		go func() { <-e.done; _ = cdp.OpenStream(ctx, s, e.result.Stream).Close() }()
	}()
	if err != nil {
		return false, err
	}
	select {
	case <-e.done:
	case <-ctx.Done():
		return false, context.Cause(ctx)
	}
	if e.err != nil {
		return false, cmp.Or(t.Ready(ctx), e.err)
	}
	return !e.result.DataLossOccurred, read(cdp.OpenStream(ctx, s, e.result.Stream))
}

// tracer belongs to a browser.
type tracer struct{ ending atomic.Pointer[end] }

// end is the stopping of a trace. No caller cuts it short: a trace left running would refuse every later one.
type end struct {
	done   chan struct{}
	result tracing.EventTracingComplete
	err    error
}

func stop(s *cdp.Session) (done tracing.EventTracingComplete, err error) {
	events, cancel := s.Subscribe(tracing.TracingComplete.Method)
	defer cancel()
	if err := s.Send(tracing.CommandEnd, nil).Result(nil); err != nil {
		return done, err
	}
	event, open := <-events
	if !open {
		return done, s.Err()
	}
	err = cdp.Unmarshal(event, &done)
	return done, err
}
