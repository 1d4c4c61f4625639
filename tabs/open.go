package tabs

import (
	"context"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/target"

	"github.com/tabrepl/tabrepl/cdp"
	"github.com/tabrepl/tabrepl/protocol"
)

// NewTab opens a blank tab. With no name it gets a readable one.
func (b *Browser) NewTab(ctx context.Context, name string) (*Tab, error) {
	if name == "" {
		return b.open(ctx, name)
	}
	b.naming.Lock()
	defer b.naming.Unlock()
	if _, err := b.Tab(name); err == nil {
		return nil, invalid("browser.tabs.named(name) gets the tab, or opens it if there is none", "a tab named %q is already open", name)
	}
	return b.open(ctx, name)
}

// Named returns the tab of this name, and opens it if there is none.
func (b *Browser) Named(ctx context.Context, name string) (*Tab, error) {
	b.naming.Lock()
	defer b.naming.Unlock()
	if t, err := b.Tab(name); err == nil {
		return t, nil
	}
	return b.open(ctx, name)
}

func (b *Browser) open(ctx context.Context, name string) (*Tab, error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	// Once the tab is asked for, it is seen through: a cancelled call must not leave one that nobody lists.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), max(navigationTimeout, b.options.MinPatience))
	defer cancel()
	params := target.CreateTargetParams{URL: "about:blank"}
	if !b.Launched() {
		params.Background = new(true) // the user keeps the focus
	}
	created, err := cdp.Call(ctx, b.Session(), target.CreateTarget, params)
	if err != nil {
		return nil, browserError(err)
	}
	if name != "" {
		b.options.State.setName(created.TargetID, name)
	}
	t, err := b.Attach(ctx, created.TargetID)
	if err != nil {
		return nil, err
	}
	return t, t.await(WithPatience(ctx, navigationTimeout), t.started, nil)
}

// Attach makes the page with this target id one of our tabs, if it is not yet.
func (b *Browser) Attach(ctx context.Context, id target.ID) (*Tab, error) {
	if b.tab(id) == nil {
		if _, err := cdp.Call(ctx, b.Session(), target.AttachToTarget, attachParams(id)); err != nil {
			return nil, browserError(err)
		}
	}
	return b.Tab(string(id))
}

// Tab returns the open tab with this id or name.
func (b *Browser) Tab(idOrName string) (*Tab, error) {
	if err := b.Session().Err(); err != nil {
		return nil, browserError(err)
	}
	var names []string
	for _, t := range b.Tabs() {
		if t.ID() == idOrName || t.Name() == idOrName {
			return t, nil
		}
		names = append(names, t.Name())
	}
	if err := b.options.State.fate(target.ID(idOrName)); err != nil {
		return nil, err
	}
	hint := "open one with browser.tabs.new(url)"
	if len(names) > 0 {
		hint = "the open tabs are " + strings.Join(names, ", ")
	}
	return nil, fail(protocol.CodeNotFound, hint, "no tab has the id or name %q", idOrName)
}

// List describes our tabs. It asks the browser, not the pages, so a stuck one cannot hold it up.
func (b *Browser) List(ctx context.Context) ([]protocol.TabInfo, error) {
	tabs := b.Tabs()
	list := make([]protocol.TabInfo, len(tabs))
	var wg sync.WaitGroup
	for i, t := range tabs {
		wg.Go(func() {
			reason := t.StuckReason(ctx)
			list[i] = t.Describe(ctx)
			list[i].Stuck, list[i].Reason = reason != "", reason
		})
	}
	wg.Wait()
	return list, browserError(b.Session().Err())
}

// Describe returns what the browser knows of the tab, without asking the page.
func (t *Tab) Describe(ctx context.Context) protocol.TabInfo {
	l := protocol.TabInfo{ID: t.ID(), Name: t.Name(), URL: t.URL(), Claimed: t.claimed.Load()}
	if res, err := cdp.Call(ctx, t.browser.Session(), target.GetTargetInfo, target.GetTargetInfoParams{TargetID: t.id}); err == nil {
		l.Title = res.TargetInfo.Title
	}
	return l
}
