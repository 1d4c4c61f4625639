package protocol

import (
	"errors"
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Code tells a program what kind of failure an Error is.
type Code string

// Failures of a call.
const (
	CodeInvalidArgument   Code = "invalid_argument"
	CodeNotFound          Code = "not_found"
	CodeAmbiguous         Code = "ambiguous"
	CodeStaleRef          Code = "stale_ref"
	CodeRefChanged        Code = "ref_changed"
	CodeCovered           Code = "covered"
	CodeDisabled          Code = "disabled"
	CodeNotEditable       Code = "not_editable"
	CodeValueMismatch     Code = "value_mismatch"
	CodeExpectationFailed Code = "expectation_failed"
	CodeDialogOpen        Code = "dialog_open"
	CodeNavigationFailed  Code = "navigation_failed"
	CodeTabClosed         Code = "tab_closed"
	CodeTabCrashed        Code = "tab_crashed"
	CodeTabUnresponsive   Code = "tab_unresponsive"
	CodeBrowserGone       Code = "browser_gone"
	CodeLaunchFailed      Code = "launch_failed"
	CodeAttachFailed      Code = "attach_failed"
	CodeDenied            Code = "denied"
	CodeInputRequired     Code = "input_required"
	CodeTimeout           Code = "timeout"
	CodeTooLarge          Code = "too_large"
	CodeFailed            Code = "failed" // a cause with no code of its own
)

// Failures of a cell or a request as a whole.
const (
	CodeDeadline    Code = "deadline"
	CodeInterrupted Code = "interrupted"
	CodeWorkerDied  Code = "worker_died"
	CodeUsage       Code = "usage"
	CodeSessionLost Code = "session_lost"
)

// Error is a failure as users see it, in a cell and in every front end.
type Error struct {
	// Name is the JavaScript class, such as TypeError. Empty means Error.
	Name    string `json:"name,omitempty"`
	Code    Code   `json:"code,omitempty"`
	Message string `json:"message"`
	// Hint is the next thing to try.
	Hint string `json:"hint,omitempty"`
	// Dispatched is false only when the page was not touched.
	Dispatched bool `json:"dispatched"`
	// Stack says where, ready to print: a source line with a caret, or "    at" lines.
	Stack string `json:"stack,omitempty"`
	// Details is a JSON object whose members become properties of the JavaScript error.
	Details jsontext.Value `json:"details,omitempty"`
}

// Errorf makes an Error that says the page was not touched.
func Errorf(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// AsError finds the Error in err's chain, or wraps err as CodeFailed. It keeps nil.
func AsError(err error) *Error {
	if err == nil {
		return nil
	}
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	return &Error{Code: CodeFailed, Message: err.Error()}
}

// HasCode reports whether err is an Error with this code.
func HasCode(err error, code Code) bool {
	known, ok := errors.AsType[*Error](err)
	return ok && known.Code == code
}

func (e *Error) Error() string { return e.Message }

// WithHint returns a copy that names the next thing to try.
func (e Error) WithHint(format string, args ...any) *Error {
	e.Hint = fmt.Sprintf(format, args...)
	return &e
}

// WithDetails returns a copy that carries a struct's or a map's members as properties.
func (e Error) WithDetails(details any) *Error {
	e.Details, _ = json.Marshal(details, JSONOptions()) // details are plain data of ours
	return &e
}

// WithDispatched returns a copy that says whether the page was touched.
func (e Error) WithDispatched(dispatched bool) *Error {
	e.Dispatched = dispatched
	return &e
}

// Nearest returns the choice that word is most likely a misspelling of, or "" if none is close.
func Nearest(word string, choices []string) string {
	word = strings.ToLower(word)
	nearest, least := "", min(len(word)/3+2, len(word))
	for _, choice := range choices {
		lower := strings.ToLower(choice)
		distance := levenshtein.ComputeDistance(word, lower)
		if min(len(word), len(lower)) >= 3 && (strings.HasPrefix(lower, word) || strings.HasPrefix(word, lower)) {
			distance = min(distance, 1)
		}
		if distance < least {
			nearest, least = choice, distance
		}
	}
	return nearest
}

// Suggest is the hint for a word that is not among the choices: the nearest one, or else all.
func Suggest(word string, choices []string) string {
	if nearest := Nearest(word, choices); nearest != "" {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	return "use one of: " + strings.Join(choices, ", ")
}
