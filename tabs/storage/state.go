package storage

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/chromedp/cdproto/domstorage"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tabrepl/tabrepl/cdp"
	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/tabs"
)

// State is a storage-state file.
type State struct {
	Cookies []Cookie `json:"cookies"`
	Origins []Origin `json:"origins"`
}

// Origin is the localStorage of one origin.
type Origin struct {
	Origin       string `json:"origin"`
	LocalStorage []Item `json:"localStorage"`
	// IndexedDB is Playwright's. It is read only to say that it is not loaded.
	IndexedDB []jsontext.Value `json:"indexedDB,omitzero"`
}

// Item is one entry of localStorage.
type Item struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// visited is the origins that a browser's tabs have shown. Chrome cannot list those that hold data.
type visited struct {
	mu      sync.Mutex
	origins map[string]bool
}

func (v *visited) add(address string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if origin := originOf(address); origin != "" {
		if v.origins == nil {
			v.origins = map[string]bool{}
		}
		v.origins[origin] = true
	}
}

// originOf also takes a bare host.
func originOf(address string) string {
	u, err := tabs.ResolveURL(address, "")
	if err != nil {
		return ""
	}
	return tabs.Origin(u.Href(true))
}

// Hook is the tabs.Hook that notes the origins for Save: a page's, and those of the frames in its
// process, which are of its site. Other frames have a partition of their own, which the file cannot express.
func Hook(t *tabs.Tab, s *cdp.Session, kind string) {
	if kind == "page" {
		s.Handle(page.FrameNavigated.Method, func(raw jsontext.Value) {
			var e struct {
				Frame struct {
					URL string `json:"url"`
				} `json:"frame"`
			}
			if cdp.Unmarshal(raw, &e) == nil {
				tabs.Part[visited](t.Browser()).add(e.Frame.URL)
			}
		})
	}
}

// Save reads every cookie, and the localStorage of the origins that our tabs have shown and of more.
func Save(ctx context.Context, b *tabs.Browser, more []string) (state State, err error) {
	seen := tabs.Part[visited](b)
	for _, address := range more {
		if originOf(address) == "" {
			return state, notAnOrigin(address)
		}
		seen.add(address)
	}
	for _, t := range b.Tabs() {
		seen.add(t.URL())
	}
	seen.mu.Lock()
	origins := slices.Sorted(maps.Keys(seen.origins))
	seen.mu.Unlock()

	if state.Cookies, err = Cookies(ctx, b); err != nil {
		return state, err
	}
	err = visit(ctx, b, origins, func(t *tabs.Tab, i int, id *domstorage.StorageID) error {
		var found domstorage.GetDOMStorageItemsResult
		err := t.Call(ctx, t.Session(), domstorage.CommandGetDOMStorageItems, domstorage.GetDOMStorageItemsParams{StorageID: id}, &found)
		origin := Origin{Origin: origins[i]}
		for _, entry := range found.Entries {
			origin.LocalStorage = append(origin.LocalStorage, Item{entry[0], entry[1]})
		}
		if slices.SortFunc(origin.LocalStorage, func(a, b Item) int { return cmp.Compare(a.Name, b.Name) }); len(found.Entries) > 0 {
			state.Origins = append(state.Origins, origin)
		}
		return err
	})
	return state, err
}

// Parse reads a storage-state file.
func Parse(text string) (state State, err error) {
	if err := json.Unmarshal([]byte(text), &state, protocol.JSONOptions()); err != nil {
		return state, err
	}
	if state.Cookies == nil && state.Origins == nil {
		return state, errors.New(`it has neither "cookies" nor "origins"`)
	}
	for i, c := range state.Cookies {
		if c.SameSite == "None" && !c.Secure {
			state.Cookies[i].SameSite = "" // other browsers write this for "not given", and Chrome would drop it
		}
	}
	for _, origin := range state.Origins {
		if originOf(origin.Origin) == "" {
			return state, notAnOrigin(origin.Origin)
		}
	}
	return state, nil
}

func notAnOrigin(address string) error {
	return protocol.Errorf(protocol.CodeInvalidArgument, "%q is not an http or https origin", address)
}

// Load adds the state to what the browser has.
func Load(ctx context.Context, b *tabs.Browser, state State) error {
	if err := SetCookies(ctx, b, state.Cookies); err != nil {
		return err
	}
	var origins []string
	for _, origin := range state.Origins {
		origins = append(origins, originOf(origin.Origin))
	}
	return visit(ctx, b, origins, func(t *tabs.Tab, i int, id *domstorage.StorageID) error {
		var sent []*cdp.Pending
		for _, item := range state.Origins[i].LocalStorage {
			sent = append(sent, cdp.Send(t.Session(), domstorage.SetDOMStorageItem, domstorage.SetDOMStorageItemParams{StorageID: id, Key: item.Name, Value: item.Value}))
		}
		return t.Await(ctx, sent...)
	})
}

// visit shows a blank page of each origin in a tab of its own, as only such a page reaches the
// origin's storage. The sites get no request.
func visit(ctx context.Context, b *tabs.Browser, origins []string, at func(*tabs.Tab, int, *domstorage.StorageID) error) error {
	if len(origins) == 0 {
		return nil
	}
	t, err := b.NewTab(ctx, "")
	if err != nil {
		return err
	}
	defer t.Close(context.WithoutCancel(ctx))
	s := t.Session()
	cdp.On(s, fetch.RequestPaused, func(e *fetch.EventRequestPaused) {
		s.Send(fetch.CommandFulfillRequest, map[string]any{
			"requestId": e.RequestID, "responseCode": 200, "body": base64.StdEncoding.EncodeToString([]byte("<!doctype html>")),
			"responseHeaders": []fetch.HeaderEntry{{Name: "Content-Type", Value: "text/html"}},
		})
	})
	err = t.Await(ctx, s.Send(fetch.CommandEnable, nil), cdp.Send(s, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: true}))
	for i := 0; err == nil && i < len(origins); i++ {
		if _, err = t.Goto(ctx, origins[i]+"/", tabs.NavigateOptions{}); err == nil {
			err = at(t, i, &domstorage.StorageID{StorageKey: domstorage.SerializedStorageKey(origins[i] + "/"), IsLocalStorage: true})
		}
	}
	return err
}
