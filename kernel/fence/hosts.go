package fence

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"

	"github.com/tabrepl/tabrepl/protocol"
)

// Hosts is what --allow-host allows, as ParseHosts gives it. An empty list allows every host.
type Hosts []string

// ParseHosts checks and normalises entries of the forms host, host:port and *.domain, and lists of
// them with commas. A URL stands for its host.
func ParseHosts(entries []string) (Hosts, error) {
	if len(entries) == 0 {
		return nil, nil
	}
	var hosts Hosts
	for entry := range strings.SplitSeq(strings.Join(entries, ","), ",") {
		written := strings.TrimSpace(entry)
		if _, rest, isURL := strings.Cut(written, "://"); isURL {
			written = strings.TrimSuffix(rest, "/")
		}
		if strings.Count(written, ":") > 1 && !strings.Contains(written, "[") {
			written = "[" + written + "]"
		}
		domain, wild := strings.CutPrefix(written, "*.")
		u, err := whatwg.Parse("http://" + domain)
		if err != nil || strings.ContainsAny(domain, `/\?#@`) || strings.ContainsAny(u.Host(), `*,;"'`) || wild && strings.Contains(domain, ":") {
			return nil, protocol.Errorf(protocol.CodeUsage, "--allow-host: %q is not a host", entry).
				WithHint("write example.com, example.com:8080 or *.example.com")
		}
		host := u.Host()
		switch {
		case wild:
			host = "*." + host
		case strings.HasSuffix(domain, ":80"):
			host += ":80"
		}
		hosts = append(hosts, host)
	}
	slices.Sort(hosts)
	return slices.Compact(hosts), nil
}

// Check fails with CodeDenied for an address on the network whose host is not allowed.
func (h Hosts) Check(address string) error {
	if len(h) == 0 {
		return nil
	}
	u, err := whatwg.Parse(address)
	if err != nil {
		return protocol.Errorf(protocol.CodeDenied, "%q has no host that --allow-host could allow", address)
	}
	usualPort, onNetwork := map[string]string{"http": "80", "ws": "80", "https": "443", "wss": "443"}[u.Scheme()]
	name := u.Hostname()
	allows := func(entry string) bool {
		return entry == name || entry == name+":"+cmp.Or(u.Port(), usualPort) || entry[0] == '*' && strings.HasSuffix(name, entry[1:])
	}
	if !onNetwork || slices.ContainsFunc(h, allows) {
		return nil
	}
	return protocol.Errorf(protocol.CodeDenied, "%s is not among the hosts that this session may reach (%s)", u.Host(), strings.Join(h, ", ")).
		WithHint("to allow it, run tabrepl stop, and start again with --allow-host %s as well", name)
}

// ChromeFlags make a launched browser keep to the list. Every connection of Chrome's goes through
// its resolver, even one to an IP address, unless a proxy or WebRTC makes it.
func (h Hosts) ChromeFlags() []string {
	if len(h) == 0 {
		return nil
	}
	var rules []string
	for _, entry := range h {
		if u := (url.URL{Host: entry}); u.Port() != "" {
			rules = append(rules, "MAP "+entry+" "+entry)
		} else {
			rules = append(rules, "EXCLUDE "+u.Hostname())
		}
	}
	return []string{
		"--host-resolver-rules=" + strings.Join(rules, ",") + ",MAP * ~NOTFOUND", "--no-proxy-server",
		"--webrtc-ip-handling-policy=disable_non_proxied_udp",
	}
}
