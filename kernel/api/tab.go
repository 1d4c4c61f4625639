package api

import (
	"context"
	"net/url"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	whatwg "github.com/nlnwa/whatwg-url/url"

	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/protocol/schema"
	"github.com/tabrepl/tabrepl/tabs"
)

func tabMethods() []method {
	return []method{
		{
			Name: "Tab.goto", Params: "url, options?", Handler: goTo,
			Doc:     "Goes to a URL and waits for DOMContentLoaded. An HTTP error is a status; a network error throws navigation_failed. A bare host gets https://, and /path is relative to the current page.",
			Example: `await tab.goto('/')`,
		},
		{
			Name: "Tab.back", Params: "options?", Handler: traverse("back", -1),
			Doc:     "Goes back one step in the tab's history.",
			Example: `await tab.goto('/?again'); await tab.back()`,
		},
		{
			Name: "Tab.forward", Params: "options?", Handler: traverse("forward", 1),
			Doc:     "Goes forward one step in the tab's history.",
			Example: `await tab.goto('/?again'); await tab.back(); await tab.forward()`,
		},
		{
			Name: "Tab.reload", Params: "options?", Handler: reload,
			Doc:     "Loads the page again. It also revives a crashed or unresponsive page.",
			Example: `await tab.reload()`,
		},
		{
			Name: "Tab.url", Handler: (*tabs.Tab).URL,
			Doc:     "Gives the address of the page. It works while the page is stuck or shows a dialog.",
			Example: `await tab.url()`,
		},
		{
			Name: "Tab.title", Handler: (*tabs.Tab).Title,
			Doc:     "Gives the title of the page.",
			Example: `await tab.title()`,
		},
		{
			Name: "Tab.close", Handler: closeTab, AtOnce: true,
			Doc:     "Closes the tab, whatever state it is in. Closing it again does nothing.",
			Example: `await (await browser.tabs.new()).close()`,
		},
		{
			Name: "Tab.evaluate", Params: "fnOrSource, options?", Handler: evaluate, Verbatim: true,
			Doc:     "Runs a function or source text in the page, and gives its awaited value. It cannot see the cell's variables: pass them as arg. Dates, Maps, Sets, NaN and undefined come back as they are.",
			Example: `await tab.evaluate(selector => document.querySelectorAll(selector).length, {arg: 'a'})`,
		},
		{
			Name: "Tab.dialog.accept", Params: "text?", Handler: acceptDialog,
			Doc:     "Accepts the open confirm or prompt, and reports what the page did next. text answers a prompt.",
			Example: `await tab.evaluate(() => prompt('Name?')).catch(() => tab.dialog.accept('Ada'))`,
		},
		{
			Name: "Tab.dialog.dismiss", Handler: dismissDialog,
			Doc:     "Cancels the open confirm or prompt.",
			Example: `await tab.evaluate(() => confirm('Delete?')).catch(() => tab.dialog.dismiss())`,
		},
	}
}

// pageURL returns the absolute URL that an address means, and holds a file's to the fence.
func (c *Call) pageURL(address, base string) (string, error) {
	u, err := tabs.ResolveURL(address, base)
	if err != nil {
		return "", err
	}
	switch u.Scheme() {
	case "view-source":
		inner, err := c.pageURL(strings.TrimPrefix(u.Href(false), "view-source:"), "")
		return "view-source:" + inner, err
	case "file":
		if err := c.Cell.checkFileURL(u); err != nil {
			return "", err
		}
		c.Session.browsers.files.Store(c.Cell)
		c.Session.guardFiles()
	}
	return u.Href(false), c.Session.Hosts().Check(u.Href(false))
}

func (c *Cell) checkFileURL(u *whatwg.Url) error {
	path, err := url.PathUnescape(u.Pathname())
	if err != nil || u.Hostname() != "" {
		return protocol.Errorf(protocol.CodeInvalidArgument, "%q is not the URL of a local file", u.Href(false)).
			WithHint("write file:///path/page.html, with three slashes, and %%25 for a percent sign")
	}
	if runtime.GOOS == "windows" {
		path = strings.TrimPrefix(path, "/")
	}
	_, err = c.Fence.Resolve(filepath.FromSlash(path))
	return err
}

// did notes an effect for the error of a stopped cell, if it came about.
func (c *Call) did(action string, err error) error {
	if err == nil {
		c.Cell.Did(action)
	}
	return err
}

func goTo(ctx context.Context, c *Call, t *tabs.Tab, address string, o tabs.NavigateOptions) (tabs.Navigation, error) {
	url, err := c.pageURL(address, t.URL())
	if err != nil {
		return tabs.Navigation{}, err
	}
	arrival, err := t.Goto(ctx, url, o)
	return arrival, c.did("goto "+url, err)
}

func traverse(name string, step int) any {
	return func(ctx context.Context, c *Call, t *tabs.Tab, o tabs.NavigateOptions) (tabs.Navigation, error) {
		arrival, err := t.Traverse(ctx, step, o)
		return arrival, c.did(name, err)
	}
}

func reload(ctx context.Context, c *Call, t *tabs.Tab, o tabs.NavigateOptions) (tabs.Navigation, error) {
	arrival, err := t.Reload(ctx, o)
	return arrival, c.did("reload", err)
}

func closeTab(ctx context.Context, c *Call) error {
	t, err := c.tab()
	if err != nil {
		return nil //nolint:nilerr // it is closed already
	}
	return c.did("close tab "+t.Name(), t.Close(ctx))
}

func evaluate(ctx context.Context, c *Call, t *tabs.Tab, script tabs.Script, o tabs.EvaluateOptions) (jsontext.Value, error) {
	o.Begun = c.Yield // its promise may wait for the next call
	return t.Evaluate(ctx, script, o)
}

func acceptDialog(ctx context.Context, c *Call, t *tabs.Tab, text *schema.Text) (tabs.Effects, error) {
	answer := tabs.DialogAnswer{Accept: true}
	if text != nil {
		answer.Text = &text.Value
	}
	effects, err := t.AnswerDialog(ctx, answer)
	return effects, c.did("accept dialog", err)
}

func dismissDialog(ctx context.Context, c *Call, t *tabs.Tab) (tabs.Effects, error) {
	effects, err := t.AnswerDialog(ctx, tabs.DialogAnswer{})
	return effects, c.did("dismiss dialog", err)
}
