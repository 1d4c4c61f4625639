package e2e

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/tabrepl/tabrepl/cdp/chrome"
	"github.com/tabrepl/tabrepl/internal/testbin"
)

func zipOf(name, content string) []byte {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	header := &zip.FileHeader{Name: name}
	header.SetMode(0o755)
	file, _ := archive.CreateHeader(header)
	_, _ = file.Write([]byte(content))
	_ = archive.Close()
	return data.Bytes()
}

func TestInstall(t *testing.T) {
	t.Parallel()
	u := testbin.NewUser(t)
	system := u.OK("chrome", "--path")
	good := zipOf("chrome-test/chrome", "#!/bin/sh\nexec '"+system+"' \"$@\"\n")
	archives := map[string][]byte{
		"good": good, "cut": good[:len(good)/2], "junk": []byte("<h1>Sign in to this network</h1>"),
		"empty": zipOf("README", ""), "escaping": zipOf("../../chrome-test/chrome", ""), "flipped": bytes.Replace(good, []byte("exec"), []byte("exit"), 1),
	}
	mirror := newLoopback(t, func(w http.ResponseWriter, r *http.Request) {
		kind := r.FormValue("kind")
		switch {
		case r.URL.Path == "/list":
			fmt.Fprintf(w, `{"channels": {"Stable": {"version": %q, "downloads": {"chrome": [{"platform": %q, "url": "http://%s/zip?kind=%s"}]}}}}`,
				r.FormValue("version"), chrome.Platform(), r.Host, kind)
		case archives[kind] == nil:
			http.NotFound(w, r)
		case kind == "cut":
			w.Header().Set("Content-Length", strconv.Itoa(len(good)))
			fallthrough
		default:
			_, _ = w.Write(archives[kind])
		}
	})
	from := func(version, kind string) string {
		return "--from=" + mirror + "/list?version=" + version + "&kind=" + kind
	}
	for kind, cause := range map[string]string{
		"cut": "unexpected EOF", "junk": "not a valid zip", "empty": "holds no browser", "escaping": "cannot unpack", "flipped": "checksum", "missing": "404",
	} {
		testbin.Contains(t, u.Fails(1, "install", from("99.0.1", kind)), cause, "nothing was installed")
	}
	testbin.Contains(t, u.Fails(1, "install", from("../x", "good")), "not a list")
	_ = filepath.WalkDir(u.Home, func(path string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() && entry.Name() != ".lock" {
			t.Errorf("a failed install left %s", path)
		}
		return nil
	})

	testbin.Contains(t, u.Run("install", from("100.0.1", "good")).String(), "exit 0", "100%")
	u.OK("install", from("99.0.1", "good"))
	newest := u.OK("install", from("100.0.1", "missing")) // it is there, so nothing is downloaded
	if _, set := os.LookupEnv("TABREPL_CHROME"); !set && u.OK("chrome", "--path") != newest {
		t.Errorf("sessions would not launch %s", newest)
	}
	u.Want("(await browser.tabs.new('data:text/html,<title>Installed</title>')).title()", "Installed")
}
