package api

import (
	"bufio"
	"context"
	"io"

	"github.com/tabrepl/tabrepl/protocol/schema"
	"github.com/tabrepl/tabrepl/tabs"
	"github.com/tabrepl/tabrepl/tabs/performance"
)

const maxTraceEvent = 256 << 20

func performanceMethods() []method {
	return []method{
		{
			Name: "Tab.vitals", Handler: performance.ReadVitals,
			Doc:     "Gives the current document's Core Web Vitals (LCP, CLS, INP) and its long tasks, in milliseconds.",
			Example: `await tab.click({label: 'Gift wrap'}); await tab.vitals()`,
		},
		{
			Name: "Tab.trace", Params: "fn, options?", Handler: trace, Callbacks: true,
			Doc:     "Records a performance trace while a function of the cell's runs, and saves it as a file that DevTools opens.",
			Example: `await tab.trace(() => tab.reload())`,
		},
	}
}

type traceOptions struct {
	pathOption
	performance.TraceOptions
}

type savedTrace struct {
	SavedFile
	Complete bool `json:"complete" doc:"false if Chrome's buffer filled before the function ended"`
}

func trace(ctx context.Context, c *Call, t *tabs.Tab, fn schema.Function, o traceOptions) (saved savedTrace, err error) {
	defer fn.Release()
	during := func() error {
		c.Yield() // to the function's own calls on this tab
		_, err := fn.Invoke(ctx)
		return err
	}
	saved.SavedFile, err = c.saveStream(o.Path, "trace-*.json", func(w io.Writer) (err error) {
		saved.Complete, err = performance.Trace(ctx, t, o.TraceOptions, during, func(trace io.Reader) error {
			lines := bufio.NewScanner(trace)
			lines.Buffer(nil, maxTraceEvent)
			for lines.Scan() {
				if _, err := w.Write(c.Session.Secrets.JSON(lines.Bytes())); err != nil {
					return err
				}
				_, _ = io.WriteString(w, "\n") // the next write reports
			}
			return lines.Err()
		})
		return err
	})
	return saved, err
}
