// Package engine is the one place that reaches into sobek's private state.
//
// Three things need it. An interrupt can leave the VM's stacks torn, and only resetting them keeps
// the bindings usable. Printing, completion and the checkpoint must read any object without running
// a getter or a proxy trap, and quickly. And a regular expression can be neither interrupted nor
// kept linear from outside.
//
// Hot paths read through the mirror structs of this file, and the rest by reflection. Both are tied
// to the version of sobek in go.mod: the tests compare each mirror with the real type.
// Everything here must be called by whoever is running the VM, unless it says otherwise.
//
//nolint:unused // a mirror needs every field for its layout
package engine

import (
	"reflect"
	"sync"
	"unsafe"

	"github.com/grafana/sobek"
	"github.com/grafana/sobek/unistring"
)

type object struct {
	self        interface{ className() string }
	runtime     *sobek.Runtime
	weakMapRefs unsafe.Pointer
}

type baseObject struct {
	class                           string
	val                             *sobek.Object
	prototype                       *sobek.Object
	extensible                      bool
	values                          map[unistring.String]sobek.Value
	propNames                       []unistring.String
	lastSortedPropLen, idxPropCount int
	symValues                       *orderedMap
	privateElements                 map[unsafe.Pointer]*privateElements
}

type privateElements struct {
	methods, fields []sobek.Value
}

type valueProperty struct {
	value                                        sobek.Value
	writable, configurable, enumerable, accessor bool
	getterFunc, setterFunc                       *sobek.Object
}

type arrayObject struct {
	baseObject
	values                   []sobek.Value
	length                   uint32
	objCount, propValueCount int
	lengthProp               valueProperty
}

type sparseArrayObject struct {
	baseObject
	items          []sparseArrayItem
	length         uint32
	propValueCount int
	lengthProp     valueProperty
}

type sparseArrayItem struct {
	idx   uint32
	value sobek.Value
}

// collection is a Map or a Set.
type collection struct {
	baseObject
	m *orderedMap
}

type orderedMap struct {
	hash                unsafe.Pointer
	hashTable           map[uint64]*mapEntry
	iterFirst, iterLast *mapEntry
	size                int
}

type mapEntry struct {
	key, value                sobek.Value
	iterPrev, iterNext, hNext *mapEntry
}

type concatString struct {
	left, right sobek.String
	length      int
	mu          sync.Mutex
}

type regexpObject struct {
	baseObject
	pattern  *regexpPattern
	source   sobek.String
	standard bool
}

type regexpPattern struct {
	src                                                    string
	global, ignoreCase, multiline, dotAll, sticky, unicode bool
	regexp2Wrapper                                         *regexp2Wrapper
}

type regexp2Wrapper struct {
	rx    unsafe.Pointer
	cache *regexp2MatchCache
}

type regexp2MatchCache struct {
	target sobek.String
	runes  []rune
	posMap []int
}

func header(o *sobek.Object) *object { return (*object)(unsafe.Pointer(o)) }

// dataOf returns the pointer inside an interface value.
func dataOf[I any](value I) unsafe.Pointer {
	return (*[2]unsafe.Pointer)(unsafe.Pointer(&value))[1]
}

// as views o's implementation through a mirror. The caller has checked o's kind.
func as[T any](o *sobek.Object) *T { return (*T)(dataOf(header(o).self)) }

// base is valid for every kind but Foreign.
func base(o *sobek.Object) *baseObject { return as[baseObject](o) }

func implementation(o *sobek.Object) reflect.Value { return reflect.ValueOf(header(o).self).Elem() }

// field returns a private field of a struct, open for reading and writing.
func field(of reflect.Value, name string) reflect.Value {
	f := of.FieldByName(name)
	return reflect.NewAt(f.Type(), unsafe.Pointer(f.UnsafeAddr())).Elem()
}

// fieldAt returns a pointer to a private field whose type can be named here.
func fieldAt[T any](of reflect.Value, name string) *T {
	return field(of, name).Addr().Interface().(*T)
}
