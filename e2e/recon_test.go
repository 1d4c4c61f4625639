package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/tabrepl/tabrepl/internal/testbin"
)

const reconPage = `<body><script type=module>
const show = async (url, init) => document.body.append(Object.values(await (await fetch(url, init)).json())[0], document.createElement('br'))
await show('/cookie/1')
await show('/cookie/2')
await show('/bearer?page=1', {headers: {authorization: 'Bearer hush-1', 'x-csrf-token': 'hush-2'}})
await show('/query?access_token=hush-3')
await show('/graphql', {method: 'POST', headers: {'content-type': 'application/json'}, body: '{"operationName":"Cart"}'})
await show('/graphql', {method: 'POST', body: '{"operationName":"Login","password":"hush-4"}'})
await fetch('/')
document.title = 'ready'
</script>`

func TestReconGivesCodeThatCallsWithTheLogin(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		_, noCookie := r.Cookie("login")
		answers := map[string]bool{
			"cookie " + r.URL.Path[len(r.URL.Path)-1:]: strings.HasPrefix(r.URL.Path, "/cookie/") && noCookie == nil,
			"bearer ok": r.Header.Get("Authorization") == "Bearer hush-1" && r.Header.Get("X-Csrf-Token") == "hush-2",
			"query ok":  r.FormValue("access_token") == "hush-3",
			"cart ok":   strings.Contains(string(body), "Cart") && r.Header.Get("Content-Type") == "application/json",
			"login ok":  strings.Contains(string(body), "hush-4"),
		}
		for answer, given := range answers {
			if given {
				fmt.Fprintf(w, `{"text":%q,"unseen":"hush-5"}`, answer)
				return
			}
		}
		http.SetCookie(w, &http.Cookie{Name: "login", Value: "hush-6", HttpOnly: true})
		fmt.Fprint(w, reconPage)
	}))
	defer site.Close()
	u := testbin.NewUser(t)

	testbin.Contains(t, u.Eval(`let tab = await browser.tabs.new('`+shopURL(t)+`', {ready: {text: 'Oak tray'}}); await recon.discover(tab)`),
		"[0] GET http://127.0.0.1:", "shape: {products: {id: number, name: string, price: string, stock: number}[]}",
		`supplies products[].name: "Blue kettle", "Oak tray", "Linen apron"`,
		`code: await tab.evaluate(async () => (await fetch("/api/products?q=")).json())`)

	printed := u.Eval(`await tab.goto('` + site.URL + `', {ready: {title: 'ready'}}); const found = await recon.discover(tab); console.log(JSON.stringify(found)); found`)
	if strings.Contains(printed, "hush") || strings.Contains(printed, "products") {
		t.Errorf("a credential, or the last page's endpoint, is in:\n%s", printed)
	}
	u.Want(`found.map(endpoint => endpoint.supplies[0].text).join()`, "cookie 2,bearer ok,query ok,cart ok,login ok")
	for i, want := range []string{"cookie 2", "bearer ok", "query ok", "cart ok", "login ok"} {
		testbin.Contains(t, u.Eval(u.Eval(fmt.Sprintf(`found[%d].code`, i))), want)
	}
	testbin.Contains(t, u.Eval(`await recon.discover(tab, {filter: 'nothing'})`), "no JSON")
}
