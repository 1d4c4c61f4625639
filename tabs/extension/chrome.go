package extension

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/runtime"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tabrepl/tabrepl/cdp"
	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/tabs"
)

//go:embed bridge
var bridgeFiles embed.FS

// Chrome is a browser's extension APIs for tabs, windows and tab groups.
type Chrome struct {
	Browser *tabs.Browser
	// Folder is where the bridge is unpacked.
	Folder string
}

// bridge belongs to a browser. In one that is not ours it is there only during a call.
type bridge struct {
	mu      sync.Mutex
	session *cdp.Session
}

// ask calls a function of bridge/worker.js.
type ask func(function string, result any, args ...any) error

func (c Chrome) with(ctx context.Context, use func(ask) error) error {
	br, r := tabs.Part[bridge](c.Browser), of(c.Browser)
	br.mu.Lock()
	defer br.mu.Unlock()
	if br.session == nil || br.session.Err() != nil {
		files, _ := fs.Sub(bridgeFiles, "bridge") // the name is a constant
		if err := errors.Join(os.RemoveAll(c.Folder), os.CopyFS(c.Folder, files)); err != nil {
			return err
		}
		// Once it is asked for, it is seen through: an interrupt must not leave it in a user's browser.
		loading, cancel := context.WithTimeout(context.WithoutCancel(ctx), startLimit)
		defer cancel()
		id, err := r.install(loading, c.Browser, c.Folder)
		if err != nil {
			return err
		}
		if !c.Browser.Launched() {
			defer func() { br.session = nil; _ = r.uninstall(c.Browser, id).Wait(loading, nil) }()
		}
		if br.session, err = r.session(ctx, id); err != nil {
			return err
		}
	}
	return use(func(function string, result any, args ...any) error {
		encoded, err := json.Marshal(args, protocol.JSONOptions())
		if err != nil {
			return err
		}
		reply, err := cdp.Call(ctx, br.session, runtime.Evaluate, runtime.EvaluateParams{
			Expression: fmt.Sprintf("bridge.%s(...%s)", function, encoded), AwaitPromise: new(true), ReturnByValue: new(true),
		})
		if err != nil {
			return err
		}
		if reply.ExceptionDetails != nil {
			return protocol.Errorf(protocol.CodeFailed, "%s", strings.SplitN(reply.Result.Description, "\n", 2)[0])
		}
		return cdp.Unmarshal(reply.Result.Value, result)
	})
}

func offered(ask ask, method string) (methods []string, err error) {
	if err := ask("methods", &methods); err != nil || method == "" || slices.Contains(methods, method) {
		return methods, err
	}
	space, _, _ := strings.Cut(method, ".")
	if !slices.Contains([]string{"tabs", "windows", "tabGroups"}, space) {
		return nil, protocol.Errorf(protocol.CodeNotFound, "%q is not offered: browser.chrome has tabs, windows and tabGroups", method).
			WithHint("for other APIs, load an extension of your own with browser.extensions.load")
	}
	return nil, protocol.Errorf(protocol.CodeNotFound, "this browser has no chrome.%s", method).WithHint("%s", protocol.Suggest(method, methods))
}

// Call runs a method, such as tabs.query, and returns its result as JSON.
func (c Chrome) Call(ctx context.Context, method string, args []any) (jsontext.Value, error) {
	var guestTabs any
	if !c.Browser.Launched() {
		var ids []string
		for _, t := range c.Browser.Tabs() {
			ids = append(ids, t.ID())
		}
		guestTabs = ids
	}
	var outcome struct {
		JSON    string `json:"json"`
		Error   string `json:"error"`
		Invalid bool   `json:"invalid"`
		Denied  bool   `json:"denied"`
		// Instead is what a guest may call, if the method itself is denied.
		Instead []string `json:"instead"`
	}
	err := c.with(ctx, func(ask ask) error {
		if _, err := offered(ask, method); err != nil {
			return err
		}
		return ask("call", &outcome, method, args, guestTabs)
	})
	switch {
	case err != nil:
		return nil, err
	case outcome.Instead != nil:
		return nil, protocol.Errorf(protocol.CodeDenied, "%s is not offered in a browser that we attached to, for any tab", method).
			WithHint("there you may read, and on the session's tabs call %s", strings.Join(outcome.Instead, ", "))
	case outcome.Denied:
		return nil, protocol.Errorf(protocol.CodeDenied, "in a browser that we attached to, %s may change only tabs that this session opened or claimed, and take no focus", method).
			WithHint("name the tabs, and claim a user's with browser.user.claimTab")
	case outcome.Invalid:
		return nil, protocol.Errorf(protocol.CodeInvalidArgument, "%s", outcome.Error).WithHint("see browser.chrome.describe('%s')", method)
	case outcome.Error != "":
		return nil, protocol.Errorf(protocol.CodeFailed, "chrome.%s: %s", method, outcome.Error)
	}
	return jsontext.Value(outcome.JSON), nil
}

// ChromeMethod describes a method of browser.chrome, or lists them.
type ChromeMethod struct {
	Signature string   `json:"signature,omitzero" doc:"as this browser states it"`
	Doc       string   `json:"doc,omitzero"`
	Reference string   `json:"reference,omitzero" doc:"the URL of Chrome's documentation"`
	Methods   []string `json:"methods,omitzero" doc:"when no method was named"`
}

// Describe tells of one method, or with "" lists all that the browser has.
func (c Chrome) Describe(ctx context.Context, method string) (out ChromeMethod, err error) {
	err = c.with(ctx, func(ask ask) error {
		methods, err := offered(ask, method)
		if err != nil || method == "" {
			out.Methods = methods
			return err
		}
		space, name, _ := strings.Cut(method, ".")
		out.Doc, out.Reference = usage(method), "https://developer.chrome.com/docs/extensions/reference/api/"+space+"#method-"+name
		return ask("signature", &out.Signature, method)
	})
	return out, err
}

// usage names the fields that the signatures of the usual methods leave out.
func usage(method string) string {
	return map[string]string{
		"tabs.query":       "Finds tabs by {active, pinned, audible, url, title, groupId, windowId}; {} is all.",
		"tabs.create":      "Opens a tab: {url, active, pinned, index, windowId}.",
		"tabs.update":      "Changes a tab: {url, active, pinned, muted}.",
		"tabs.move":        "Moves tabs to {index, windowId}; index -1 is the end.",
		"tabs.group":       "Puts {tabIds} in a new group, or in {groupId}, and gives the group's id.",
		"tabs.ungroup":     "Takes tabs out of their groups.",
		"tabGroups.query":  "Finds groups by {title, color, collapsed, windowId}; {} is all.",
		"tabGroups.update": "Changes a group: {title, collapsed, color: grey, blue, red, yellow, green, pink, purple, cyan or orange}.",
		"tabGroups.move":   "Moves a group to {index, windowId}.",
		"windows.getAll":   "Lists the windows, with their tabs if {populate: true}.",
		"windows.create":   "Opens a window: {url, tabId, focused, width, height, left, top}.",
		"windows.update":   "Changes a window: {focused, state, width, height, left, top}.",
	}[method]
}
