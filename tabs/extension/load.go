package extension

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/chromedp/cdproto/extensions"

	"github.com/tabrepl/tabrepl/cdp"
	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/tabs"
)

// Load loads the unpacked extension in a folder, or loads it afresh, and waits for its service
// worker if it has one. A worker that fails leaves its error in the logs.
func Load(ctx context.Context, b *tabs.Browser, folder string) (Extension, error) {
	manifest, err := os.ReadFile(filepath.Join(folder, "manifest.json"))
	if err != nil {
		return Extension{}, protocol.Errorf(protocol.CodeNotFound, "%s is not an unpacked extension: %v", folder, err).WithHint("give the folder that holds manifest.json")
	}
	r := of(b)
	id, err := r.install(ctx, b, folder)
	if err != nil {
		return Extension{}, err
	}
	e := Extension{ID: id, Path: folder}
	if all, err := cdp.Call(ctx, b.Session(), extensions.GetExtensions, struct{}{}); err == nil { // an older Chrome does not say
		for _, info := range all.Extensions {
			if info.ID == id {
				e.Name, e.Version = info.Name, info.Version
			}
		}
	}
	r.locked(func() {
		r.loaded = append(slices.DeleteFunc(r.loaded, func(old Extension) bool { return old.ID == id }), e)
	})
	if bytes.Contains(manifest, []byte(`"service_worker"`)) {
		_, _ = r.session(ctx, id)
	}
	return e, context.Cause(ctx)
}
