package tabs

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	proto "github.com/chromedp/cdproto/cdp"

	"github.com/tabrepl/tabrepl/cdp"
	"github.com/tabrepl/tabrepl/protocol"
)

const (
	actionTimeout     = 5 * time.Second
	navigationTimeout = 15 * time.Second

	// A page that answers nothing for this long is unresponsive, unless the call says otherwise.
	defaultPatience = 5 * time.Second
	leastPatience   = 2 * time.Second
	probeInterval   = 250 * time.Millisecond

	// retryInterval is the pause before another try at something that has no event to wait for.
	retryInterval = 20 * time.Millisecond
)

type patienceKey struct{}

// WithPatience sets how long calls made with the context let a page stay silent.
func WithPatience(ctx context.Context, d time.Duration) context.Context {
	return context.WithValue(ctx, patienceKey{}, max(d, leastPatience))
}

func (t *Tab) patience(ctx context.Context) time.Duration {
	d, ok := ctx.Value(patienceKey{}).(time.Duration)
	if !ok {
		d = defaultPatience
	}
	return max(d, t.browser.options.MinPatience)
}

// boundOwnCall limits a call of our page code, which never ends in a page whose thread is free but
// whose timers are stopped.
func (t *Tab) boundOwnCall(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, t.patience(ctx)+navigationTimeout, &protocol.Error{
		Code: protocol.CodeTabUnresponsive, Message: "the page's timers do not run", Hint: "resume it if it is paused in a debugger, or use tab.reload()",
	})
}

// Ready returns the reason why the page cannot be asked anything now, if there is one.
func (t *Tab) Ready(ctx context.Context) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if crashedAt := locked(t, &t.crashedAt); !crashedAt.IsZero() {
		// Closing a tab can kill its process, which is reported as a crash just before the close.
		select {
		case <-t.session.Done():
		case <-time.After(probeInterval - time.Since(crashedAt)):
		}
	}
	t.mu.Lock()
	obstacle := t.obstacle()
	t.mu.Unlock()
	if obstacle == nil {
		t.keepDrawn()
	}
	return obstacle
}

// obstacle is Ready with t.mu held.
func (t *Tab) obstacle() error {
	switch err := t.session.Err(); {
	case errors.Is(err, cdp.ErrClosed):
		return browserError(err)
	case err != nil:
		return closedError(t.Name())
	case !t.crashedAt.IsZero():
		return fail(protocol.CodeTabCrashed, "tab.reload() or tab.goto(url) starts it again", "the page in tab %s crashed", t.Name())
	case t.dialog != nil:
		return t.dialog.blocking()
	}
	return nil
}

// call sends a typed command on one of the tab's sessions, and waits as await does.
func call[P, R any](ctx context.Context, t *Tab, s *cdp.Session, c proto.Command[P, R], params P) (R, error) {
	var result R
	err := t.Call(ctx, s, c.Method, params, &result)
	return result, err
}

// Call sends a command on one of the tab's sessions, if the tab is Ready, and waits for the reply
// for as long as it stays so and the page is responsive.
func (t *Tab) Call(ctx context.Context, s *cdp.Session, method string, params, result any) error {
	if err := t.Ready(ctx); err != nil {
		return err
	}
	return t.await(ctx, s.Send(method, params), result)
}

// await is the second half of Call, for pipelined commands.
func (t *Tab) await(ctx context.Context, sent *cdp.Pending, result any) error {
	return t.awaitIn(ctx, nil, sent, result)
}

// awaitIn is await for a call into a document. One that enters the back/forward cache never replies.
func (t *Tab) awaitIn(ctx context.Context, gone <-chan struct{}, sent *cdp.Pending, result any) error {
	err := t.block(ctx, sent.Session(), func() bool { return isClosed(sent.Done()) || isClosed(gone) }, sent.Done())
	if err != nil {
		return err
	}
	if !isClosed(sent.Done()) {
		return cmp.Or(t.Ready(ctx), ErrDocumentGone) // a crash ends the document too
	}
	if err = sent.Result(result); err == nil {
		return nil
	}
	refusal, refused := errors.AsType[*cdp.Error](err)
	if refused && !meansDocumentGone(refusal.Message) {
		return err
	}
	if obstacle := t.Ready(ctx); obstacle != nil {
		return obstacle
	}
	if refused || errors.Is(err, cdp.ErrDetached) || errors.Is(err, cdp.ErrCrashed) {
		return ErrDocumentGone
	}
	return err
}

func meansDocumentGone(message string) bool {
	for _, sign := range []string{
		"uniqueContextId not found", "Cannot find context", "context was destroyed", "navigated or closed",
		"No frame for given id", "Frame with the given id", "Not attached to an active page",
	} {
		if strings.Contains(message, sign) {
			return true
		}
	}
	return false
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

// waitFor waits until done, which runs with t.mu held, is true.
func (t *Tab) waitFor(ctx context.Context, done func() bool) error {
	return t.block(ctx, t.session, done, nil)
}

var errWaitOver = errors.New("the wait is over")

// waitUpTo is waitFor with a limit, which it is no error to reach.
func (t *Tab) waitUpTo(ctx context.Context, limit time.Duration, done func() bool) (bool, error) {
	limited, cancel := context.WithTimeoutCause(ctx, limit, errWaitOver)
	defer cancel()
	err := t.waitFor(limited, done)
	if errors.Is(err, errWaitOver) {
		return false, context.Cause(ctx)
	}
	return err == nil, err
}

// sleep waits for d, or until the tab cannot go on.
func (t *Tab) sleep(ctx context.Context, d time.Duration) error {
	_, err := t.waitUpTo(ctx, d, func() bool { return false })
	return err
}

// block is the one place where a caller waits for a tab. It tests done at each change of the tab
// and when wake closes, and meanwhile checks that s still answers.
func (t *Tab) block(ctx context.Context, s *cdp.Session, done func() bool, wake <-chan struct{}) error {
	ticker := time.NewTicker(probeInterval)
	defer ticker.Stop()
	for {
		t.mu.Lock()
		finished, obstacle, changed := done(), t.obstacle(), t.changed
		t.mu.Unlock()
		if finished {
			return nil
		}
		if obstacle != nil {
			return cmp.Or(t.Ready(ctx), obstacle)
		}
		select {
		case <-wake:
			wake = nil
		case <-changed:
		case <-t.session.Done():
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-ticker.C:
			if err := t.checkResponsive(ctx, s); err != nil {
				return err
			}
		}
	}
}
