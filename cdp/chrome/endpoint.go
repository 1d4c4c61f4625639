package chrome

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

const (
	// activePortFile, in a browser's profile folder, holds its debugging port and then its path.
	activePortFile = "DevToolsActivePort"
	// AutoPortVariable replaces the port that "auto" tries last.
	AutoPortVariable = "TABREPL_AUTO_PORT"
	usualPort        = "9222"
)

// channel is where a kind of browser keeps its default profile, under the user's settings folder.
type channel struct{ linux, darwin, windows string }

func channels() map[string]channel {
	return map[string]channel{
		"chrome":        {"google-chrome", "Google/Chrome", "Google/Chrome"},
		"chrome-beta":   {"google-chrome-beta", "Google/Chrome Beta", "Google/Chrome Beta"},
		"chrome-dev":    {"google-chrome-unstable", "Google/Chrome Dev", "Google/Chrome Dev"},
		"chrome-canary": {"google-chrome-canary", "Google/Chrome Canary", "Google/Chrome SxS"},
		"chromium":      {"chromium", "Chromium", "Chromium"},
		"edge":          {"microsoft-edge", "Microsoft Edge", "Microsoft/Edge"},
		"brave":         {"BraveSoftware/Brave-Browser", "BraveSoftware/Brave-Browser", "BraveSoftware/Brave-Browser"},
	}
}

func (c channel) folder() string {
	settings, _ := os.UserConfigDir() // without one, no file is found
	switch runtime.GOOS {
	case "windows":
		return filepath.Join(os.Getenv("LOCALAPPDATA"), c.windows, "User Data")
	case "darwin":
		return filepath.Join(settings, c.darwin)
	}
	return filepath.Join(settings, c.linux)
}

// place is somewhere that a browser may be running: an address, or a profile folder that names one.
type place struct {
	name    string // safe to show
	address *url.URL
	folder  string
	guessed bool // it comes from "auto", so its absence is no news
}

// Places is where to look for a running browser, in order.
type Places []place

// ParsePlaces reads a comma-separated list of ports, host:ports, URLs, channels, absolute paths of
// profile folders, and "auto". ownProfile is that of Start, where "auto" looks first.
func ParsePlaces(list, ownProfile string) (Places, error) {
	var places Places
	for _, entry := range splitList(list) {
		word := strings.ToLower(entry)
		known, isChannel := channels()[word]
		switch {
		case word == "auto":
			places = append(places, guesses(ownProfile)...)
		case isChannel:
			places = append(places, place{name: word, folder: known.folder()})
		case filepath.IsAbs(entry):
			places = append(places, place{name: entry, folder: entry})
		default:
			address, err := parseAddress(entry)
			if err != nil {
				return nil, &Error{
					Problem: fmt.Sprintf("%q is not a browser endpoint", Redact(entry)),
					Remedy: "give a port, host:port, an http or ws URL, auto, or a channel: " +
						strings.Join(slices.Sorted(maps.Keys(channels())), ", "),
				}
			}
			places = append(places, place{name: strings.TrimPrefix(Redact(address.String()), "http://"), address: address})
		}
	}
	return places, nil
}

// splitList leaves alone the commas in a URL's query.
func splitList(list string) (entries []string) {
	for entry := range strings.SplitSeq(list, ",") {
		if last := len(entries) - 1; last >= 0 && strings.Contains(entries[last], "?") && !strings.Contains(entry, "://") {
			entries[last] += "," + entry
		} else {
			entries = append(entries, strings.TrimSpace(entry))
		}
	}
	return entries
}

func guesses(ownProfile string) Places {
	places := Places{{name: "tabrepl chrome", folder: ownProfile, guessed: true}}
	for _, name := range slices.Sorted(maps.Keys(channels())) {
		order := len(places)
		if name == "chrome" {
			order = 1
		}
		places = slices.Insert(places, order, place{name: name, folder: channels()[name].folder(), guessed: true})
	}
	if address, err := parseAddress(cmp.Or(os.Getenv(AutoPortVariable), usualPort)); err == nil {
		places = append(places, place{name: address.Host, address: address, guessed: true})
	}
	return places
}

func parseAddress(entry string) (*url.URL, error) {
	if _, err := strconv.Atoi(strings.TrimPrefix(entry, ":")); err == nil {
		entry = "127.0.0.1:" + strings.TrimPrefix(entry, ":")
	}
	bare := !strings.Contains(entry, "://")
	if bare {
		entry = "http://" + entry
	}
	u, err := url.Parse(entry)
	if err != nil {
		return nil, err
	}
	if port, err := strconv.ParseUint(u.Port(), 10, 16); (bare || u.Port() != "") && (err != nil || port == 0) {
		return nil, errors.New("no port")
	}
	if u.Hostname() == "" || !slices.Contains([]string{"http", "https", "ws", "wss"}, u.Scheme) {
		return nil, errors.New("no host, or another scheme")
	}
	return u, nil
}

// activeAddress is the websocket URL that a running browser wrote in its profile folder.
func activeAddress(folder string) (*url.URL, error) {
	data, err := os.ReadFile(filepath.Join(folder, activePortFile))
	if err != nil {
		return nil, err
	}
	lines := strings.Fields(strings.TrimPrefix(string(data), "\uFEFF"))
	if len(lines) != 2 || !strings.HasPrefix(lines[1], "/") {
		return nil, errors.New("it does not hold a port and a path")
	}
	return parseAddress("ws://" + net.JoinHostPort("127.0.0.1", lines[0]) + lines[1])
}

// Reach reports whether one of the places is another name for an endpoint. It asks no browser.
func (places Places) Reach(e Endpoint) bool {
	return slices.ContainsFunc(places, func(p place) bool {
		address := p.address
		if address == nil {
			if address, _ = activeAddress(p.folder); address == nil {
				return false
			}
		}
		if isLocal(address) && isLocal(e.url) {
			return address.Port() == e.url.Port()
		}
		return address.String() == e.url.String()
	})
}

func isLocal(u *url.URL) bool {
	ip := net.ParseIP(u.Hostname())
	return u.Hostname() == "localhost" || ip.IsLoopback() || ip.IsUnspecified()
}

// Redact leaves out of a list of endpoints what may be credentials: user, password and query.
// It works on text, as one that does not parse is reported too.
func Redact(list string) string {
	shown, query, hasQuery := strings.Cut(list, "?")
	start := 0
	if scheme, _, found := strings.Cut(shown, "://"); found && !strings.Contains(scheme, "@") {
		start = len(scheme + "://")
	}
	if strings.Contains(query, "@") {
		return shown[:start] + "…" // the question mark may be part of a password
	}
	if at := strings.LastIndex(shown, "@"); at >= 0 {
		shown = shown[:start] + "…" + shown[at:]
	}
	if hasQuery {
		shown += "?…"
	}
	return shown
}

// Credentials lists the passwords and tokens in the places' URLs.
func (places Places) Credentials() (values []string) {
	for _, p := range places {
		if p.address == nil {
			continue
		}
		password, given := p.address.User.Password()
		if !given {
			password = p.address.User.Username()
		}
		values = append(values, password)
		for name, given := range p.address.Query() {
			if slices.ContainsFunc([]string{"token", "key", "secret", "pass", "auth", "sig"}, func(word string) bool {
				return strings.Contains(strings.ToLower(name), word)
			}) {
				values = append(values, given...)
			}
		}
	}
	return values
}
