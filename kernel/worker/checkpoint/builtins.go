package checkpoint

import (
	"maps"
	"slices"

	"github.com/grafana/sobek"

	"github.com/tabrepl/tabrepl/kernel/worker/engine"
)

// builtins names the objects that every VM starts with. Listing them makes the engine build them, so
// it is put off until it is needed, and their methods until one of those is met.
type builtins struct {
	realm       *engine.Realm
	byName      map[string]*sobek.Object
	names       map[*sobek.Object]string
	withMethods bool
}

func (b *builtins) nameOf(o *sobek.Object, kind engine.Kind) (string, bool) {
	b.list()
	name, ok := b.names[o]
	if !ok && kind == engine.Native && !b.withMethods {
		b.listMethods()
		name, ok = b.names[o]
	}
	return name, ok
}

func (b *builtins) named(name string) *sobek.Object {
	if b.list(); b.byName[name] == nil && !b.withMethods {
		b.listMethods()
	}
	return b.byName[name]
}

func (b *builtins) add(name string, o *sobek.Object) {
	if _, known := b.names[o]; !known {
		b.names[o] = name
	}
	b.byName[name] = o
}

func (b *builtins) list() {
	if b.names != nil {
		return
	}
	b.names = map[*sobek.Object]string{}
	for name, o := range b.byName {
		b.names[o] = name
	}
	for name, o := range b.realm.Builtins() {
		b.add(name, o)
		if prototype, ok := o.Get("prototype").(*sobek.Object); ok {
			b.add(name+".prototype", prototype)
		}
	}
	samples, err := b.realm.RunString("[async function () {}, function* () {}]")
	engine.Must(err)
	for i, name := range []string{"AsyncFunction", "GeneratorFunction"} {
		b.add(name+".prototype", samples.(*sobek.Object).GetIdx(int64(i)).(*sobek.Object).Prototype())
	}
	b.add("Generator.prototype", b.byName["GeneratorFunction.prototype"].Get("prototype").(*sobek.Object))
}

// listMethods takes only a function that is under its own name: any other was put there by the user.
func (b *builtins) listMethods() {
	b.withMethods = true
	for _, holder := range slices.Sorted(maps.Keys(b.byName)) {
		if b.byName[holder] == b.realm.GlobalObject() {
			continue
		}
		for p := range engine.Properties(b.byName[holder]) {
			if method, ok := p.Value.(*sobek.Object); ok && engine.KindOf(method) == engine.Native && engine.LookupText(method, "name") == p.Name {
				b.add(holder+"."+p.Name, method)
			}
		}
	}
}
