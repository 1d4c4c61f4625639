// Package coded makes JavaScript errors that carry a code, as Node's do.
package coded

import (
	"fmt"

	"github.com/grafana/sobek"

	"github.com/tabrepl/tabrepl/kernel/worker/engine"
	"github.com/tabrepl/tabrepl/protocol"
)

// Error makes an error of a built-in class.
func Error(realm *engine.Realm, class, code, format string, args ...any) *sobek.Object {
	object := realm.NewError(class, fmt.Sprintf(format, args...))
	engine.Must(object.Set("code", code))
	return object
}

// From makes an error from err, after a few words on what failed. It keeps the
// code and hint of a refusal by the fence.
func From(realm *engine.Realm, err error, format string, args ...any) *sobek.Object {
	cause := protocol.AsError(err)
	object := Error(realm, "Error", string(cause.Code), "%s: %s", fmt.Sprintf(format, args...), cause.Message)
	if cause.Hint != "" {
		engine.Must(object.Set("hint", cause.Hint))
	}
	return object
}
