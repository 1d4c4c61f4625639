package modules

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/grafana/sobek"

	"github.com/tabrepl/tabrepl/kernel/worker/engine"
	"github.com/tabrepl/tabrepl/kernel/worker/host/coded"
)

// Require makes a require function that resolves from the file at path. With an
// empty path it resolves from whichever file or cell calls it.
func (l *Loader) Require(path string) *sobek.Object {
	if path == "" {
		return l.requireFunction(l.caller)
	}
	m := newModule(path)
	return l.requireFunction(func() *module { return m })
}

func (l *Loader) requireFunction(from func() *module) *sobek.Object {
	require := engine.NewFunction(l.Runtime, "require", func(call sobek.FunctionCall) sobek.Value {
		if id := call.Argument(0); !sobek.IsString(id) || id.String() == "" {
			panic(coded.Error(l.Realm, "TypeError", "ERR_INVALID_ARG_TYPE", "require needs the name or path of a module, as a string"))
		}
		return l.require(call.Argument(0).String(), from())
	})
	set(require, "resolve", func(specifier string) string {
		if path := l.locate(specifier, from(), "require"); !strings.HasPrefix(path, "node:") {
			return path
		}
		return specifier
	})
	// Node users delete from this to get new code, which here they get anyway.
	set(require, "cache", l.NewObject())
	return require
}

func (l *Loader) require(specifier string, from *module) sobek.Value {
	m := l.get(l.locate(specifier, from, "require"), !from.installed())
	if from != nil {
		from.requires[specifier] = m
	}
	if record, ok := m.record.(*commonRecord); ok {
		return record.exports()
	}
	return l.requireESM(m)
}

// A commonRecord is a module whose exports are one value: a CommonJS file, a
// JSON file or a built-in. To an ES module that value is the default export,
// and its properties are the named ones.
type commonRecord struct {
	loader *Loader
	module *module
	body   *sobek.Program // nil once it has started
	holder *sobek.Object  // CommonJS's `module`
	wanted []string       // names imported before the file ran
}

func (l *Loader) valueRecord(m *module, exports sobek.Value) *commonRecord {
	record := &commonRecord{loader: l, module: m, holder: l.NewObject()}
	set(record.holder, "exports", exports)
	m.finished = true
	return record
}

func (l *Loader) compileCommonJS(m *module, source string) (sobek.CyclicModuleRecord, error) {
	program, err := l.config.Parse(m.path, "(function (exports, require, module, __filename, __dirname) {"+source+"\n})", false)
	if err != nil {
		return nil, err
	}
	body, err := sobek.CompileAST(program, false)
	if err != nil {
		return nil, err
	}
	return &commonRecord{loader: l, module: m, body: body, holder: l.NewObject()}, nil
}

// exports runs the file, the first time. In a cycle it gives the exports so far.
func (c *commonRecord) exports() sobek.Value {
	if c.body != nil {
		c.run()
	}
	if exports := c.holder.Get("exports"); exports != nil {
		return exports
	}
	return sobek.Undefined()
}

func (c *commonRecord) run() {
	l, m, body := c.loader, c.module, c.body
	c.body = nil
	defer func() {
		if !m.finished && l.cache[m.path] == m {
			delete(l.cache, m.path)
		}
	}()
	exports, require := l.NewObject(), l.requireFunction(func() *module { return m })
	set(c.holder, "id", m.path)
	set(c.holder, "filename", m.path)
	set(c.holder, "exports", exports)
	set(c.holder, "require", require)
	function, err := l.RunProgram(body)
	engine.Must(err)
	engine.Call(function, exports, exports, require, c.holder, l.ToValue(m.path), l.ToValue(filepath.Dir(m.path)))
	set(c.holder, "loaded", true)
	m.finished = true
}

func (c *commonRecord) names() []string {
	names := []string{"default"}
	if object, ok := c.exports().(*sobek.Object); ok && object.ClassName() != "Array" {
		names = append(names, slices.DeleteFunc(object.Keys(), func(key string) bool { return key == "default" || key == "" })...)
	}
	return names
}

func (c *commonRecord) GetExportedNames(callback func([]string), _ ...sobek.ModuleRecord) bool {
	callback(c.names())
	return true
}

// ResolveExport cannot know the names of a file that has not run. It accepts
// any, and ExecuteModule checks them.
func (c *commonRecord) ResolveExport(name string, via ...sobek.ResolveSetElement) (*sobek.ResolvedBinding, bool) {
	if c.body != nil && len(via) == 0 {
		c.wanted = append(c.wanted, name)
	} else if c.GetBindingValue(name) == nil {
		return nil, false
	}
	return &sobek.ResolvedBinding{Module: c, BindingName: name}, false
}

func (c *commonRecord) GetBindingValue(name string) sobek.Value {
	exports := c.exports()
	if name == "default" {
		return exports
	}
	if object, ok := exports.(*sobek.Object); ok {
		return object.Get(name)
	}
	return nil
}

func (c *commonRecord) ExecuteModule(*sobek.Runtime, func(any) error, func(any) error) (sobek.CyclicModuleInstance, error) {
	failure := c.loader.Try(func() {
		c.exports()
		for _, name := range c.wanted {
			if c.GetBindingValue(name) == nil {
				panic(c.loader.missingExport(c.module.path, name))
			}
		}
	})
	if failure != nil {
		delete(c.loader.cache, c.module.path)
		return c, failure
	}
	return c, nil
}

func (c *commonRecord) Evaluate(rt *sobek.Runtime) *sobek.Promise {
	return rt.CyclicModuleRecordEvaluate(c, nil)
}

func (c *commonRecord) Instantiate(*sobek.Runtime) (sobek.CyclicModuleInstance, error) { return c, nil }
func (c *commonRecord) Link() error                                                    { return nil }
func (c *commonRecord) RequestedModules() []string                                     { return nil }
func (c *commonRecord) InitializeEnvironment() error                                   { return nil }
func (c *commonRecord) HasTLA() bool                                                   { return false }
