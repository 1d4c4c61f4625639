package api

import (
	"cmp"
	"context"
	"net/url"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tabrepl/tabrepl/kernel/sites"
	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/protocol/schema"
	"github.com/tabrepl/tabrepl/tabs"
	"github.com/tabrepl/tabrepl/tabs/recon"
)

func siteMethods() []method {
	return []method{
		{
			Name: "tools.define", Params: "helper", Local: true, Handler: (func(definition) savedHelper)(nil),
			Doc: "Saves a function as a site helper, which any later session calls as sites.SITE.NAME(args). It becomes a plain module. " +
				"Small plain data and top-level functions that it uses are copied in; a tab must be a parameter, or be opened inside.",
			Example: `await tools.define({site: 'shop', name: 'heading', description: 'The main heading.', params: {tab: 'Tab'},
  run: async ({tab}) => (await tab.find('h1'))[0].text})
await sites.shop.heading({tab})`,
		},
		{
			Name: "tools.list", Params: "site?", Handler: listHelpers, Sync: true, AtOnce: true,
			Doc:     "Lists the saved helpers, without running any. A broken one has an error.",
			Example: `tools.list()`,
		},
		{
			Name: "sites.list", Handler: listSites, Sync: true, AtOnce: true,
			Doc:     "Lists the sites that have notes or helpers. help(site) shows both.",
			Example: `sites.list()`,
		},
		{
			Name: "sites.note", Params: "site, text, options?", Handler: noteSite,
			Doc:     "Adds a paragraph to a site's notes, for whoever opens it next, and gives the file's path.",
			Example: `await sites.note('shop', 'The search filters as you type: there is no button.')`,
		},
		{
			Name: "recon.discover", Params: "tab, options?", Handler: discover,
			Doc: "Lists the JSON endpoints that the page has called, with their shapes and the visible text that each supplies. " +
				"Each comes with code that calls it from the page, with its login. It sends no request itself.",
			Example: `await recon.discover(tab)`,
		},
		{Name: "tools.save", Params: "helper, declarations", Handler: saveHelper, Hidden: true},
		{Name: "tools.prepare", Params: "site, name, args?", Handler: prepareHelper, Hidden: true},
	}
}

type placement struct {
	Project bool `json:"project,omitzero" doc:"save in ./.tabrepl/sites, to commit, and not in the home folder"`
}

type definition struct {
	Site        string          `json:"site" doc:"its host, such as example.com, which covers subdomains"`
	Name        string          `json:"name"`
	Description string          `json:"description,omitzero"`
	Params      schema.JSON     `json:"params,omitzero" doc:"such as {tab: 'Tab', query: 'string', limit: 'number?'}; checked at each call"`
	Run         schema.Function `json:"run" doc:"gets the arguments as one object"`
	Notes       string          `json:"notes,omitzero" doc:"added to the site's notes"`
	placement
}

type savedHelper struct {
	Call     string `json:"call"`
	File     string `json:"file"`
	Previous string `json:"previous,omitzero" doc:"a copy of the module that it replaced"`
}

type siteListing struct {
	Site    string   `json:"site"`
	Helpers []string `json:"helpers"`
	Notes   bool     `json:"notes"`
}

func (c *Call) sites() sites.Store { return sites.In(c.Session.Home, c.Cell.Dir) }

func saveHelper(c *Call, d definition, declarations []string) (saved savedHelper, err error) {
	helper := sites.Helper{Site: d.Site, Name: d.Name, Description: d.Description, Params: jsontext.Value(d.Params)}
	draft, err := c.sites().Draft(helper, d.Run.Source, declarations, d.Project)
	if err == nil {
		_, err = c.Cell.Fence.Resolve(draft.File)
	}
	if err != nil {
		return saved, err
	}
	if masked := c.Session.Secrets.Text(draft.Source); masked != draft.Source {
		return saved, protocol.Errorf(protocol.CodeDenied, "the helper holds a secret's value, which must not go into a file").
			WithHint("write secret('NAME') in its place")
	}
	saved = savedHelper{Call: draft.Call(), File: draft.File}
	if draft.Previous != "" && draft.Previous != draft.Source { // a person may have edited it
		if saved.Previous, err = c.saveScratch(d.Name+"-*.js", writing([]byte(draft.Previous))); err != nil {
			return saved, err
		}
	}
	if err = draft.Write(); err == nil && d.Notes != "" {
		_, err = noteSite(c, d.Site, d.Notes, d.placement)
	}
	return saved, err
}

