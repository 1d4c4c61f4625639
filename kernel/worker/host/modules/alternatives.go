package modules

import "strings"

// alternative says what to use in place of a well-known module that is missing.
func alternative(specifier string) string {
	if strings.HasPrefix(specifier, "http:") || strings.HasPrefix(specifier, "https:") {
		return "modules are not loaded from the network; install it with npm, or save it to a file"
	}
	name, prefixed := strings.CutPrefix(specifier, "node:")
	name, _, _ = strings.Cut(name, "/")
	switch name {
	case "http", "https", "http2", "net", "tls", "dgram", "dns", "node-fetch", "undici":
		return "use the global fetch"
	case "child_process", "cluster":
		return "run the program from your shell, and read its output with node:fs"
	case "worker_threads":
		return "use promises, or browser.map to work in several tabs at once"
	case "stream":
		return "read and write whole values with node:fs or fetch"
	case "zlib":
		return "fetch already decompresses responses; for files use a pure-JS package such as fflate"
	case "readline", "tty", "repl":
		return "use ask(question) for input, and split('\\n') for the lines of a file"
	case "querystring":
		return "use URLSearchParams"
	case "string_decoder":
		return "use TextDecoder"
	case "punycode":
		return "use URL, which encodes host names"
	case "vm":
		return "use new Function, or tab.evaluate"
	case "v8":
		return "use structuredClone, or tab.heap for a page's memory"
	case "test":
		return "use node:assert, and `tabrepl replay` to run notebooks as tests"
	case "puppeteer", "puppeteer-core", "playwright", "playwright-core", "@playwright":
		return "use the global browser; help() lists its methods"
	case "async_hooks", "diagnostics_channel", "domain", "inspector", "trace_events", "wasi", "constants":
		prefixed = true
	}
	if prefixed {
		return "use a pure-JS package, or one of fs, fs/promises, path, os, url, util, assert, events, buffer, crypto and timers/promises"
	}
	return ""
}
