// Package fence confines a cell to the folders and the hosts that its sender allowed.
package fence

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tabrepl/tabrepl/protocol"
)

// maxLinks ends a chain of dangling links that leads back to itself.
const maxLinks = 40

// Fence is the folders that files may be in, and the folder that relative paths start from.
type Fence struct {
	Dir   string
	Roots []string
}

// Resolve makes path absolute, or fails with CodeDenied when it leads outside the fence, through
// ".." or through links. The file need not exist. Use the returned path, never the given one.
func (f Fence) Resolve(path string) (string, error) {
	if !filepath.IsAbs(path) {
		path = filepath.Join(f.Dir, path)
	}
	path = filepath.Clean(path)
	target, err := follow(path, maxLinks)
	if err != nil {
		return "", err
	}
	for _, root := range f.Roots {
		root, err := filepath.EvalSymlinks(root)
		if err != nil {
			continue
		}
		if relative, err := filepath.Rel(root, target); err == nil && filepath.IsLocal(relative) {
			return path, nil
		}
	}
	return "", protocol.Errorf(protocol.CodeDenied, "%s is outside the folders that cells may use (%s)", target, strings.Join(f.Roots, ", ")).
		WithHint("pass --allow-path %s", filepath.Dir(target))
}

// follow resolves links like filepath.EvalSymlinks, also where the end of the path does not exist:
// writing to a dangling link creates its target.
func follow(path string, links int) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	parent, base := filepath.Split(strings.TrimRight(path, string(filepath.Separator)))
	if !errors.Is(err, fs.ErrNotExist) || base == "" || links == 0 {
		return resolved, err
	}
	if parent, err = follow(parent, links); err != nil {
		return "", err
	}
	path = filepath.Join(parent, base)
	target, err := os.Readlink(path)
	if err != nil {
		return path, nil //nolint:nilerr // not a link, so it is where it seems to be
	}
	if !filepath.IsAbs(target) {
		// Not Join, which would cancel a ".." against a link before it.
		target = parent + string(filepath.Separator) + target
	}
	return follow(target, links-1)
}
