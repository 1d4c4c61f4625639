package api

import (
	"context"
	"reflect"

	"github.com/go-json-experiment/json"

	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/protocol/schema"
	"github.com/tabrepl/tabrepl/tabs"
)

// supplied returns how the kernel fills in a handler's parameter of this type, or nil if it is
// one of the cell's arguments.
func supplied(t reflect.Type) func(context.Context, *Call) (any, error) {
	switch t {
	case reflect.TypeFor[context.Context]():
		return func(ctx context.Context, _ *Call) (any, error) { return ctx, nil }
	case reflect.TypeFor[*Call]():
		return func(_ context.Context, c *Call) (any, error) { return c, nil }
	case reflect.TypeFor[*tabs.Browser]():
		return func(ctx context.Context, c *Call) (any, error) { return c.browser(ctx) }
	case reflect.TypeFor[*tabs.Tab]():
		return func(_ context.Context, c *Call) (any, error) { return c.tab() }
	}
	return nil
}

// env resolves the secrets, paths and functions in a call's arguments.
type env struct{ *Call }

func (e env) Secret(name string) (string, error) {
	if answer, asked := e.Session.answers.values.Load(name); asked {
		return answer.(string), nil
	}
	value, set := e.Cell.Secrets[name]
	if !set {
		return "", protocol.Errorf(protocol.CodeInputRequired, "there is no secret %q", name).
			WithHint("set TABREPL_SECRET_%s in the environment of the client", name)
	}
	return value, nil
}

func (e env) Path(path string) (string, error) { return e.Cell.Fence.Resolve(path) }

func (e env) Function(id int, source string) schema.Function {
	return schema.Function{
		Source:  source,
		Release: func() { e.Callbacks.Release(id) },
		Invoke: func(ctx context.Context, args ...any) (schema.Value, error) {
			encoded := make([][]byte, len(args))
			for i, arg := range args {
				var err error
				if encoded[i], err = json.Marshal(arg, protocol.JSONOptions()); err != nil {
					return schema.Value{}, err
				}
				encoded[i] = e.Session.Secrets.JSON(encoded[i])
			}
			result, err := e.Callbacks.Invoke(ctx, id, encoded)
			return schema.NewValue("the callback's result", result, e), err
		},
	}
}
