package worker

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/grafana/sobek"

	"github.com/tabrepl/tabrepl/kernel/sites"
	"github.com/tabrepl/tabrepl/kernel/worker/engine"
	"github.com/tabrepl/tabrepl/kernel/worker/wire"
	"github.com/tabrepl/tabrepl/protocol"
)

// maxCopied is the size of the largest variable that is copied into a helper, as JSON.
const maxCopied = 4 << 10

//go:embed sites.js
var sitesSource string

// openSites makes every member that the global sites lacks stand for a saved site.
func (w *worker) openSites() {
	holder, _ := w.holderOf(w.realm.GlobalObject(), "sites.")
	var saved *sobek.Object
	engine.Must(holder.SetPrototype(w.realm.ToValue(w.realm.NewProxy(w.realm.NewObject(), &sobek.ProxyTrapConfig{
		Get: func(_ *sobek.Object, name string, _ sobek.Value) sobek.Value {
			if saved == nil {
				saved = w.savedSites()
			}
			return saved.Get(name)
		},
	})).(*sobek.Object)))
}

func (w *worker) savedSites() *sobek.Object {
	return w.callScript("sites", sitesSource, "savedSites", map[string]any{
		"prepare": func(call sobek.FunctionCall) sobek.Value {
			prepared, _ := w.callMethod(w.method("tools.prepare"), "", call.Arguments)
			return prepared
		},
		"load":  func(file string) sobek.Value { return w.host.Import(file, "") },
		"Error": w.realm.Builtin("Error"), "Proxy": w.realm.Builtin("Proxy"),
	}).(*sobek.Object)
}

// defineHelper is tools.define. The supervisor checks and saves; only the VM knows what run needs.
func (w *worker) defineHelper(call sobek.FunctionCall) sobek.Value {
	needs := helperNeeds{worker: w, seen: map[string]bool{}}
	if helper, ok := call.Argument(0).(*sobek.Object); ok {
		if run := helper.Get("run"); engine.KindOf(run).IsFunction() {
			needs.addFunction("run", run.(*sobek.Object))
		}
	}
	saved, _ := w.callMethod(w.method("tools.save"), "", []sobek.Value{call.Argument(0), engine.NewArray(w.realm.Runtime, needs.declarations)})
	return saved
}

// helperNeeds gathers declarations of the user's variables that a function uses, or throws. A
// helper that left one out would work today, and fail in every later session.
type helperNeeds struct {
	*worker
	seen         map[string]bool
	declarations []sobek.Value
}

func (n *helperNeeds) refuse(format string, args ...any) {
	n.throw(protocol.Errorf(protocol.CodeInvalidArgument, "tools.define: "+format, args...).
		WithHint("a later session will not have it: make it a parameter (a tab as params: {tab: 'Tab'}), or get it inside run"))
}

func (n *helperNeeds) addFunction(name string, function *sobek.Object) {
	if kind := engine.KindOf(function); kind != engine.Function && kind != engine.Class {
		n.refuse("%s is a built-in or bound function, which has no source", name)
	}
	bindings := map[string]sobek.Value{}
	for _, b := range n.bindings() {
		bindings[b.Name] = b.Value
	}
	enclosed := engine.DefinitionOf(function).Scopes > 0
	for _, used := range unboundNames(engine.Source(function)) {
		value, isBinding := bindings[used]
		_, isGlobal := engine.Own(n.realm.GlobalObject(), used)
		switch {
		case enclosed && (isBinding || !isGlobal && !isPageGlobal(used)):
			n.refuse("%s uses %s, which may be a variable of the function or block around it", name, used)
		case isBinding && !n.seen[used]:
			n.seen[used] = true
			n.addVariable(name, used, value)
		}
	}
}

func (n *helperNeeds) addVariable(user, name string, value sobek.Value) {
	var source string
	switch kind := engine.KindOf(value); {
	case value == nil:
		n.refuse("%s uses %s, which is an accessor", user, name)
	case kind.IsFunction():
		n.addFunction(name, value.(*sobek.Object))
		source = engine.Source(value.(*sobek.Object))
	case kind == engine.RegExp:
		source = value.String()
	default:
		text, plain := wire.Encoder{Realm: n.realm, Poll: n.loop.Poll}.Plain(value)
		if !plain || len(text) > maxCopied {
			n.refuse("%s uses the variable %s (%s), which is not small plain data", user, name, typeName(value))
		}
		source = string(text)
	}
	n.declarations = append(n.declarations, n.realm.ToValue("let "+name+" = "+source+";"))
}

// isPageGlobal guesses at the names that a function given to evaluate finds in the page.
func isPageGlobal(name string) bool {
	return name[0] < 'a' || slices.Contains(strings.Fields("document window location history navigator localStorage sessionStorage getComputedStyle"), name)
}

// unboundNames lists the variables that a function uses and does not declare. esbuild does the
// scope analysis: it replaces a defined name only where that is unbound.
func unboundNames(source string) (names []string) {
	const marker = "tabrepl$unbound$"
	define := map[string]string{}
	for _, word := range regexp.MustCompile(wordPattern).FindAllString(source, -1) {
		define[word] = marker + word
	}
	for word := range strings.FieldsSeq(keywords + " arguments undefined debugger do export in super void with enum") {
		delete(define, word)
	}
	if sites.IsMethod(source) {
		source = "{" + source + "}"
	}
	code := api.Transform("export default ("+source+")", api.TransformOptions{Define: define, Charset: api.CharsetUTF8}).Code
	for _, match := range regexp.MustCompile(regexp.QuoteMeta(marker)+"("+wordPattern+")").FindAllSubmatch(code, -1) {
		names = append(names, string(match[1]))
	}
	return names
}
