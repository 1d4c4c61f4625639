package chrome

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
)

// Resolve turns a port, a host:port, or an http or ws URL into the browser's websocket URL.
func Resolve(ctx context.Context, endpoint string) (string, error) {
	address := endpoint
	if _, err := strconv.ParseUint(address, 10, 16); err == nil {
		address = "127.0.0.1:" + address
	}
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	u, err := url.Parse(address)
	if err == nil && u.Host != "" {
		switch u.Scheme {
		case "ws", "wss":
			return address, nil
		case "http", "https":
			return askVersion(ctx, u)
		}
	}
	return "", &Error{
		Problem: fmt.Sprintf("%q is not a browser endpoint", endpoint),
		Remedy:  "give a port, a host:port, or an http or ws URL",
	}
}

func askVersion(ctx context.Context, base *url.URL) (string, error) {
	fail := func(cause any) (string, error) {
		return "", &Error{
			Problem: fmt.Sprintf("no browser answers at %s: %v", base.Host, cause),
			Remedy:  "start Chrome with --remote-debugging-port and a --user-data-dir of its own, or run `tabrepl chrome`",
		}
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, base.JoinPath("json", "version").String(), nil)
	if err != nil {
		return fail(err)
	}
	res, err := http.DefaultClient.Do(req)
	if err != nil {
		return fail(err)
	}
	defer res.Body.Close()
	var version struct {
		URL string `json:"webSocketDebuggerUrl"`
	}
	if json.UnmarshalRead(io.LimitReader(res.Body, 1<<20), &version) != nil || version.URL == "" {
		return fail("/json/version gave " + res.Status + " and no webSocketDebuggerUrl")
	}
	return version.URL, nil
}
