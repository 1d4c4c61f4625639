package api

import "github.com/tabrepl/tabrepl/protocol/schema"

// globalMethods documents the globals that the worker implements itself.
func globalMethods() []method {
	return []method{
		{
			Name: "sleep", Params: "ms", Local: true, Handler: (func(float64))(nil),
			Doc:     "Waits for a number of milliseconds. To wait for a page, use Tab.expect.",
			Example: `await sleep(10)`,
		},
		{
			Name: "secret", Params: "name", Local: true, Sync: true, Handler: (func(string) schema.Secret)(nil),
			Doc:     "Gives a handle to TABREPL_SECRET_name in the client's environment. fill, type and headers accept it, and the cell never sees its value.",
			Example: `secret('PASSWORD')`,
		},
	}
}
