package e2e

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tabrepl/tabrepl/internal/testbin"
	"github.com/tabrepl/tabrepl/kernel/api"
	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/protocol/help"
	"github.com/tabrepl/tabrepl/repl/display"
)

func TestHelpFindsATopicHoweverItIsSpelled(t *testing.T) {
	u := testbin.NewUser(t)
	for topic, want := range map[string]string{
		"":                      "Guides, as help('workflow')",
		"Tab.act":               "Example: await tab.act(",
		"await tab.CLICK('e1')": "await tab.click(target",
		"openTabs":              "await browser.user.openTabs(",
		"network":               "tab.network.list(options?)  Lists",
		"target":                "Names match whole",
		"Condition":             "notText?: string | RegExp",
		"page.selectOption":     "Write: await tab.select(",
		"stale_ref":             "Observe again",
		"storage-state":         "browser.saveState(",
	} {
		testbin.Contains(t, u.OK("help", topic), want)
	}
	testbin.Contains(t, u.Fails(2, "help", "Tab.obsreve"), "did you mean help('Tab.observe')")
	testbin.Contains(t, u.OK("help", "--types"), "declare var browser:")
	if u.Status().Running {
		t.Error("help started a session")
	}
	u.Want(`help(browser.tabs.named)`, u.OK("help", "named"))
	u.Want(`help('forms')`, u.OK("help", "forms"))
}

// What help, a hint or the skill points to must be there.
func TestHelpPointsToWhatExists(t *testing.T) {
	manual := help.New(api.Table())
	for _, topic := range manual.Topics() {
		text, _ := manual.Text(topic)
		for _, link := range regexp.MustCompile(`help\('(\w+(?:\.\w+)*)'\)`).FindAllStringSubmatch(text, -1) {
			if _, err := manual.Text(link[1]); err != nil && link[1] != "example.com" {
				t.Errorf("%s: %v", topic, err)
			}
		}
		for _, call := range regexp.MustCompile(`\b((?:tab|browser|session|tools|recon)(?:\.\w+)+)\(`).FindAllStringSubmatch(text, -1) {
			if !slices.ContainsFunc(manual.Topics(), func(name string) bool { return strings.EqualFold(name, call[1]) }) {
				t.Errorf("%s mentions %s, which is no method", topic, call[1])
			}
		}
	}
}

func TestEveryExampleRuns(t *testing.T) {
	var examples [][2]string
	for _, method := range api.Table() {
		if !method.Hidden {
			examples = append(examples, [2]string{method.Name, method.Example})
		}
	}
	for _, guide := range help.Guides() {
		for i, example := range help.Examples(help.Guide(guide)) {
			examples = append(examples, [2]string{fmt.Sprintf("%s-%d", guide, i+1), example})
		}
	}

	pages, _ := filepath.Glob("../docs/*.md")
	for _, page := range append(pages, "../README.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for i, example := range help.Examples(string(text)) {
			if filepath.Base(page) != "reference.md" { // which is made of the methods' own
				examples = append(examples, [2]string{fmt.Sprintf("%s-%d", filepath.Base(page), i+1), example})
			}
		}
	}

	u, shop := testbin.NewUser(t), shopURL(t)
	u.Write("node_modules/lodash/index.js", "exports.groupBy = Object.groupBy")
	u.Write("helpers.ts", "export function signIn(name: string) {}")
	u.Write("config.json", "{}")
	u.Write("my-extension/manifest.json", `{"manifest_version": 3, "name": "Mine", "version": "1", "background": {"service_worker": "worker.js"}}`)
	u.Write("my-extension/worker.js", "console.log('started')")
	u.Eval("0")
	client, err := protocol.Dial(protocol.Session{Home: u.Home, Name: "default"})
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	run := func(t *testing.T, code string) {
		cell := protocol.Cell{
			Code: strings.ReplaceAll(code, "https://shop.example", shop), Dir: u.Dir, CanAsk: true,
			Secrets: map[string]string{"PASSWORD": "correct horse", "TOKEN": "Bearer battery"}, Params: map[string]string{"product": "Oak tray"},
		}
		result, err := client.Run(context.Background(), cell, func(event protocol.Event) {
			if event.Kind == protocol.EventAsk {
				_ = client.Answer("Augusta", false) // Run reports a broken link
			}
		})
		if err != nil {
			t.Fatal(err)
		}
		if result.Error != nil {
			t.Fatalf("%s\n%s", code, display.Failure(result))
		}
	}
	// A new tab is slow to make, so one serves until an example leaves something on it.
	lasting, spoiled := regexp.MustCompile(`network\.(route|block|set|auth)|emulate|cdp\.on|\.down\(|[iI]nitScript`), false
	for _, example := range examples {
		t.Run(example[0], func(t *testing.T) {
			if example[1] == "" {
				t.Fatal("there is no example")
			}
			run(t, fmt.Sprintf(`for (const {name} of await browser.tabs.list()) if (name !== 'shop' || %v) await (await browser.tabs.get(name)).close()
				var tab = await browser.tabs.named('shop')
				await tab.goto('%s', {ready: {text: 'Oak tray'}})`, spoiled, shop))
			spoiled = lasting.MatchString(example[1])
			run(t, example[1])
		})
	}
}
