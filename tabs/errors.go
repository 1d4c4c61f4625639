package tabs

import (
	"errors"
	"fmt"

	"github.com/tabrepl/tabrepl/cdp"
	"github.com/tabrepl/tabrepl/cdp/chrome"
	"github.com/tabrepl/tabrepl/protocol"
)

// fail makes an error that says that the page was not touched.
func fail(code protocol.Code, hint, format string, args ...any) *protocol.Error {
	return protocol.Errorf(code, format, args...).WithHint("%s", hint)
}

func invalid(hint, format string, args ...any) *protocol.Error {
	return fail(protocol.CodeInvalidArgument, hint, format, args...)
}

// touched marks an error as one that came after the page was touched. It keeps nil.
func touched(err error) error {
	if err == nil {
		return nil
	}
	return protocol.AsError(err).WithDispatched(true)
}

func closedError(name string) error {
	return fail(protocol.CodeTabClosed, "open another with browser.tabs.new(url), or see browser.tabs.list()", "tab %s is closed", name)
}

// browserError gives a lost connection its code, and keeps any other error, or nil.
func browserError(err error) error {
	if errors.Is(err, cdp.ErrClosed) {
		return fail(protocol.CodeBrowserGone, "browser.tabs.new(url) starts a browser again, and browser.reconnect() attaches again",
			"the browser has exited, or the connection to it is lost")
	}
	return err
}

func launchError(err error) error {
	if known, ok := errors.AsType[*chrome.Error](err); ok {
		return fail(protocol.CodeLaunchFailed, known.Remedy, "%s", known.Problem)
	}
	return err
}

// quote shows a page's or a user's text in a message: on one line, and not at any length.
func quote(text string) string { return fmt.Sprintf("%q", protocol.Clip(text, 200)) }
