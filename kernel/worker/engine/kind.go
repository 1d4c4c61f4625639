package engine

import (
	"reflect"

	"github.com/grafana/sobek"
)

// A Kind is what a value is made of, whatever its prototype or properties claim.
type Kind uint8

// The kinds. Those from Plain on are objects.
const (
	Undefined Kind = iota
	Null
	Boolean
	Number
	BigInt
	String
	Symbol

	Plain   // an object with nothing but properties
	Builtin // one of the engine's own: Math, a prototype, globalThis
	Array
	Arguments
	Map
	Set
	Date
	RegExp
	Error
	Promise
	Proxy
	Boxed // new Number(1) and the like
	ArrayBuffer
	TypedArray
	DataView
	Weak     // a WeakMap or WeakSet
	Iterator // a generator, or an iterator of the engine's
	Foreign  // a module namespace, or an object implemented in Go

	Function // written in JavaScript, and not a class
	Class
	Native // a built-in or bound function
)

// IsFunction reports whether values of the kind can be called.
func (k Kind) IsFunction() bool { return k >= Function }

// KindOf classifies v. A nil Value is undefined.
func KindOf(v sobek.Value) Kind {
	if o, ok := v.(*sobek.Object); ok {
		return objectKind(o)
	}
	switch {
	case v == nil || sobek.IsUndefined(v):
		return Undefined
	case sobek.IsString(v):
		return String
	case sobek.IsNumber(v):
		return Number
	case sobek.IsNull(v):
		return Null
	case sobek.IsBigInt(v):
		return BigInt
	}
	if _, ok := v.(*sobek.Symbol); ok {
		return Symbol
	}
	return Boolean
}

func typeName(o *sobek.Object) string {
	return reflect.TypeOf(header(o).self).String()[len("*sobek."):]
}

func objectKind(o *sobek.Object) Kind {
	switch typeName(o) {
	case "baseObject":
		return Plain
	case "templatedObject", "templatedArrayObject", "guardedObject":
		return Builtin
	case "arrayObject", "sparseArrayObject":
		return Array
	case "argumentsObject":
		return Arguments
	case "mapObject":
		return Map
	case "setObject":
		return Set
	case "dateObject":
		return Date
	case "regexpObject":
		return RegExp
	case "errorObject":
		return Error
	case "Promise":
		return Promise
	case "proxyObject":
		return Proxy
	case "primitiveValueObject", "stringObject":
		return Boxed
	case "arrayBufferObject":
		return ArrayBuffer
	case "typedArrayObject":
		return TypedArray
	case "dataViewObject":
		return DataView
	case "weakMapObject", "weakSetObject":
		return Weak
	case "generatorObject", "arrayIterObject", "mapIterObject", "setIterObject", "stringIterObject",
		"regExpStringIterObject", "iteratorHelperObject", "wrapForValidIteratorObject":
		return Iterator
	case "funcObject", "asyncFuncObject", "generatorFuncObject", "arrowFuncObject", "asyncArrowFuncObject",
		"methodFuncObject", "asyncMethodFuncObject", "generatorMethodFuncObject":
		return Function
	case "classFuncObject":
		return Class
	case "nativeFuncObject", "boundFuncObject", "wrappedFuncObject", "templatedFuncObject", "iteratorNextFunction":
		return Native
	}
	return Foreign
}