func noteSite(c *Call, site, text string, where placement) (string, error) {
	path, err := c.sites().NotesPath(site, where.Project)
	if err == nil {
		_, err = c.Cell.Fence.Resolve(path)
	}
	if err != nil {
		return "", err
	}
	return path, c.sites().Note(path, c.Session.Secrets.Text(text))
}

func listSites(c *Call) (list []siteListing) {
	for _, site := range c.sites().All() {
		list = append(list, siteListing{Site: site.Name, Helpers: site.HelperNames(), Notes: site.Notes != nil})
	}
	return list
}

func listHelpers(c *Call, only string) (list []sites.Helper, err error) {
	all := c.sites().All()
	if only != "" {
		site, err := c.sites().Find(only)
		if err != nil {
			return nil, err
		}
		all = []sites.Site{site}
	}
	for _, site := range all {
		for _, name := range site.HelperNames() {
			list = append(list, site.Helper(name))
		}
	}
	return list, nil
}

// preparedHelper is what the worker needs to call a helper whose arguments have been checked.
type preparedHelper struct {
	File     string                    `json:"file"`
	Defaults map[string]jsontext.Value `json:"defaults"`
}

func prepareHelper(c *Call, siteName, name string, args schema.Value) (preparedHelper, error) {
	site, err := c.sites().Find(siteName)
	if err != nil {
		return preparedHelper{}, err
	}
	if site.Helpers[name] == "" {
		hint := "it has only notes: see help('" + site.Name + "')"
		if len(site.Helpers) > 0 {
			hint = protocol.Suggest(name, site.HelperNames())
		}
		return preparedHelper{}, protocol.Errorf(protocol.CodeNotFound, "%s has no helper %q", site.Name, name).WithHint("%s", hint)
	}
	helper := site.Helper(name)
	if helper.Error != "" {
		return preparedHelper{}, protocol.Errorf(protocol.CodeFailed, "%s", helper.Error).WithHint("mend that file, or save the helper again with tools.define")
	}
	if len(args.Raw) == 0 {
		args = schema.NewValue("args", nil, nil)
	}
	defaults, err := helper.Check(args)
	if err != nil {
		call, _, _ := strings.Cut(helper.Help(), "\n")
		refusal := protocol.AsError(err)
		return preparedHelper{}, protocol.Errorf(refusal.Code, "%s: %s", helper.Call(), refusal.Message).WithHint("%s", cmp.Or(refusal.Hint, call))
	}
	return preparedHelper{File: helper.File, Defaults: defaults}, nil
}

func discover(ctx context.Context, c *Call, handle tabHandle, o recon.Options) (recon.Endpoints, error) {
	t, err := getTab(c, handle.tabKey)
	if err != nil {
		return nil, err
	}
	c.Cell.touch(t)
	return recon.Discover(ctx, t, o, c.privacy(false))
}

// tabHandle is a tabKey that is described as the handle that it mostly is.
type tabHandle struct{ tabKey }

func (*tabHandle) Forms() []any { return []any{(*tabs.Tab)(nil), ""} }

// siteHelp is the help on a host or a URL, or "".
func siteHelp(store sites.Store, topic string) string {
	var parts []string
	if name, err := sites.Name(topic); err == nil {
		for _, site := range store.For(name) {
			parts = append(parts, site.Help())
		}
	}
	return strings.Join(parts, "\n\n")
}

// announceSite says what is saved for the site that the cell's latest tab is on, once for each
// worker: a reset means a reader who has not heard it.
func (c *Call) announceSite() {
	c.Cell.mu.Lock()
	var address string
	if touched := c.Cell.touched; len(touched) > 0 {
		address = touched[len(touched)-1].URL()
	}
	checked := address == c.Cell.announced
	c.Cell.announced = address
	c.Cell.mu.Unlock()
	if checked {
		return
	}
	page, err := url.Parse(address)
	if err != nil || page.Host == "" {
		return
	}
	reader := c.Session.Subscriptions()
	for _, site := range c.sites().For(page.Host) {
		if told, _ := c.Session.announced.Swap(site.Name, reader); told == reader {
			continue
		}
		var has []string
		if site.Notes != nil {
			has = append(has, "notes")
		}
		if len(site.Helpers) > 0 {
			has = append(has, "helpers ("+strings.Join(site.HelperNames(), ", ")+")")
		}
		c.Session.Notify("%s has saved %s: see help('%[1]s')", site.Name, strings.Join(has, " and "))
	}
}
