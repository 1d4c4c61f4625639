// Package habits respells calls from Puppeteer, Playwright and other REPLs as ours, for errors.
//
// It works on the failing cell's source, so that the spelling has the user's own arguments and can
// be run as it stands. Nothing here makes such a call work: one spelling is what keeps help short.
package habits

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// locators are the members that give a locator, each with the field of a target that it stands for.
func locators() map[string]string {
	return map[string]string{
		"locator": "selector", "frameLocator": "frame", "getByRole": "role", "getByText": "text",
		"getByLabel": "label", "getByPlaceholder": "placeholder", "getByTestId": "testid", "getByAltText": "name",
	}
}

// Members lists what people call on a holder ("Tab", "browser" or "browser.tabs"). Some are ours too.
func Members(holder string) []string {
	if holder != "Tab" {
		return slices.Collect(maps.Keys(browserSpellings()[holder]))
	}
	names := locators()
	maps.Copy(names, elementSpellings())
	maps.Copy(names, pageSpellings())
	return slices.Collect(maps.Keys(names))
}

// Member spells a call of one of Members. args stand in where the site does not show the call.
func Member(holder, name string, site Site, args []string) string {
	chain := site.chainWith(name)
	links, _ := readChain(chain)
	at := slices.IndexFunc(links, func(l link) bool { return l.name == name })
	if at < 1 {
		links, at = []link{{name: "tab"}, {name, args}}, 1
	}
	if holder != "Tab" {
		return fill(browserSpellings()[holder][name], "", "", links[at])
	}
	var receiver []string
	for _, l := range links[:at] {
		receiver = append(receiver, l.name)
	}
	tab := strings.Join(receiver, ".")
	return cmp.Or(assertionAbout(chain, site, tab), onPage(tab, links[at:]))
}

// Global says what to write for a name that is not defined, or gives "". tab is a variable that
// holds a tab, or "" if none does.
func Global(name string, site Site, tab string) string {
	rest := site.find(`(?:^|[^\w$.]|\.\.\.)(` + regexp.QuoteMeta(name) + `)(?:[^\w$]|$)`)
	links, length := readChain(rest)
	if links == nil {
		links, rest, length = []link{{name: name}}, name, len(name)
	}
	var open string
	if tab == "" {
		open, tab = "let tab = await browser.tabs.new(url); ", "tab"
	}
	switch name {
	case "page", "tab":
		if len(links) > 1 && links[1].name == "goto" && open != "" {
			return "there is no current page. Write: let tab = await browser.tabs.new(" + links[1].arg(0) + ")"
		}
		spelled := cmp.Or(assertionAbout(rest, site, tab), onPage(tab, links[1:]), "await "+tab+rest[len(name):length])
		return "there is no current page: a tab is a variable of yours. Write: " + open + spelled
	case "document", "window", "location", "localStorage", "sessionStorage", "getComputedStyle":
		return "cells run outside the page. Write: " + open + "await " + tab + ".evaluate(() => " + pageCode(site, rest[:length]) + ")"
	case "expect":
		return "write: " + assertion(tab, links)
	}
	last, spellings := links[min(1, len(links)-1)], globalSpellings()
	if spelling := cmp.Or(spellings[name+"."+last.name], spellings[name]); spelling != "" {
		return "write: " + fill(spelling, tab, "", last)
	}
	return ""
}

// Explain spells a call of any of Members with no arguments known, or gives "".
func Explain(name string) string {
	for _, holder := range []string{"Tab", "browser"} {
		if slices.Contains(Members(holder), name) {
			return Member(holder, name, Site{}, nil)
		}
	}
	return ""
}

