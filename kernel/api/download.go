package api

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/protocol/schema"
	"github.com/tabrepl/tabrepl/tabs"
	"github.com/tabrepl/tabrepl/tabs/download"
)

// beginTimeout is how long a call with no timeoutMs waits for a download to begin.
const beginTimeout = 15 * time.Second

func downloadMethods() []method {
	return []method{
		{
			Name: "Tab.download", Params: "download?, options?", Handler: awaitDownload, Callbacks: true,
			Doc: "Waits until a download is whole, and gives its path. It is kept with the session's files, under a safe name that no other has. " +
				"With no download given, it takes the tab's latest, or waits for its next.",
			Example: `const {download} = await tab.goto('/orders.csv'); await tab.download(download)`,
		},
		{
			Name: "Tab.downloads", Handler: download.List, AtOnce: true,
			Doc:     "Lists the downloads of the tab and its popups, with their progress.",
			Example: `await tab.downloads()`,
		},
	}
}

// downloadKey is the id of a download, also taken from an object that has one.
type downloadKey string

func (*downloadKey) Forms() []any { return []any{tabs.Download{}, ""} }

func (k *downloadKey) Decode(v schema.Value) error {
	if memberOrSelf(v, "id").Into((*string)(k)) != nil || *k == "" {
		return v.Expected("the download in an action's result").WithHint("tab.download(result.download, options), or tab.download(null, options) for the latest")
	}
	return nil
}

// destination is a path that remembers its final slash, which names a folder that may not be there yet.
type destination struct {
	path   schema.Path
	folder bool
}

func (*destination) Forms() []any { return []any{""} }

func (d *destination) Decode(v schema.Value) error {
	var given string
	if err := v.Into(&given); err != nil {
		return err
	}
	d.folder = given != "" && os.IsPathSeparator(given[len(given)-1])
	return v.Into(&d.path)
}

type downloadOptions struct {
	Path       destination      `json:"path,omitzero" doc:"a file to copy it to, or a folder to copy it into; end a new folder with /"`
	OnProgress *schema.Function `json:"onProgress,omitzero" doc:"gets {bytes, totalBytes, ...} as it grows"`
	TimeoutMs  *tabs.Millis     `json:"timeoutMs,omitzero" doc:"default: 15000 for it to begin, and then the cell's deadline"`
}

func awaitDownload(ctx context.Context, c *Call, t *tabs.Tab, id downloadKey, o downloadOptions) (download.DownloadStatus, error) {
	c.Yield()
	progress := func(download.DownloadStatus) error { return nil }
	if o.OnProgress != nil {
		defer o.OnProgress.Release()
		progress = func(status download.DownloadStatus) error {
			_, err := o.OnProgress.Invoke(ctx, status)
			return err
		}
	}
	if o.TimeoutMs != nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, o.TimeoutMs.Or(0))
		defer cancel()
	}
	status, err := download.Wait(ctx, t, string(id), o.TimeoutMs.Or(beginTimeout), progress)
	switch {
	case errors.Is(err, context.DeadlineExceeded) && status.ID == "":
		return status, protocol.Errorf(protocol.CodeTimeout, "no download began within %s", o.TimeoutMs.Or(0)).WithHint("tab.downloads() lists the earlier ones")
	case errors.Is(err, context.DeadlineExceeded):
		return status, protocol.Errorf(protocol.CodeTimeout, "%q has %d bytes after %s, and is not whole", status.Filename, status.Bytes, o.TimeoutMs.Or(0)).
			WithHint("it goes on: wait again with tab.download('%s')", status.ID)
	case err != nil || o.Path.path == "":
		return status, err
	}
	if info, missing := os.Stat(string(o.Path.path)); o.Path.folder || missing == nil && info.IsDir() {
		status.Path, err = placeFile(status.Path, filepath.Join(string(o.Path.path), download.SafeName(status.Filename)), false)
		return status, err
	}
	saved, err := c.saveStream(o.Path.path, "download-*", func(w io.Writer) error { return copyFile(w, status.Path) })
	status.Path = saved.Path
	return status, err
}

func (s *Session) keepDownload(file, name string, ours bool) (string, error) {
	return placeFile(file, s.Files("downloads", name), ours)
}

// placeFile copies or moves a file to path, or to the first free name after it.
func placeFile(from, path string, move bool) (string, error) {
	file, err := createNumbered(path)
	if err != nil {
		return "", err
	}
	if !move {
		err = copyFile(file, from)
	}
	if err = errors.Join(err, file.Close()); err == nil && move {
		err = os.Rename(from, file.Name())
	}
	if err != nil {
		return "", errors.Join(err, os.Remove(file.Name()))
	}
	return file.Name(), nil
}

func copyFile(to io.Writer, path string) error {
	from, err := os.Open(path)
	if err != nil {
		return err
	}
	defer from.Close()
	_, err = io.Copy(to, from)
	return err
}
