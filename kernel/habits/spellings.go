package habits

// In a spelling, @ is the tab, #t the target, #1 and #2 the arguments that follow the target, and other
// slots are parts of those (see fill). A part in «» goes if its slot is empty.

// elementSpellings are called on a locator, or on a page with a selector first.
func elementSpellings() map[string]string {
	const (
		text    = "(await @.read({target: #t, format: 'text'})).text"
		texts   = "(await @.find(#t)).map(found => found.text)"
		inPage  = "await @.evaluate(#1, {target: #t«, arg: #2»})"
		all     = "await @.find(#t)"
		visible = "await @.expect({target: #t, visible: #visible}«, {timeoutMs: #timeout}»)"
	)
	return map[string]string{
		"click": "await @.click(#t)", "tap": "await @.click(#t)", "dblclick": "await @.dblclick(#t)",
		"hover": "await @.hover(#t)", "focus": "await @.focus(#t)",
		"check": "await @.check(#t)", "uncheck": "await @.uncheck(#t)",
		"fill": "await @.fill(#t, #1)", "clear": "await @.fill(#t, '')",
		"type": "await @.type(#t, #1)", "pressSequentially": "await @.type(#t, #1)",
		"press":        "await @.act({action: 'press', target: #t, value: #1})",
		"selectOption": "await @.select(#t, #1)", "select": "await @.select(#t, #1)",
		"setInputFiles": "await @.upload(#t, #1)", "uploadFile": "await @.upload(#t, #1)",
		"dragTo": "await @.drag(#t, #target)", "dragAndDrop": "await @.drag(#t, #target)",
		"scrollIntoViewIfNeeded": "await @.scroll(#t)",
		"screenshot":             "await @.screenshot({target: #t})",
		"textContent":            text, "innerText": text,
		"innerHTML":       "(await @.read({target: #t, format: 'html'})).text",
		"allTextContents": texts, "allInnerTexts": texts,
		"inputValue":   "await @.evaluate(field => field.value, {target: #t})",
		"getAttribute": "await @.evaluate((element, name) => element.getAttribute(name), {target: #t, arg: #1})",
		"isChecked":    "await @.evaluate(box => box.checked, {target: #t})",
		"isVisible":    "(await @.find(#t)).some(found => found.visible)",
		"isHidden":     "!(await @.find(#t)).some(found => found.visible)",
		"isEnabled":    "(await @.find(#t))[0].enabled", "isDisabled": "!(await @.find(#t))[0].enabled",
		"boundingBox": "(await @.find(#t))[0].box",
		"count":       "(await @.find(#t)).length",
		"all":         all, "$$": all, "querySelectorAll": all,
		"$": "(await @.find(#t))[0]", "querySelector": "(await @.find(#t))[0]",
		"waitFor": visible, "waitForSelector": visible,
		"evaluate": inPage, "$eval": inPage,
		"$$eval": "await @.evaluate(css => (#1)([...document.querySelectorAll(css)]), {arg: #t})",
	}
}

// pageSpellings are called on a page, and take no target.
func pageSpellings() map[string]string {
	const (
		observe  = "await @.observe(«{target: #t}»)"
		settle   = "await @.settle()"
		viewport = "await @.emulate({viewport: #1})"
	)
	return map[string]string{
		"snapshot": observe, "ariaSnapshot": observe, "snapshotForAI": observe, "_snapshotForAI": observe,
		"domSnapshot": observe, "takeSnapshot": observe, "accessibility": observe,
		"navigate": "await @.goto(#1)", "goBack": "await @.back()", "goForward": "await @.forward()",
		"content":           "await @.evaluate(() => document.documentElement.outerHTML)",
		"setContent":        "await @.goto('data:text/html;charset=utf-8,' + encodeURIComponent(#1))",
		"waitForTimeout":    "await sleep(#1)",
		"waitForNavigation": settle, "waitForLoadState": settle, "waitForNetworkIdle": settle,
		"waitForURL":      "await @.expect({url: #url})",
		"waitForFunction": "await @.expect({fn: #1})",
		"waitForResponse": "await @.click(target, {until: {response: #url}})",
		"waitForEvent":    "const {openedTabs, download, dialog} = await @.click(target)",
		"on":              "await @.cdp.on(event, fn) // or @.console.read(), @.network.list(), or the dialog, download and openedTabs in an action's result",
		"route":           "await @.network.route(#1, {status, headers, body})",
		"setViewport":     viewport, "setViewportSize": viewport,
		"setUserAgent": "await @.emulate({userAgent: #1})",
		"cookies":      "await browser.cookies.get()",
	}
}

// assertionSpellings are the conditions that expect(locator).NAME stands for.
func assertionSpellings() map[string]string {
	return map[string]string{
		"toBeVisible": "target: #t, visible: true", "toBeHidden": "target: #t, visible: false",
		"toBeEnabled": "target: #t, enabled: true", "toBeDisabled": "target: #t, enabled: false",
		"toBeChecked": "target: #t, checked: true", "toHaveValue": "target: #t, value: #1",
		"toHaveText": "target: #t, text: #1", "toContainText": "target: #t, text: #1",
		"toHaveCount": "target: #t, count: #1", "toHaveURL": "url: #url", "toHaveTitle": "title: #1",
	}
}

// browserSpellings are the members of browser and browser.tabs.
func browserSpellings() map[string]map[string]string {
	const (
		open = "let tab = await browser.tabs.new(«#1»)"
		list = "await browser.tabs.list()"
		last = "let tab = await browser.tabs.get((await browser.tabs.list()).at(-1))"
	)
	return map[string]map[string]string{
		"browser": {
			"newPage": "let tab = await browser.tabs.new(url)", "newContext": "let tab = await browser.tabs.new(url)",
			"newTab": open, "open": open, "goto": open, "navigate": open,
			"getPage": "let tab = await browser.tabs.named(#1)", "closePage": "await (await browser.tabs.get(#1)).close()",
			"pages": list, "listPages": list, "contexts": list, "close": "await session.finish()",
		},
		"browser.tabs": {"open": open, "create": open, "current": last, "selected": last, "active": last},
	}
}

// globalSpellings are other REPLs' globals, by their name or by that and a member's.
func globalSpellings() map[string]string {
	const open = "let tab = await browser.tabs.new(url)"
	return map[string]string{
		"nodeRepl": "console.log(#1)", "nodeRepl.emitImage": "await showImage(#1)",
		"display": "console.log(#1)", "print": "console.log(#1)",
		"saveScreenshot": "await tab.screenshot()",
		"chromium":       open, "puppeteer": open, "playwright": open, "context": open, "agent": open,
	}
}
