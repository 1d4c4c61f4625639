package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tabrepl/tabrepl/internal/testbin"
	"github.com/tabrepl/tabrepl/internal/testsite"
)

func TestLooking(t *testing.T) {
	site := testsite.New(testsite.Dir())
	defer site.Close()
	user := testbin.NewUser(t)
	user.Env = append(user.Env, `TABREPL_SECRET_CODE=top [e5] "secret"`)

	page := user.Eval(`let tab = await browser.tabs.new('` + site.URL + `/observe/dashboard.html'); await tab.observe()`)
	testbin.Contains(t, page, "Fleet overview · "+site.URL, `icon "gear"]`, "| Bo Chen | Idle | 15,371 |")

	t.Run("a node is a target, and a diff shows what it did", func(t *testing.T) {
		diff := user.With(t).Eval(`await tab.click((await tab.observe({format: 'nodes'})).nodes.find(n => n.name === 'Account')); await tab.observe({diff: true})`)
		testbin.Contains(t, diff, "expanded", `[menuitem "Sign out" e`)
		if strings.Contains(diff, "Bo Chen") {
			t.Errorf("the diff repeats the page:\n%s", diff)
		}
	})
	t.Run("next continues", func(t *testing.T) {
		user.With(t).Want(`let text = '', r = await tab.observe({viewport: false, maxChars: 900})
			for (text = r.text; r.next; text += r.text) r = await tab.observe(r.next)
			text === (await tab.observe({viewport: false, maxChars: 0})).text`, "true")
	})
	t.Run("rows keep the order of the columns", func(t *testing.T) {
		user.With(t).Want(`Object.keys((await tab.table({role: 'table'}))[0]).join()`, "column 1,Plate,Driver,Status,Mileage,column 6")
	})
	t.Run("escapes and pages do not uncover a secret", func(t *testing.T) {
		out := user.With(t).Eval(`await tab.fill('#search', secret('CODE')); console.log(await tab.observe()); await tab.read({maxChars: 16})`)
		if testbin.Contains(t, out, "secret CODE"); strings.Contains(out, "top") {
			t.Errorf("the secret shows:\n%s", out)
		}
	})
	t.Run("screenshots", func(t *testing.T) {
		user := user.With(t)
		testbin.Contains(t, user.Eval(`await tab.screenshot({path: 'shots/a.jpg'})`), "[image] ", "a.jpg (")
		if data, err := os.ReadFile(filepath.Join(user.Dir, "shots", "a.jpg")); err != nil || !strings.HasPrefix(string(data), "\xff\xd8") {
			t.Errorf("%v, or it is no JPEG", err)
		}
		testbin.Contains(t, user.Fails(1, "-e", `await tab.screenshot({path: 'a.gif'})`), "invalid_argument", ".png or .jpg")
	})
}
