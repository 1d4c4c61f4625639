package chrome

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestCredentialsAreNeverShown(t *testing.T) {
	for _, list := range []string{
		"wss://me:hidden@host/path", "ws://host/?token=hidden&size=1,2", "me:hidden@host:1", "ftp://me:hid@den/hidden@host",
		"ws://me:hidden@host:port/", "ws://me:hidden?@host", "9222,wss://hidden@host?apiKey=hidden", "wss://host?user=me@example.com&token=hidden",
	} {
		places, err := ParsePlaces(list, "")
		shown := fmt.Sprint(Redact(list), err)
		for _, p := range places {
			shown += p.name
		}
		if strings.Contains(shown, "hidden") {
			t.Errorf("%s is shown as %s", list, shown)
		}
	}
}

func TestDiscovery(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/container/json/version" && r.Host != "localhost" {
			http.Error(w, "Host header is specified and is not an IP address or localhost.", http.StatusInternalServerError)
			return
		}
		fmt.Fprintf(w, `{"webSocketDebuggerUrl": "ws://%s/devtools/browser/new"}`, r.Host)
	}))
	defer server.Close()
	host := strings.TrimPrefix(server.URL, "http://")
	locate := func(list string) (Endpoint, error) {
		places, err := ParsePlaces(list, "")
		if err != nil {
			t.Fatal(err)
		}
		return places.Locate(t.Context())
	}
	if e, err := locate(server.URL + "/container"); err != nil || e.url.String() != "ws://"+host+"/devtools/browser/new" || e.host != "localhost" {
		t.Errorf("by a name that Chrome refuses: got %+v, %v", e, err)
	}

	profile := t.TempDir()
	_, port, _ := strings.Cut(host, ":")
	for written, want := range map[string]Reason{
		port + "\n/devtools/browser/old": NothingListening, // the port is now another browser's
		port:                             WrongEndpoint,
		"junk\n/devtools/browser/new":    WrongEndpoint,
	} {
		_ = os.WriteFile(filepath.Join(profile, activePortFile), []byte(written), 0o600)
		if _, err := locate(profile); !hasReason(err, want) {
			t.Errorf("%q: got %v, want %s", written, err, want)
		}
	}
}
