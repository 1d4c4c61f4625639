// Package modules loads the user's files and packages, for import and require.
//
// ES modules are the VM's own module records, and CommonJS files run in a
// function as they do in Node, so both keep their source text and positions.
// Each kind can load the other. A file runs once, until it or something that it
// loads is edited: the next import or require then runs it afresh.
package modules

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/grafana/sobek"
	"github.com/grafana/sobek/ast"

	"github.com/tabrepl/tabrepl/kernel/worker/engine"
	"github.com/tabrepl/tabrepl/kernel/worker/host/coded"
	"github.com/tabrepl/tabrepl/protocol"
)

// Config connects a Loader to its surroundings.
type Config struct {
	// Dir is the folder from which a cell's specifiers are resolved.
	Dir func() string
	// Allow refuses a path outside the fence.
	Allow func(path string) (string, error)
	// Parse parses a file as an ES module or as a script.
	Parse func(name, source string, module bool) (*ast.Program, error)
	// Builtin returns the exports of a built-in module, or nil.
	Builtin func(name string) *sobek.Object
}

// A Loader holds the modules of one VM.
type Loader struct {
	*engine.Realm
	config   Config
	cache    map[string]*module // by real path, or by "node:" and the name
	byRecord map[any]*module
	builtins map[*sobek.Object]string // the cache keys of built-ins, by namespace
}

type module struct {
	path     string
	source   string
	modified time.Time
	record   sobek.CyclicModuleRecord
	imports  map[string]*module // by specifier
	requires map[string]*module
	finished bool
}

// New makes a Loader, and has rt use it for import() and import.meta.
func New(r *engine.Realm, config Config) *Loader {
	l := &Loader{Realm: r, config: config, cache: map[string]*module{}, byRecord: map[any]*module{}, builtins: map[*sobek.Object]string{}}
	r.SetImportModuleDynamically(l.importDynamically)
	r.SetFinalImportMeta(func(meta *sobek.Object, record sobek.ModuleRecord) { l.describe(meta, l.byRecord[record]) })
	return l
}

// Abandon forgets the modules that have not finished running, so that the next
// import starts them again.
func (l *Loader) Abandon() {
	for path, m := range l.cache {
		if !m.finished {
			delete(l.cache, path)
		}
	}
}

// caller returns the module whose code is running, or nil for a cell.
func (l *Loader) caller() *module {
	for _, frame := range l.CaptureCallStack(0, nil) {
		if name := frame.SrcName(); name != "<native>" {
			if !filepath.IsAbs(name) {
				return nil
			}
			if m := l.cache[name]; m != nil {
				return m
			}
			return newModule(name)
		}
	}
	return nil
}

// RunningFile is the path of the module or file whose code is running. A cell
// that came from no file counts as one in its client's folder.
func (l *Loader) RunningFile() string {
	if m := l.caller(); m != nil {
		return m.path
	}
	return filepath.Join(l.config.Dir(), "[cell]")
}

func newModule(path string) *module {
	return &module{path: path, imports: map[string]*module{}, requires: map[string]*module{}}
}

// locate returns the cache key of a specifier that from, or a cell, names.
func (l *Loader) locate(specifier string, from *module, condition string) string {
	name, prefixed := strings.CutPrefix(specifier, "node:")
	if l.config.Builtin(name) != nil {
		return "node:" + name
	}
	dir, importer := l.config.Dir(), ""
	if from != nil {
		dir, importer = filepath.Dir(from.path), " (needed by "+from.path+")"
	}
	path, err := "", errNotFound
	if !prefixed {
		path, err = resolver{l.config.Allow, condition}.resolve(specifier, dir)
	}
	if err == nil {
		return path
	}
	code := map[string]string{"import": "ERR_MODULE_NOT_FOUND", "require": "MODULE_NOT_FOUND"}[condition]
	switch advice := alternative(specifier); {
	case errors.Is(err, errNotExported):
		code = "ERR_PACKAGE_PATH_NOT_EXPORTED"
	case !errors.Is(err, errNotFound):
		panic(coded.From(l.Realm, err, "Cannot load module '%s'%s", specifier, importer))
	case advice != "":
		panic(coded.Error(l.Realm, "Error", code, "Module '%s'%s is not available in tabrepl: %s", specifier, importer, advice))
	}
	panic(coded.Error(l.Realm, "Error", code, "Cannot find module '%s' from %s%s: %v", specifier, dir, importer, err))
}

