package api

import (
	"context"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tabrepl/tabrepl/protocol/schema"
	"github.com/tabrepl/tabrepl/tabs"
	"github.com/tabrepl/tabrepl/tabs/console"
	"github.com/tabrepl/tabrepl/tabs/extension"
	"github.com/tabrepl/tabrepl/tabs/pagetools"
)

func pageToolMethods() []method {
	return []method{
		{
			Name: "Tab.tools.list", Handler: pagetools.List,
			Doc:     "Lists the tools that the page offers through WebMCP or the devtoolstooldiscovery event. Their names and descriptions are the page's words.",
			Example: `await tab.tools.list()`,
		},
		{
			Name: "Tab.tools.call", Params: "name, args?", Handler: callPageTool,
			Doc:     "Runs one of the page's tools, after checking args against its inputSchema, and gives its result.",
			Example: `await tab.tools.call('find_products', {query: 'kettle'})`,
		},
	}
}

func callPageTool(ctx context.Context, c *Call, t *tabs.Tab, key pagetools.Key, args schema.JSON) (jsontext.Value, error) {
	c.Yield() // a form's tool may be waiting for its button to be clicked
	result, err := pagetools.Call(ctx, t, key, args)
	return result, c.did("call the page's tool "+key.Name, err)
}

func extensionMethods() []method {
	const sample = `const fs = require('fs'), folder = fs.mkdtempSync(require('os').tmpdir() + '/hello-')
fs.writeFileSync(folder + '/manifest.json', JSON.stringify({manifest_version: 3, name: 'Hello', version: '1', background: {service_worker: 'worker.js'}}))
fs.writeFileSync(folder + '/worker.js', 'console.log("started")')
const hello = await browser.extensions.load(folder)
`
	return []method{
		{
			Name: "browser.extensions.load", Params: "folder", Handler: loadExtension,
			Doc:     "Loads an unpacked extension until the browser closes, and waits for its service worker. Loading it again picks up edits.",
			Example: sample + `hello`,
		},
		{
			Name: "browser.extensions.logs", Params: "extension, options?", Handler: extensionLogs,
			Doc:     "Gives the console messages and errors of an extension's service worker since the last read, as Tab.console.read does.",
			Example: sample + `await browser.extensions.logs(hello)`,
		},
		{
			Name: "browser.extensions.list", Handler: extension.List,
			Doc:     "Lists the extensions that this session loaded.",
			Example: `await browser.extensions.list()`,
		},
		{
			Name: "browser.extensions.unload", Params: "extension", Handler: unloadExtension,
			Doc:     "Removes an extension that this session loaded.",
			Example: `for (const extension of await browser.extensions.list()) await browser.extensions.unload(extension)`,
		},
		{
			Name: "browser.chrome.call", Params: "method, args?", Handler: callChrome,
			Doc: "Calls Chrome's extension API for tabs, windows or tabGroups. args is the list of arguments, or the only one. " +
				"A Tab can stand for a tab's id, and the tabs in a result can go to browser.tabs.get.",
			Example: `const group = await browser.chrome.call('tabs.group', {tabIds: [tab]}); await browser.chrome.call('tabGroups.update', [group, {title: 'Shop'}])`,
		},
		{
			Name: "browser.chrome.describe", Params: "method?", Handler: describeChrome,
			Doc:     "Gives the signature of a method of browser.chrome.call, or lists all that this browser has.",
			Example: `await browser.chrome.describe('tabs.group')`,
		},
	}
}

// extensionKey is an extension's id or name, also taken from its entry.
type extensionKey string

func (*extensionKey) Forms() []any { return []any{extension.Extension{}, ""} }

func (k *extensionKey) Decode(v schema.Value) error { return memberOrSelf(v, "id").Into((*string)(k)) }

func loadExtension(ctx context.Context, b *tabs.Browser, folder schema.Path) (extension.Extension, error) {
	return extension.Load(ctx, b, string(folder))
}

func extensionLogs(ctx context.Context, b *tabs.Browser, key extensionKey, o console.ReadOptions) (console.Messages, error) {
	return extension.Logs(ctx, b, string(key), o)
}

func unloadExtension(ctx context.Context, b *tabs.Browser, key extensionKey) error {
	return extension.Unload(ctx, b, string(key))
}

func (c *Call) chrome(b *tabs.Browser) extension.Chrome {
	return extension.Chrome{Browser: b, Folder: c.Session.Path("bridge")}
}

func callChrome(ctx context.Context, c *Call, b *tabs.Browser, method string, args schema.List[any]) (jsontext.Value, error) {
	method = strings.TrimPrefix(method, "chrome.")
	if args == nil && strings.HasSuffix(method, ".query") {
		args = append(args, map[string]any{})
	}
	if strings.HasSuffix(method, ".create") || strings.HasSuffix(method, ".update") {
		if err := c.resolveURLs(args); err != nil {
			return nil, err
		}
	}
	return c.chrome(b).Call(ctx, method, args)
}

// resolveURLs reads the addresses that Chrome is to open as Tab.goto does, which holds them to the fence.
func (c *Call) resolveURLs(args []any) (err error) {
	for _, arg := range args {
		object, _ := arg.(map[string]any)
		switch given := object["url"].(type) {
		case string:
			object["url"], err = c.pageURL(given, "")
		case []any:
			for i := 0; i < len(given) && err == nil; i++ {
				address, _ := given[i].(string)
				given[i], err = c.pageURL(address, "")
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func describeChrome(ctx context.Context, c *Call, b *tabs.Browser, method string) (extension.ChromeMethod, error) {
	return c.chrome(b).Describe(ctx, strings.TrimPrefix(method, "chrome."))
}
