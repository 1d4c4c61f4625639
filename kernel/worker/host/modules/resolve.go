package modules

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tabrepl/tabrepl/protocol"
)

// A resolver finds files as Node does, except that an import, like a require,
// may leave out the extension or name a folder.
type resolver struct {
	allow     func(path string) (string, error)
	condition string // "import" or "require"
}

var (
	errNotFound    = errors.New("no such file")
	errNotExported = errors.New("its package.json does not export it")
)

type manifest struct {
	Name    string         `json:"name"`
	Type    string         `json:"type"`
	Main    any            `json:"main"`
	Exports jsontext.Value `json:"exports"`
	Imports jsontext.Value `json:"imports"`
}

func isPath(specifier string) bool {
	first, _, _ := strings.Cut(filepath.ToSlash(specifier), "/")
	return first == "." || first == ".." || filepath.IsAbs(specifier) || strings.HasPrefix(specifier, "file:")
}

// resolve returns the real path of the file that specifier means in dir.
func (r resolver) resolve(specifier, dir string) (string, error) {
	switch {
	case strings.HasPrefix(specifier, "file:"):
		address, err := url.Parse(specifier)
		if err != nil {
			return "", err
		}
		if drive := strings.TrimPrefix(address.Path, "/"); filepath.VolumeName(drive) != "" {
			return r.fileOrFolder(drive)
		}
		return r.fileOrFolder(address.Path)
	case filepath.IsAbs(specifier):
		return r.fileOrFolder(specifier)
	case isPath(specifier):
		if r.condition == "import" {
			specifier, _, _ = strings.Cut(specifier, "?") // the usual way to ask Node for new code
		}
		return r.fileOrFolder(filepath.Join(dir, specifier))
	case strings.HasPrefix(specifier, "#"):
		root, pkg, err := r.scope(dir)
		if err != nil {
			return "", err
		}
		return r.mapped(root, pkg.Imports, specifier)
	}
	return r.inPackage(specifier, dir)
}

func (r resolver) inPackage(specifier, dir string) (string, error) {
	segments := 1
	if strings.HasPrefix(specifier, "@") {
		segments = 2
	}
	parts := strings.Split(specifier, "/")
	name := strings.Join(parts[:min(segments, len(parts))], "/")
	subpath := "." + specifier[len(name):]
	if root, pkg, err := r.scope(dir); err == nil && pkg.Name == name && pkg.Exports != nil {
		return r.mapped(root, pkg.Exports, subpath)
	}
	for ; ; dir = filepath.Dir(dir) {
		root := filepath.Join(dir, "node_modules", name)
		if _, err := r.allow(root); err == nil {
			pkg, _, err := r.manifest(root)
			if err != nil {
				return "", err
			}
			if pkg.Exports.IsValid() && pkg.Exports.Kind() != 'n' {
				return r.mapped(root, pkg.Exports, subpath)
			}
			if path, err := r.fileOrFolder(filepath.Join(root, subpath)); !errors.Is(err, errNotFound) {
				return path, err
			}
		}
		if dir == filepath.Dir(dir) {
			return "", fmt.Errorf("%w in node_modules: run `npm install %s`, or pass --allow-path if it is installed "+
				"outside the current folder", errNotFound, name)
		}
	}
}

func (r resolver) fileOrFolder(path string) (string, error) {
	if found, err := r.file(path); !errors.Is(err, errNotFound) {
		return found, err
	}
	pkg, _, err := r.manifest(path)
	if err != nil {
		return "", err
	}
	main, _ := pkg.Main.(string)
	for _, entry := range []string{main, main + "/index", "index"} {
		if filepath.Clean(entry) == "." {
			continue
		}
		if found, err := r.file(filepath.Join(path, entry)); !errors.Is(err, errNotFound) {
			return found, err
		}
	}
	return "", errNotFound
}

func (r resolver) file(path string) (string, error) {
	if _, err := r.allow(path); err != nil {
		return "", err
	}
	candidates := []string{path, path + ".js", path + ".json", path + ".ts", path + ".mjs", path + ".cjs"}
	if stem, ok := strings.CutSuffix(path, "js"); ok {
		candidates = append(candidates, stem+"ts") // TypeScript names its imports by their output
	}
	for _, candidate := range candidates {
		if info, err := os.Stat(candidate); err == nil && info.Mode().IsRegular() {
			if _, err := r.allow(candidate); err != nil {
				return "", err
			}
			return filepath.EvalSymlinks(candidate)
		}
	}
	return "", errNotFound
}

// manifest reads the package.json in dir. One outside the fence is not found.
func (r resolver) manifest(dir string) (pkg manifest, found bool, err error) {
	path := filepath.Join(dir, "package.json")
	var text string
	if allowed, denied := r.allow(path); denied == nil {
		text, _ = protocol.ReadFile(allowed)
	}
	if text == "" {
		return pkg, false, nil
	}
	if err := json.Unmarshal([]byte(text), &pkg, jsontext.AllowDuplicateNames(true)); err != nil {
		return pkg, true, fmt.Errorf("%s: %w", path, err)
	}
	return pkg, true, nil
}

// scope finds the package that dir belongs to.
func (r resolver) scope(dir string) (root string, pkg manifest, err error) {
	for ; ; dir = filepath.Dir(dir) {
		pkg, found, err := r.manifest(dir)
		if found || dir == filepath.Dir(dir) || filepath.Base(dir) == "node_modules" {
			return dir, pkg, err
		}
	}
}

// mapped looks a subpath up in the "exports" or "imports" of the package at root.
func (r resolver) mapped(root string, table jsontext.Value, subpath string) (string, error) {
	entries := members(table)
	if len(entries) == 0 || !strings.HasPrefix(entries[0].name, ".") && !strings.HasPrefix(entries[0].name, "#") {
		entries = []member{{".", table}}
	}
	var best member
	var wildcard string
	for _, entry := range entries {
		if entry.name == subpath {
			best = entry
			break
		}
		prefix, suffix, pattern := strings.Cut(entry.name, "*")
		rest, starts := strings.CutPrefix(subpath, prefix)
		middle, ends := strings.CutSuffix(rest, suffix)
		star := strings.Index(best.name, "*")
		if pattern && starts && ends && (len(prefix) > star || len(prefix) == star && len(entry.name) > len(best.name)) {
			best, wildcard = entry, middle
		}
	}
	target, _ := r.target(best.value)
	switch target = strings.ReplaceAll(target, "*", wildcard); {
	case strings.HasPrefix(target, "./"):
		return r.file(filepath.Join(root, target))
	case target != "" && strings.HasPrefix(subpath, "#"):
		return r.inPackage(target, root)
	}
	return "", errNotExported
}

// target picks among conditions and fallbacks. A null matches, with no path.
func (r resolver) target(value jsontext.Value) (path string, matched bool) {
	if kind := value.Kind(); kind == '"' || kind == 'n' {
		err := json.Unmarshal(value, &path)
		return path, err == nil
	}
	for _, choice := range members(value) {
		switch choice.name {
		case "", "node", "default", r.condition:
			if path, matched = r.target(choice.value); matched {
				return path, true
			}
		}
	}
	return "", false
}

type member struct {
	name  string
	value jsontext.Value
}

// members lists an object's members, or an array's items with no names, in order.
func members(value jsontext.Value) (list []member) {
	for name, item := range protocol.Members(value) {
		list = append(list, member{name, item})
	}
	return list
}