// Refused says what to write for a method of ours that refused another library's arguments, or gives "".
func Refused(message string, site Site) string {
	if regexp.MustCompile(`^Tab\.evaluate(\(.*got \d+ arguments|: options (must be|has no property))`).MatchString(message) {
		links, _ := readChain(site.chainWith("evaluate"))
		at := slices.IndexFunc(links, func(l link) bool { return l.name == "evaluate" })
		if at != 1 || len(links[at].args) < 2 || regexp.MustCompile(`^\{\s*(arg|target|frame|timeout)`).MatchString(links[at].arg(1)) {
			return ""
		}
		call := links[at]
		if len(call.args) > 2 {
			call.args = []string{"args => (" + call.args[0] + ")(...args)", "[" + strings.Join(call.args[1:], ", ") + "]"}
		}
		return "write: " + onPage(links[0].name, []link{call})
	}
	for _, literal := range regexp.MustCompile(`'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"`).FindAllString(site.lineText(), -1) {
		if ours := selector(literal); ours != literal && strings.Contains(message, "{selector: "+`"`+literal[1:min(len(literal)-1, 3)]) {
			return "a string is a ref or plain CSS. In place of " + literal + ", write: " + ours
		}
	}
	return ""
}

// OnFound says what to write for a method called on an entry of find, which is plain data, or gives "".
func OnFound(name string, site Site, tab string) string {
	links, _ := readChain(site.chainWith(name))
	if len(links) != 2 {
		links = []link{{name: "entry"}, {name: name}}
	}
	if spelling := elementSpellings()[name]; spelling != "" && tab != "" {
		return "an entry of find is a target, and has no methods. Write: " + fill(spelling, tab, links[0].name, links[1])
	}
	return ""
}

// Awaited spells the use of a member of what a call of the method gives, with the await that it lacked.
func Awaited(method, member string, site Site) string {
	name := method[strings.LastIndexByte(method, '.')+1:]
	call := strings.ToLower(method[:1]) + method[1:] + "(…)"
	rest := site.find(`((?:[\w$]+\.)*` + regexp.QuoteMeta(name) + `)\(`)
	if open := strings.IndexByte(rest, '('); open >= 0 {
		if _, size := readList(rest[open:min(len(rest), maxCall)]); size > 0 {
			call, rest = rest[:open+size], rest[open+size:]
		}
	}
	if member == "" || !strings.HasPrefix(rest, "."+member) {
		return "await " + call
	}
	_, length := readChain(rest)
	return "(await " + call + ")" + rest[:length]
}

// pageCode is the whole of the failing line if that is one expression, and else only the chain.
func pageCode(site Site, chain string) string {
	line := regexp.MustCompile(`^(?:return\s|(?:const|let|var)\s+[\w$]+\s*=)?\s*(.*?);?$`).FindStringSubmatch(site.lineText())[1]
	_, length := readList("(" + line + ")")
	statement := regexp.MustCompile(`;|//|[,.]$|\b(?:await|console|for|if|while|const|let|var)\b`)
	if length == len(line)+2 && length < maxCall && strings.Contains(line, chain) && !statement.MatchString(line) {
		return line
	}
	return chain
}

// onPage spells the links that follow a page. It gives "" for what is no habit.
func onPage(tab string, links []link) string {
	target, links := locate(links)
	if len(links) == 0 {
		if target == "" {
			return ""
		}
		return fill("await @.find(#t)", tab, target, link{}) + " // or pass that target to an action, such as " + tab + ".click"
	}
	call := links[0]
	if spelling := pageSpellings()[call.name]; spelling != "" {
		return fill(spelling, tab, target, call)
	}
	spelling := elementSpellings()[call.name]
	switch {
	case target != "":
		spelling = cmp.Or(spelling, "await @.find(#t)")
	case call.name == "evaluate":
		spelling = "await @.evaluate(#1«, {arg: #2}»)"
	case call.name == "screenshot" || spelling == "":
		return ""
	default:
		target, call.args = selector(call.arg(0)), call.args[min(1, len(call.args)):]
	}
	return fill(spelling, tab, target, call)
}

