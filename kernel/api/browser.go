package api

import (
	"context"

	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/protocol/schema"
	"github.com/tabrepl/tabrepl/tabs"
)

func browserMethods() []method {
	return []method{
		{
			Name: "browser.tabs.new", Params: "url?, options?", Handler: newTab,
			Doc:     "Opens a tab, and goes to url as Tab.goto does. The browser starts on first use. If the page cannot be loaded, the tab is closed again.",
			Example: `await browser.tabs.new(await tab.url(), {name: 'second'})`,
		},
		{
			Name: "browser.tabs.named", Params: "name", Handler: namedTab,
			Doc:     "Gives the tab with this name, and opens a blank one if there is none.",
			Example: `await browser.tabs.named('docs')`,
		},
		{
			Name: "browser.tabs.get", Params: "tab", Handler: getTab,
			Doc:     "Gives an open tab by its id, its name, or an entry of browser.tabs.list or of an action's openedTabs.",
			Example: `await browser.tabs.get(tab.id)`,
		},
		{
			Name: "browser.tabs.list", Handler: listTabs,
			Doc:     "Lists the session's tabs. It never waits on a stuck tab, and marks it.",
			Example: `await browser.tabs.list()`,
		},
	}
}

type newTabOptions struct {
	Name string `json:"name,omitzero" doc:"default: a made-up one, such as warm-squid"`
	tabs.NavigateOptions
}

func newTab(ctx context.Context, c *Call, address *string, o newTabOptions) (*tabs.Tab, error) {
	var url string
	if address != nil {
		var err error
		if url, err = c.pageURL(*address, ""); err != nil {
			return nil, err
		}
	}
	b, err := c.browser(ctx)
	if err != nil {
		return nil, err
	}
	t, err := b.NewTab(ctx, o.Name)
	if err != nil {
		return nil, err
	}
	c.Cell.touch(t)
	if url == "" {
		return t, nil
	}
	if _, err = t.Goto(ctx, url, o.NavigateOptions); err == nil {
		c.Cell.Did("open " + url)
		return t, nil
	}
	failure := protocol.AsError(err)
	if t.URL() != "about:blank" && failure.Code != protocol.CodeNavigationFailed {
		return nil, failure.WithHint("the page came, and its tab is browser.tabs.get('%s')", t.Name())
	}
	_ = t.Close(context.WithoutCancel(ctx)) // nobody has a handle to it
	return nil, failure
}

func namedTab(ctx context.Context, c *Call, name string) (*tabs.Tab, error) {
	if name == "" {
		return nil, protocol.Errorf(protocol.CodeInvalidArgument, "a tab's name cannot be empty").WithHint("browser.tabs.new() makes one up")
	}
	b, err := c.browser(ctx)
	if err != nil {
		return nil, err
	}
	return b.Named(ctx, name)
}

// tabKey is a tab's id or name, also taken from an object that has one.
type tabKey string

func (*tabKey) Forms() []any {
	return []any{"", struct {
		TabID string `json:"tabId,omitzero"`
		ID    string `json:"id,omitzero"`
		Name  string `json:"name,omitzero"`
	}{}}
}

func (k *tabKey) Decode(v schema.Value) error {
	if v.IsObject() {
		for _, field := range []string{"id", "tabId", "targetId", "name"} {
			if member := v.Member(field); member.IsString() {
				return member.Into((*string)(k))
			}
		}
	}
	if !v.IsString() {
		return v.Expected("a tab's id, its name, or an entry that has one")
	}
	return v.Into((*string)(k))
}

func getTab(c *Call, key tabKey) (*tabs.Tab, error) {
	b := c.Session.browsers.current.Load()
	if b == nil {
		return nil, protocol.Errorf(protocol.CodeNotFound, "no tab has the id or name %q", key).WithHint("open one with browser.tabs.new(url)")
	}
	return b.Tab(string(key))
}

func listTabs(ctx context.Context, c *Call) ([]protocol.TabInfo, error) {
	if b := c.Session.RunningBrowser(); b != nil {
		return b.List(ctx)
	}
	return nil, nil
}
