package engine

import (
	"reflect"
	"testing"

	"github.com/grafana/sobek"
)

// A new version of sobek that moves a field must fail here, before it corrupts memory anywhere else.
func TestMirrorsMatchTheEngine(t *testing.T) {
	vm := sobek.New()
	sample := func(source string) reflect.Value {
		v, err := vm.RunString(source)
		if err != nil {
			t.Fatal(err)
		}
		return implementation(v.(*sobek.Object))
	}
	compared := map[[2]reflect.Type]bool{}
	var compare func(path string, mirror, real reflect.Type)
	compare = func(path string, mirror, real reflect.Type) {
		if mirror == real || compared[[2]reflect.Type{mirror, real}] {
			return
		}
		compared[[2]reflect.Type{mirror, real}] = true
		opaque := mirror.Kind() == reflect.UnsafePointer && real.Kind() == reflect.Pointer
		if mirror.Size() != real.Size() || mirror.Kind() != real.Kind() && !opaque {
			t.Errorf("%s is %v, and its mirror %v", path, real, mirror)
			return
		}
		switch mirror.Kind() {
		case reflect.Map:
			compare(path, mirror.Key(), real.Key())
			compare(path, mirror.Elem(), real.Elem())
		case reflect.Pointer, reflect.Slice:
			compare(path, mirror.Elem(), real.Elem())
		case reflect.Struct:
			for field := range mirror.Fields() {
				if actual, ok := real.FieldByName(field.Name); ok && actual.Offset == field.Offset {
					compare(path+"."+field.Name, field.Type, actual.Type)
				} else {
					t.Errorf("%s.%s has moved or gone", path, field.Name)
				}
			}
		}
	}
	compare("Object", reflect.TypeFor[object](), reflect.TypeFor[sobek.Object]())
	rope, _ := vm.RunString("'a'.repeat(40) + 'b'.repeat(40)")
	compare("a long sum of strings", reflect.TypeFor[*concatString](), reflect.TypeOf(rope))
	for source, mirror := range map[string]reflect.Type{
		"({})": reflect.TypeFor[baseObject](), "[]": reflect.TypeFor[arrayObject](), "a = []; a[1e9] = 1; a": reflect.TypeFor[sparseArrayObject](),
		"new Map": reflect.TypeFor[collection](), "new Set": reflect.TypeFor[collection](), "/a/": reflect.TypeFor[regexpObject](),
		"new Error": reflect.TypeFor[errorObject](),
	} {
		compare(source, mirror, sample(source).Type())
	}

	// Every kind but Foreign is read as a baseObject, so it must begin with one.
	for source, kind := range map[string]Kind{
		"Math": Builtin, "Array.prototype": Builtin, "RegExp.prototype": Builtin, "(function () { return arguments })()": Arguments,
		"new Date": Date, "new Error": Error, "Promise.resolve()": Promise, "new Proxy({}, {})": Proxy, "Object('')": Boxed, "Object(1)": Boxed,
		"new ArrayBuffer(1)": ArrayBuffer, "new Int8Array": TypedArray, "new DataView(new ArrayBuffer(1))": DataView, "new WeakMap": Weak,
		"new WeakSet": Weak, "(function* () {})()": Iterator, "[].keys()": Iterator, "[].keys().map(x => x)": Iterator, "new Map().keys()": Iterator,
		"new Set().keys()": Iterator, "''[Symbol.iterator]()": Iterator, "''.matchAll(/a/g)": Iterator, "Iterator.from({next() {}})": Iterator,
		"(function () {})": Function, "async () => {}": Function, "({*m() {}}).m": Function, "({async m() {}}).m": Function, "(class {})": Class,
		"Math.abs": Native, "Object": Native, "Math.abs.bind()": Native, "[].keys().next": Native,
	} {
		o := sample(source)
		if got := KindOf(*fieldAt[*sobek.Object](o, "val")); got != kind {
			t.Errorf("%s is of kind %d, want %d", source, got, kind)
		}
		if field(o, "class").UnsafeAddr() != o.UnsafeAddr() {
			t.Errorf("%s does not begin with a baseObject", source)
		}
	}
}
