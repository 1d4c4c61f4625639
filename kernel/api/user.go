package api

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tabrepl/tabrepl/kernel/artifact"
	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/protocol/schema"
	"github.com/tabrepl/tabrepl/tabs"
)

const (
	openTabsPage = 50
	// inlineResult is the most bytes of JSON that session.finish gives back, and not in a file.
	inlineResult = 10_000
)

func userMethods() []method {
	return []method{
		{
			Name: "browser.user.openTabs", Params: "options?", Handler: openTabs,
			Doc:     "Lists the browser's tabs, the user's too, without touching any. Pass an item to browser.user.claimTab.",
			Example: `await browser.user.openTabs({query: 'shop', limit: 5})`,
		},
		{
			Name: "browser.user.claimTab", Params: "tab", Handler: claimTab,
			Doc:     "Takes control of one of the user's tabs, given {tabId}, until Tab.release. It stays where it is, and is not reloaded.",
			Example: `await browser.user.claimTab({tabId: tab.id})`,
		},
		{
			Name: "Tab.release", Handler: releaseTab,
			Doc:     "Gives the tab to the user, open and as it is. Its handle and refs stop working.",
			Example: `await (await browser.tabs.new()).release()`,
		},
		{
			Name: "session.finish", Params: "value?", Handler: finish, Verbatim: true,
			Doc:     "Ends a task: closes the tabs that we opened, releases those that we claimed, and gives value back whole, or if it is large, the path of a file that holds it.",
			Example: `await session.finish({title: await tab.title()})`,
		},
	}
}

type openTabsOptions struct {
	Query  string `json:"query,omitzero" doc:"a part of the URL or title, in any letter case"`
	Scope  string `json:"scope,omitzero" enum:"all,user,claimed,session" doc:"default all; user includes claimed; session is those that we control"`
	Limit  *uint  `json:"limit,omitzero" doc:"default 50"`
	Offset uint   `json:"offset,omitzero"`
}

type openTabsResult struct {
	Items      []tabs.OpenTab `json:"items"`
	Matched    int            `json:"matched" doc:"how many fit query and scope"`
	Total      int            `json:"total" doc:"how many the browser has"`
	HasMore    bool           `json:"hasMore"`
	NextOffset *uint          `json:"nextOffset" doc:"null on the last page"`
}

func openTabs(ctx context.Context, b *tabs.Browser, o openTabsOptions) (openTabsResult, error) {
	list, err := b.OpenTabs(ctx)
	result := openTabsResult{Total: len(list)}
	query := strings.ToLower(o.Query)
	list = slices.DeleteFunc(list, func(t tabs.OpenTab) bool {
		inScope := o.Scope == "" || o.Scope == "all" || t.Owner == o.Scope || t.Owner == "claimed"
		return !inScope || !strings.Contains(strings.ToLower(t.URL), query) && !strings.Contains(strings.ToLower(t.Title), query)
	})
	count := uint(len(list))
	start := min(o.Offset, count)
	end := start + min(*cmp.Or(o.Limit, new(uint(openTabsPage))), count-start)
	result.Items, result.Matched, result.HasMore = list[start:end], len(list), end < count
	if result.HasMore {
		result.NextOffset = &end
	}
	return result, err
}

func claimTab(ctx context.Context, c *Call, b *tabs.Browser, key tabKey) (*tabs.Tab, error) {
	t, answers, err := b.Claim(ctx, string(key))
	if err != nil {
		return nil, err
	}
	if !answers {
		c.Session.Notify("tab %s is claimed, but does not answer: it is busy, discarded or showing a dialog; tab.reload() loads it anew", t.Name())
	}
	c.Cell.touch(t)
	return t, nil
}

func releaseTab(ctx context.Context, c *Call) error {
	t, err := c.tab()
	if err != nil {
		return nil //nolint:nilerr // it is no longer ours
	}
	return t.Release(ctx)
}

type finished struct {
	Value    jsontext.Value `json:"value,omitzero"`
	Path     string         `json:"path,omitzero" doc:"of the file that holds a large value"`
	Closed   int            `json:"closed"`
	Released int            `json:"released"`
}

// finish sees to the value first: if that cannot be delivered, the tabs are still there.
func finish(ctx context.Context, c *Call, value schema.Value) (result finished, err error) {
	if !value.IsUndefined() {
		if err := artifact.CheckData(value); err != nil {
			return result, err
		}
	}
	limit := inlineResult
	if c.Cell.MaxOutput > 0 {
		limit = min(limit, c.Cell.MaxOutput/2)
	}
	switch {
	case len(value.Raw) <= limit:
		result.Value = value.Raw
	case value.IsString():
		result.Path, err = saveArtifact(c, "result.txt", value)
	case value.Tag() == protocol.TagBytes:
		result.Path, err = saveArtifact(c, "result.bin", value)
	default:
		result.Path, err = saveArtifact(c, "result.json", value)
	}
	if b := c.Session.RunningBrowser(); b != nil && err == nil {
		result.Closed, result.Released, err = b.Finish(ctx)
	}
	return result, err
}