// get returns a module, parsed but perhaps not yet run. With fresh set, it is
// read again if it is out of date.
func (l *Loader) get(path string, fresh bool) *module {
	if m := l.cache[path]; m != nil && fresh {
		l.dropEdited(m)
	}
	if m := l.cache[path]; m != nil {
		return m
	}
	m := newModule(path)
	if name, ok := strings.CutPrefix(path, "node:"); ok {
		m.record = l.valueRecord(m, l.config.Builtin(name))
		l.builtins[l.NamespaceObjectFor(m.record)] = path
	} else {
		var err error
		if m.source, m.modified, err = read(path); err != nil {
			panic(coded.From(l.Realm, err, "Cannot load module"))
		}
		m.record = l.compile(m)
	}
	l.cache[path] = m
	return m
}

func read(path string) (source string, modified time.Time, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", modified, err
	}
	source, err = protocol.ReadFile(path)
	return source, info.ModTime(), err
}

var moduleSyntax = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^\s*(import\s*[{*"']|import\s+[\w$]|export\s*[{*]|export\s+\w)`)
})

// compile tells the two kinds of module apart by extension, else by syntax.
func (l *Loader) compile(m *module) sobek.CyclicModuleRecord {
	source := m.source
	if strings.HasPrefix(source, "#!") {
		source = "//" + source[2:]
	}
	kinds := []func(*module, string) (sobek.CyclicModuleRecord, error){l.compileCommonJS, l.compileESM}
	switch strings.ToLower(filepath.Ext(m.path)) {
	case ".json":
		return l.valueRecord(m, l.parseJSON(m))
	case ".cjs", ".cts":
		kinds = kinds[:1]
	case ".mjs", ".mts":
		kinds = kinds[1:]
	case ".js", ".ts", "":
		if moduleSyntax().MatchString(source) {
			kinds[0], kinds[1] = kinds[1], kinds[0]
		}
	default:
		panic(coded.Error(l.Realm, "TypeError", "ERR_UNKNOWN_FILE_EXTENSION",
			"Cannot load %s: a module is a .js, .mjs, .cjs, .ts or .json file; read other files with node:fs", m.path))
	}
	var first error
	for _, compile := range kinds {
		record, err := compile(m, source)
		if err == nil {
			return record
		}
		if first == nil {
			first = err
		}
	}
	panic(l.syntaxError(m, first.Error()))
}

func (l *Loader) parseJSON(m *module) (value sobek.Value) {
	if failure := l.Try(func() { value = engine.Call(l.Original("JSON").Get("parse"), nil, l.ToValue(m.source)) }); failure != nil {
		panic(l.syntaxError(m, failure.Value().String()))
	}
	return value
}

func (l *Loader) syntaxError(m *module, message string) *sobek.Object {
	message = strings.TrimPrefix(message, "SyntaxError: ")
	if !strings.Contains(message, m.path) {
		message = m.path + ": " + message
	}
	return l.NewError("SyntaxError", message)
}

// graph returns root and all that it loads, each with the modules that load it.
func graph(root *module) map[*module][]*module {
	loadedBy := map[*module][]*module{root: nil}
	for queue := []*module{root}; len(queue) > 0; queue = queue[1:] {
		for _, edges := range []map[string]*module{queue[0].imports, queue[0].requires} {
			for _, m := range edges {
				if _, seen := loadedBy[m]; !seen {
					queue = append(queue, m)
				}
				loadedBy[m] = append(loadedBy[m], queue[0])
			}
		}
	}
	return loadedBy
}

// dropEdited forgets each edited module under root, and whatever loads one.
func (l *Loader) dropEdited(root *module) {
	loadedBy := graph(root)
	var drop func(*module)
	drop = func(m *module) {
		parents := loadedBy[m]
		delete(loadedBy, m)
		if l.cache[m.path] == m {
			delete(l.cache, m.path)
		}
		for _, parent := range parents {
			drop(parent)
		}
	}
	for m := range loadedBy {
		if m.edited() {
			drop(m)
		}
	}
}

func (m *module) installed() bool {
	return m != nil && strings.Contains(filepath.ToSlash(m.path), "/node_modules/")
}

// edited compares the text of the user's own files, because two writes can
// share a timestamp. Installed packages are too many for that.
func (m *module) edited() bool {
	if strings.HasPrefix(m.path, "node:") {
		return false
	}
	if m.installed() {
		info, err := os.Stat(m.path)
		return err != nil || !info.ModTime().Equal(m.modified)
	}
	source, _, err := read(m.path)
	return err != nil || source != m.source
}
