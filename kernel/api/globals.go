package api

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tabrepl/tabrepl/protocol/schema"
)

type variable struct {
	Name    string `json:"name"`
	Kind    string `json:"kind" enum:"var,let,const,function,class"`
	Type    string `json:"type" doc:"the class of an object, or else its typeof"`
	Preview string `json:"preview" doc:"the start of the value, on one line"`
}

type mapOptions struct {
	Concurrency uint `json:"concurrency,omitzero" doc:"how many tabs work at once; 4 by default"`
}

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
		{
			Name: "session.vars", Local: true, Sync: true, Handler: (func() []variable)(nil),
			Doc:     "Lists the top-level bindings that cells have made.",
			Example: `session.vars().map(v => v.name)`,
		},
		{
			Name: "browser.map", Params: "items, fn, options?", Local: true,
			Handler: (func([]jsontext.Value, schema.Function, mapOptions) []jsontext.Value)(nil),
			Doc: "Calls fn(tab, item, index) for each item, several at a time, in tabs that it opens and closes. " +
				"The results come in order, a failure as its Error.",
			Example: `await browser.map([await tab.url()], async (t, url) => (await t.goto(url)).title, {concurrency: 2})`,
		},
	}
}
