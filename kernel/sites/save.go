package sites

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"

	"github.com/tabrepl/tabrepl/protocol"
)

// Draft is a helper that has been checked, and is ready to be written.
type Draft struct {
	Helper
	Source string
	// Previous is what its file holds now.
	Previous string
}

// path is where a site's file goes: where it is already, unless the project is asked for.
func (s Store) path(site, file, existing string, inProject bool) string {
	root := s.Home
	if inProject {
		root = s.Project
	}
	if existing != "" && (!inProject || filepath.Dir(filepath.Dir(existing)) == root) {
		return existing
	}
	return filepath.Join(root, folderName(site), file)
}

func (s Store) saved(name string) Site {
	if found := s.matching(func(other string) bool { return other == name }); found != nil {
		return found[0]
	}
	return Site{}
}

// Draft makes the module for a helper, from the source of its run and what that needs declared.
func (s Store) Draft(helper Helper, run string, declarations []string, inProject bool) (draft Draft, err error) {
	if helper.Site, err = Name(helper.Site); err != nil {
		return draft, err
	}
	if !isHelperName(helper.Name) {
		return draft, protocol.Errorf(protocol.CodeInvalidArgument, "%.200q cannot name a helper", helper.Name).WithHint("use a word such as 'findOrder'")
	}
	if _, err := parseParams(helper.Params); err != nil {
		return draft, protocol.Errorf(protocol.CodeInvalidArgument, "%v", err)
	}
	helper.File = s.path(helper.Site, helper.Name+".js", s.saved(helper.Site).Helpers[helper.Name], inProject)
	source := helper.source(run, declarations)
	if err := helper.parse(source); err != nil {
		return draft, protocol.Errorf(protocol.CodeInvalidArgument, "run cannot be saved as a module: %v", err).
			WithHint("write it in place, as run: async (args) => {...}")
	}
	previous, err := read(helper.File)
	return Draft{Helper: helper, Source: source, Previous: previous}, err
}

// Write saves the draft.
func (d Draft) Write() error { return write(d.File, d.Source) }

// NotesPath is the file that Note should be given for a site.
func (s Store) NotesPath(site string, inProject bool) (string, error) {
	name, err := Name(site)
	var existing string
	if notes := s.saved(name).Notes; notes != nil {
		existing = notes[len(notes)-1] // the project's, if it has any
	}
	return s.path(name, notesFile, existing, inProject), err
}

// Note adds a paragraph to notes, unless they have it.
func (s Store) Note(path, text string) error {
	// Sessions that run side by side must not lose each other's notes.
	if err := os.MkdirAll(s.Home, 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(filepath.Dir(s.Home), "notes.lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	notes, err := read(path)
	if text = strings.TrimSpace(text); err != nil || strings.Contains("\n"+notes+"\n", "\n"+text+"\n") {
		return err
	}
	return write(path, strings.TrimLeft(strings.TrimRight(notes, "\n")+"\n\n"+text+"\n", "\n"))
}

func write(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return atomic.WriteFile(path, strings.NewReader(text))
}
