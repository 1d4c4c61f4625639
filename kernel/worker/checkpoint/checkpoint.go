// Package checkpoint saves the top-level bindings of a VM as bytes, and restores them in another.
//
// Data comes back with its cycles, shared references, prototypes and property attributes. Functions
// and classes are compiled again from their text, which is right only if they close over nothing but
// the top level. The engine's own objects are saved by name. A binding that reaches anything else is
// lost as a whole, with a reason: nothing is restored in part. Neither saving nor restoring runs any
// of the user's code.
//
// The format is a version byte, a section for each binding, a directory of the sections, the
// directory's length and a CRC-32. In a section, an object is written in two steps: its shell where
// it is first met, which gives it the next number, and its body once the earlier bodies are done. So
// depth costs no stack, and a cycle is only a number.
package checkpoint

import (
	"fmt"
	"runtime"

	"github.com/grafana/sobek"

	"github.com/tabrepl/tabrepl/kernel/cell"
	"github.com/tabrepl/tabrepl/kernel/worker/engine"
	"github.com/tabrepl/tabrepl/protocol"
)

const (
	version = 1
	// maxSize lets a checkpoint go to a new worker in one frame.
	maxSize = protocol.MaxFrame - 8<<20
)

// A Binding is a top-level name. Its Value is nil if it is an accessor.
type Binding struct {
	Name  string
	Kind  cell.Kind
	Value sobek.Value
	// Lost, if set, says why it is only to be reported.
	Lost string
}

// Externals are the objects that neither the engine nor the user made, such as a tab or a URL.
type Externals interface {
	// Save returns an empty kind for an object that is not external, and a nil state for one that
	// cannot come back. The state is plain data.
	Save(o *sobek.Object) (kind string, state sobek.Value)
	Revive(kind string, state sobek.Value) (sobek.Value, error)
}

// A Codec saves and restores the bindings of one VM. Its methods are called inside a turn.
type Codec struct {
	realm     *engine.Realm
	externals Externals
	builtins  builtins
}

// New makes a Codec. Beside the engine's own objects, those in named are saved by their name.
func New(realm *engine.Realm, named map[string]*sobek.Object, externals Externals) *Codec {
	return &Codec{realm: realm, externals: externals, builtins: builtins{realm: realm, byName: named}}
}

// A section is an entry of the directory.
type section struct {
	Name string
	Kind cell.Kind
	Size int
	// Shared counts the values that the section gives a number to.
	Shared int
	// Lost says why the binding was not saved.
	Lost string
}

type tag = byte

const (
	tagUndefined tag = iota
	tagNull
	tagFalse
	tagTrue
	tagInteger
	tagFloat
	tagBigInt
	tagString
	tagUninitialized // a private field of an instance whose constructor has not got to it
	tagShared        // the number of an earlier value

	// Each of the rest takes the next number.
	tagLongString
	tagSymbol
	tagRegisteredSymbol
	tagWellKnownSymbol
	tagBuiltin
	tagExternal
	tagProxy
	tagForeignPrototype // of a function that is not the user's

	// Each of the rest is followed by a body.
	tagObject
	tagArray
	tagMap
	tagSet
	tagDate
	tagRegExp
	tagError
	tagBoxed
	tagArrayBuffer
	tagView
	tagFunction
	tagMember    // a method of a class
	tagPrototype // of a function or class
)

// The flags of a property. A byte of 0 ends a list of them.
const (
	isPresent = 1 << iota
	isEnumerable
	isWritable
	isConfigurable
	isAccessor
	hasSymbolKey

	isOrdinary = isPresent | isEnumerable | isWritable | isConfigurable
)

// The flags of a body.
const (
	hasOtherPrototype = 1 << iota
	hasPrivateFields
	isNotExtensible
	isDense // an array whose every index is an ordinary element
	hasFixedLength
)

// The flags of a function.
const (
	isStrict = 1 << iota
	isMethod
	isSelfBound
)

func flag(set bool, bit byte) byte {
	if set {
		return bit
	}
	return 0
}

// A loss is the panic that gives up on one binding.
type loss string

func lose(format string, args ...any) { panic(loss(fmt.Sprintf(format, args...))) }

// attempt runs f, and returns why the binding is lost if it is.
func (c *Codec) attempt(f func()) (reason string) {
	defer func() {
		switch x := recover().(type) {
		case nil:
		case loss:
			reason = string(x)
		case runtime.Error:
			reason = "tabrepl hit a fault: " + x.Error() // which must not cost the other bindings
		default:
			panic(x)
		}
	}()
	if thrown := c.realm.Try(f); thrown != nil {
		return thrown.Value().String()
	}
	return ""
}