// locate turns the locators that links start with into a target, and returns the links after them.
func locate(links []link) (target string, rest []link) {
	var fields []string
	text := func() string { return "{" + strings.Join(fields, ", ") + "}" }
	add := func(name, value string) {
		if value != "" {
			fields = append(fields, name+": "+value)
		}
	}
	for ; len(links) > 0; links = links[1:] {
		l := links[0]
		field := locators()[l.name]
		switch {
		case field != "":
			outer := fields
			if len(fields) > 0 && !strings.HasPrefix(fields[0], "frame:") {
				outer = []string{"within: " + text()}
			}
			fields = []string{field + ": " + l.arg(0)}
			if inner := selector(l.arg(0)); field == "selector" && strings.HasPrefix(inner, "{") {
				fields[0] = strings.Trim(inner, "{}")
			} else if field == "name" {
				fields = append([]string{"role: 'img'"}, fields...)
			}
			add("name", option(l.arg(1), "name"))
			add("hasText", option(l.arg(1), "hasText"))
			fields = append(fields, outer...)
		case fields != nil && l.name == "filter":
			add("hasText", option(l.arg(0), "hasText"))
			if has := option(l.arg(0), "has"); has != "" {
				add("has", targetOf(has))
			}
		case fields != nil && (l.name == "first" || l.name == "nth"):
			add("nth", cmp.Or(l.arg(0), "0"))
		case fields != nil && l.name == "last":
			return "(await @.find(" + text() + ")).at(-1)", links[1:]
		case fields == nil:
			return "", links
		default:
			return text(), links
		}
	}
	if fields == nil {
		return "", nil
	}
	return text(), nil
}

// targetOf respells the source of a locator or a selector.
func targetOf(source string) string {
	if links, _ := readChain(source); len(links) > 1 {
		if target, _ := locate(links[1:]); target != "" {
			return target
		}
	}
	return selector(source)
}

// selector respells a literal in the selector languages that are not CSS.
func selector(source string) string {
	for _, form := range [][2]string{
		{`^(['"])text[=/]['"]?(.*?)['"]*$`, "{text: $1$2$1}"},
		{`^(['"])(?:@|\[?(?:aria-)?ref=)(e\d+)\]?['"]$`, "$1$2$1"},
		{`^(['"])(?:xpath[=/])?(//.*)$`, "{xpath: $1$2}"},
		{`^(['"])(.+):(?:has-text|contains)\(\\?['"](.*?)\\?['"]\)['"]$`, "{selector: $1$2$1, hasText: $1$3$1}"},
	} {
		if pattern := regexp.MustCompile(form[0]); pattern.MatchString(source) {
			return pattern.ReplaceAllString(source, form[1])
		}
	}
	return source
}

// assertionAbout spells the expect(...) whose argument is the source that rest starts with, or gives "".
func assertionAbout(rest string, site Site, tab string) string {
	before, inside := strings.CutSuffix(site.Source[:len(site.Source)-min(len(rest), len(site.Source))], "expect(")
	if !inside || strings.HasSuffix(before, ".") {
		return ""
	}
	links, _ := readChain(site.Source[len(before):])
	return assertion(tab, links)
}

func assertion(tab string, links []link) string {
	last := links[len(links)-1]
	condition := assertionSpellings()[last.name]
	if condition == "" || len(links) != 2 {
		return "await " + tab + ".expect({text, target, …}) for a page, or assert.equal(" + cmp.Or(links[0].arg(0), "actual") + ", expected) for a value"
	}
	return fill("await @.expect({"+condition+"})", tab, targetOf(links[0].arg(0)), last)
}

// fill writes a call's parts into a spelling.
func fill(spelling, tab, target string, call link) string {
	options := call.arg(max(0, len(call.args)-1))
	hidden := option(options, "hidden") == "true" || slices.Contains([]string{"hidden", "detached"}, strings.Trim(option(options, "state"), `'"`))
	values := map[string]string{
		"@": tab, "#t": strings.Replace(target, "(await @.", "(await "+tab+".", 1), "#1": call.arg(0), "#2": call.arg(1),
		"#target": targetOf(call.arg(0)), "#timeout": option(options, "timeout"),
		"#visible": map[bool]string{true: "false", false: "true"}[hidden],
		"#url":     regexp.MustCompile(`^(['"])\*+|\*+(['"])$`).ReplaceAllString(call.arg(0), "$1$2"),
	}
	slot := regexp.MustCompile(`@|#\w+`)
	spelling = regexp.MustCompile(`«.*?»`).ReplaceAllStringFunc(spelling, func(part string) string {
		if values[slot.FindString(part)] == "" {
			return ""
		}
		return strings.Trim(part, "«»")
	})
	return slot.ReplaceAllStringFunc(spelling, func(name string) string { return cmp.Or(values[name], "…") })
}
