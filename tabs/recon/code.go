package recon

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tabrepl/tabrepl/tabs/network"
)

// maxInline is the longest URL or body that is written into code.
const maxInline = 1500

// credential finds a field that holds one, in a query, a form or JSON. Its last group is a query's value.
var credential = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)((?:pass(?:word|wd|code|phrase)?|pwd|secret|token|api_?-?key|\bkey|auth\w*|jwt|otp|csrf|xsrf|session_?(?:id)?|\bsig|signature|cvv|cvc)(?:=|\\?"\s*:|"\r\n))([^&#]*)`)
})

func withoutCredentials(address string) string {
	if parsed, err := url.Parse(address); err == nil && parsed.User != nil {
		parsed.User = nil
		address = parsed.String()
	}
	return credential().ReplaceAllString(address, "$1[masked]")
}

// setByBrowser reports whether a header is one that fetch adds by itself, or that a page may not set.
func setByBrowser(name string) bool {
	return slices.ContainsFunc([]string{":", "sec-", "proxy-", "if-", "accept-"}, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) ||
		slices.Contains(strings.Fields("cookie host origin referer user-agent connection content-length priority cache-control pragma dnt te"), name)
}

func quote(text string) string {
	quoted, _ := jsontext.AppendQuote(nil, text) // it replaces invalid UTF-8
	return string(quoted)
}

// code is a cell that repeats a request from the page. Cookies go by themselves. Whatever else may
// be a credential is read, when the cell runs, from the network log.
func code(d network.RequestDetail, pageURL string) string {
	var init, headers []string
	var fromLog []string
	value := func(text, inLog string, plain bool) string {
		if plain && len(text) <= maxInline && !network.IsMasked(text) {
			return quote(text)
		}
		fromLog = append(fromLog, inLog)
		return "sent." + inLog
	}
	if d.Method != http.MethodGet {
		init = append(init, "method: "+quote(d.Method))
	}
	for _, name := range slices.Sorted(maps.Keys(d.RequestHeaders)) {
		text := d.RequestHeaders[name]
		if !setByBrowser(name) && text != "*/*" {
			plain := name == "accept" || name == "x-requested-with" || name == "content-type" && !usesBoundary(d)
			headers = append(headers, quote(name)+": "+value(text, "requestHeaders["+quote(name)+"]", plain))
		}
	}
	if headers != nil {
		init = append(init, "headers: {"+strings.Join(headers, ", ")+"}")
	}
	switch body := d.RequestBody; {
	case d.RequestEncoding != "":
		init = append(init, "body: Uint8Array.from(atob("+value("", "requestBody", false)+"), c => c.charCodeAt(0))")
	case body != nil:
		init = append(init, "body: "+value(*body, "requestBody", !usesBoundary(d) && !credential().MatchString(*body)))
	}

	address := d.URL
	if page, err := url.Parse(pageURL); err == nil && strings.HasPrefix(address, page.Scheme+"://"+page.Host+"/") {
		if path := address[len(page.Scheme+"://"+page.Host):]; !strings.HasPrefix(path, "//") {
			address = path
		}
	} else if d.RequestHeaders["cookie"] != "" {
		init = append(init, `credentials: "include"`)
	}
	arguments := value(address, "url", withoutCredentials(address) == address)
	if init != nil {
		arguments += ", {" + strings.Join(init, ", ") + "}"
	}

	var text string
	if d.Method != http.MethodGet && d.Method != http.MethodHead {
		text = "// This sends the request again, which may change something.\n"
	}
	if fromLog == nil {
		return text + fmt.Sprintf("await tab.evaluate(async () => (await fetch(%s)).json())", arguments)
	}
	path, _, _ := strings.Cut(withoutCredentials(address), "?")
	// Any call to the address has the headers, in a later session too. Only this one has its URL and body.
	entry := "entries.at(-1)"
	if slices.Contains(fromLog, "url") || slices.Contains(fromLog, "requestBody") {
		entry = fmt.Sprintf("entries.find(entry => entry.id === %d)", d.ID)
	}
	// As one expression, it replaces none of the user's variables.
	return text + fmt.Sprintf("await tab.network.list({filter: %s, method: %s, failed: false})\n"+
		"  .then(({entries}) => tab.network.detail(%s, {reveal: true}))\n"+
		"  .then(({body, ...arg}) => tab.evaluate(async sent => (await fetch(%s)).json(), {arg}))",
		quote(fmt.Sprintf("%.*s", maxInline, path)), quote(d.Method), entry, arguments)
}

func usesBoundary(d network.RequestDetail) bool {
	return strings.Contains(d.RequestHeaders["content-type"], "boundary=")
}
