package protocol

import "strings"

// Method is one entry of the method table, as the worker and the front ends receive it.
type Method struct {
	// Name is the path from a global ("browser.tabs.new", "help"), or from a handle's class when
	// it starts with a capital ("Tab.click", "Tab.cdp.send").
	Name    string
	Doc     string
	Example string
	Params  []Field
	Result  *Type

	// Sync methods block the VM and return their value, not a promise.
	Sync bool
	// Outlives marks event waits, which a cell does not drain before it ends.
	Outlives bool
	// Callbacks asks the worker to keep function arguments until the supervisor releases them.
	Callbacks bool
	// Local methods are implemented in the worker; the table only documents them.
	Local bool
	// Hidden methods serve our own globals. They get no binding, help or completion.
	Hidden bool
}

// Class is the class of handle that the method belongs to, or "" for a global.
func (m *Method) Class() string {
	if class, _, nested := strings.Cut(m.Name, "."); nested && class[0] >= 'A' && class[0] <= 'Z' {
		return class
	}
	return ""
}

// Field is a parameter of a method, or a property of an object.
type Field struct {
	Name     string
	Doc      string
	Type     *Type
	Optional bool
}

// Kind is the shape of a Type.
type Kind string

// The kinds. Those without a comment read the same in TypeScript.
const (
	KindVoid     Kind = "void"
	KindAny      Kind = "any"
	KindString   Kind = "string"
	KindNumber   Kind = "number"
	KindBoolean  Kind = "boolean"
	KindRegExp   Kind = "RegExp"
	KindFunction Kind = "Function"
	KindBytes    Kind = "Uint8Array"
	KindHandle   Kind = "handle" // an instance of the class Name
	KindArray    Kind = "array"  // of Elem
	KindRecord   Kind = "record" // strings to Elem
	KindObject   Kind = "object" // of Fields
	KindUnion    Kind = "union"  // of Forms
)

// Type describes a parameter or a result. One that has a Name may contain itself.
type Type struct {
	Kind   Kind
	Name   string
	Enum   []string
	Elem   *Type
	Fields []Field
	Forms  []*Type
}
