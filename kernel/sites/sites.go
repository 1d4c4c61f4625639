// Package sites keeps what has been worked out about web sites: notes, and helpers to call.
//
// A site is a folder, in the project's .tabrepl/sites or in the home's sites, that holds notes.md
// and one module for each helper. A module is described by reading it, never by running it
// (module.go): so listing is safe in a folder that someone else wrote, and a broken one fails alone.
package sites

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tabrepl/tabrepl/protocol"
)

const notesFile = "notes.md"

// Store is the two folders of sites. A helper in Project hides its namesake in Home.
type Store struct{ Project, Home string }

// In gives the store of a client in the folder dir.
func In(home, dir string) Store {
	project, _ := filepath.Abs(filepath.Join(dir, ".tabrepl", "sites")) // a deleted folder has no sites
	return Store{Project: project, Home: filepath.Join(home, "sites")}
}

// Site is what is saved under one name.
type Site struct {
	Name string
	// Notes are the paths of its notes, and Helpers those of its modules, by the helper's name.
	Notes   []string
	Helpers map[string]string
}

// Name turns a host, a URL or a word into a site's name: in lower case, and without "www.".
func Name(given string) (string, error) {
	name := strings.ToLower(strings.TrimSpace(given))
	if address, err := url.Parse(name); err == nil && address.Host != "" {
		name = address.Host
	}
	name = strings.TrimPrefix(name, "www.")
	if len(name) > 200 || !regexp.MustCompile(`^[\pL\pN_][\pL\pN_.-]*(:\d+)?$`).MatchString(name) || name == "list" || name == "note" {
		return "", protocol.Errorf(protocol.CodeInvalidArgument, "%.200q cannot name a site", given).WithHint("use its host, such as 'example.com'")
	}
	return name, nil
}

// A folder's name has "+" before a port, as Windows allows no colon.
func folderName(site string) string { return strings.ReplaceAll(site, ":", "+") }

// matching lists the sites that have something saved, and whose name passes a test.
func (s Store) matching(wanted func(name string) bool) (found []Site) {
	sites := map[string]*Site{}
	for _, root := range slices.Compact([]string{s.Home, s.Project}) {
		folders, _ := os.ReadDir(root) // most users have neither
		for _, folder := range folders {
			name := strings.TrimPrefix(strings.ToLower(strings.ReplaceAll(folder.Name(), "+", ":")), "www.")
			if name == "" || name[0] == '.' || !wanted(name) {
				continue
			}
			if sites[name] == nil {
				sites[name] = &Site{Name: name, Helpers: map[string]string{}}
			}
			sites[name].addFiles(filepath.Join(root, folder.Name()))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(sites)) {
		if site := sites[name]; len(site.Notes)+len(site.Helpers) > 0 {
			found = append(found, *site)
		}
	}
	return found
}

func (site *Site) addFiles(folder string) {
	files, _ := os.ReadDir(folder)
	for _, file := range files {
		path, extension := filepath.Join(folder, file.Name()), filepath.Ext(file.Name())
		switch name := strings.TrimSuffix(file.Name(), extension); {
		case strings.EqualFold(file.Name(), notesFile):
			site.Notes = append(site.Notes, path)
		case slices.Contains([]string{".js", ".mjs", ".ts"}, strings.ToLower(extension)) && isHelperName(name):
			site.Helpers[name] = path
		}
	}
}

// isHelperName leaves names that start with "_" to code that helpers share.
func isHelperName(name string) bool {
	return name != "then" && regexp.MustCompile(`^\pL[\pL\pN_-]{0,99}$`).MatchString(name)
}

// All lists every site.
func (s Store) All() []Site { return s.matching(func(string) bool { return true }) }

// For lists the sites that cover a host, which may have a port: its own, and its parent domains'.
func (s Store) For(host string) []Site {
	bare, _, _ := strings.Cut(host, ":")
	return s.matching(func(name string) bool {
		return name == host || name == bare || strings.HasSuffix(host, "."+name) || strings.HasSuffix(bare, "."+name) && strings.Contains(name, ".")
	})
}

// Find gives a site by its name. Failing that, "_" stands for any punctuation, as in sites.example_com.
func (s Store) Find(given string) (Site, error) {
	name, err := Name(given)
	if err != nil {
		return Site{}, err
	}
	found := s.matching(func(other string) bool { return other == name })
	if len(found) == 0 {
		plain := strings.NewReplacer(".", "_", "-", "_", ":", "_")
		found = s.matching(func(other string) bool { return plain.Replace(other) == name })
	}
	if len(found) == 1 {
		return found[0], nil
	}
	failure := protocol.Errorf(protocol.CodeNotFound, "nothing is saved for the site %q", name).WithHint("see help('sites')")
	var names []string
	for _, site := range s.All() {
		names = append(names, site.Name)
	}
	if names != nil {
		failure = failure.WithHint("%s", protocol.Suggest(name, names))
	}
	return Site{}, failure
}

// HelperNames lists a site's helpers in order.
func (site Site) HelperNames() []string { return slices.Sorted(maps.Keys(site.Helpers)) }

// Helper describes one of a site's helpers. A broken one has Error set.
func (site Site) Helper(name string) Helper {
	helper := Helper{Site: site.Name, Name: name, File: site.Helpers[name]}
	source, err := read(helper.File)
	if err == nil {
		err = helper.parse(source)
	}
	if err != nil {
		helper.Error = fmt.Sprintf("the helper %s is broken: %v", helper.File, err)
	}
	return helper
}

// Help is a site's notes, and how to call each of its helpers.
func (site Site) Help() string {
	var parts []string
	for _, path := range site.Notes {
		notes, err := read(path)
		if err != nil {
			notes = err.Error()
		}
		parts = append(parts, fmt.Sprintf("Notes on %s, from %s:\n%s", site.Name, path, strings.TrimSpace(notes)))
	}
	for _, name := range site.HelperNames() {
		parts = append(parts, site.Helper(name).Help())
	}
	return strings.Join(parts, "\n\n")
}

// read refuses a link, which in a project from elsewhere could lead to any of the user's files.
func read(path string) (string, error) {
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return "", errors.New("it is not a plain file")
	}
	text, err := protocol.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return strings.ReplaceAll(text, "\r\n", "\n"), err
}
