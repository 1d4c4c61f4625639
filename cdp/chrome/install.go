package chrome

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/gofrs/flock"
)

const (
	// ReleasesURL lists the current builds of Chrome for Testing.
	ReleasesURL = "https://googlechromelabs.github.io/chrome-for-testing/last-known-good-versions-with-downloads.json"

	maxUnpacked = 4 << 30
	stallLimit  = time.Minute
	// partialFolder holds an install until it is whole. Installed never looks in it.
	partialFolder = ".partial"
)

// Release is one build of Chrome for Testing, for this machine.
type Release struct{ Version, URL string }

// Platform is this machine's name in the list of releases.
func Platform() string {
	here := runtime.GOOS + "/" + runtime.GOARCH
	if name, listed := map[string]string{
		"linux/amd64": "linux64", "darwin/amd64": "mac-x64", "darwin/arm64": "mac-arm64",
		"windows/386": "win32", "windows/amd64": "win64", "windows/arm64": "win64",
	}[here]; listed {
		return name
	}
	return strings.Replace(here, "/", "-", 1)
}

// Stable reads the current stable release from a list in the format of ReleasesURL.
func Stable(ctx context.Context, listURL string) (Release, error) {
	var body strings.Builder
	if err := download(ctx, listURL, &body, 16<<20, func(_, _ int64) {}); err != nil {
		return Release{}, err
	}
	var list struct {
		Channels map[string]struct {
			Version   string
			Downloads map[string][]struct{ Platform, URL string }
		}
	}
	err := json.Unmarshal([]byte(body.String()), &list, json.MatchCaseInsensitiveNames(true))
	stable := list.Channels["Stable"]
	if err != nil || versionNumbers(stable.Version) == nil {
		return Release{}, &Error{Problem: Redact(listURL) + " is not a list of Chrome for Testing releases", Remedy: "check the URL of --from"}
	}
	for _, build := range stable.Downloads["chrome"] {
		if build.Platform == Platform() {
			return Release{stable.Version, build.URL}, nil
		}
	}
	return Release{}, &Error{Problem: "Chrome for Testing has no build for " + Platform(), Remedy: "install your system's Chromium package"}
}

// Installed returns the newest browser that Install put in folder, or "".
func Installed(folder string) (path string) {
	entries, _ := os.ReadDir(folder)
	var newest []int
	for _, entry := range entries {
		if version := versionNumbers(entry.Name()); slices.Compare(version, newest) > 0 {
			if found := executableIn(filepath.Join(folder, entry.Name())); found != "" {
				newest, path = version, found
			}
		}
	}
	return path
}

func versionNumbers(version string) (numbers []int) {
	for part := range strings.SplitSeq(version, ".") {
		number, err := strconv.Atoi(part)
		if err != nil {
			return nil
		}
		numbers = append(numbers, number)
	}
	return numbers
}

func executableIn(folder string) string {
	for _, pattern := range []string{"*/chrome", "*/chrome.exe", "*/*.app/Contents/MacOS/*"} {
		if found, _ := fs.Glob(os.DirFS(folder), pattern); len(found) > 0 {
			return filepath.Join(folder, found[0])
		}
	}
	return ""
}

// Install puts the release in folder, unless it is there, and returns its executable. It appears
// whole or not at all. progress is told the bytes so far, and the total or -1.
func (r Release) Install(ctx context.Context, folder string, progress func(done, total int64)) (string, error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", err
	}
	lock := flock.New(filepath.Join(folder, ".lock"))
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return "", err
	}
	defer lock.Close()
	final, partial := filepath.Join(folder, r.Version), filepath.Join(folder, partialFolder)
	if path := executableIn(final); path != "" {
		return path, nil
	}
	unpacked := filepath.Join(partial, "unpacked")
	if err := errors.Join(os.RemoveAll(partial), os.MkdirAll(unpacked, 0o700)); err != nil {
		return "", err
	}
	defer os.RemoveAll(partial)
	archive, err := os.Create(filepath.Join(partial, "chrome.zip"))
	if err != nil {
		return "", err
	}
	if err := errors.Join(download(ctx, r.URL, archive, maxUnpacked, progress), archive.Close()); err != nil {
		return "", err
	}
	if err = unzip(archive.Name(), unpacked); err == nil && executableIn(unpacked) == "" {
		err = errors.New("it holds no browser")
	}
	if err != nil {
		return "", &Error{Problem: fmt.Sprintf("cannot unpack %s: %v", Redact(r.URL), err), Remedy: "nothing was installed; try again"}
	}
	if err := errors.Join(os.RemoveAll(final), os.Rename(unpacked, final)); err != nil {
		return "", err
	}
	return executableIn(final), nil
}

func download(ctx context.Context, address string, to io.Writer, limit int64, progress func(done, total int64)) error {
	ctx, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	stalled := time.AfterFunc(stallLimit, func() { giveUp(fmt.Errorf("nothing came for %v", stallLimit)) })
	defer stalled.Stop()
	fail := func(err error) error {
		if quoting, ok := errors.AsType[*url.Error](err); ok {
			err = quoting.Err
		}
		return &Error{
			Problem: fmt.Sprintf("cannot download %s: %v", Redact(address), err),
			Remedy:  "nothing was installed; check the network and HTTPS_PROXY, or name a mirror with --from",
		}
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return fail(err)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return fail(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fail(errors.New(response.Status))
	}
	counted := &counter{each: func(done int64) {
		stalled.Reset(stallLimit)
		progress(done, response.ContentLength)
	}}
	if _, err := io.Copy(io.MultiWriter(to, counted), http.MaxBytesReader(nil, response.Body, limit)); err != nil {
		return fail(err)
	}
	return nil
}

type counter struct {
	done int64
	each func(done int64)
}

func (c *counter) Write(data []byte) (int, error) {
	c.done += int64(len(data))
	c.each(c.done)
	return len(data), nil
}

// unzip keeps modes and links, which a macOS app needs. The root keeps every entry inside folder.
func unzip(path, folder string) error {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return err
	}
	defer archive.Close()
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer root.Close()
	room := uint64(maxUnpacked)
	for _, entry := range archive.File {
		if entry.UncompressedSize64 > room {
			return fmt.Errorf("it holds more than %d GiB", maxUnpacked>>30)
		}
		room -= entry.UncompressedSize64
		if err := extract(root, entry); err != nil {
			return err
		}
	}
	return nil
}

func extract(root *os.Root, entry *zip.File) error {
	if entry.Mode().IsDir() {
		return root.MkdirAll(filepath.Clean(entry.Name), 0o755)
	}
	if err := root.MkdirAll(filepath.Dir(entry.Name), 0o755); err != nil {
		return err
	}
	content, err := entry.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	if entry.Mode()&fs.ModeSymlink != 0 {
		target, err := io.ReadAll(io.LimitReader(content, 4096))
		return errors.Join(err, root.Symlink(string(target), entry.Name))
	}
	file, err := root.OpenFile(entry.Name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, entry.Mode().Perm()|0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}
