package engine

import (
	"math"
	"reflect"
	"sync"
	"sync/atomic"
	"time"
	_ "unsafe" // for go:linkname

	"github.com/dlclark/regexp2/v2"
	"github.com/grafana/sobek"
)

// matchClock is the clock that regexp2 checks its timeouts against while it backtracks. We keep it
// stopped, so that no honest match ever times out, and wind it forward to abort a match.
//
//go:linkname matchClock github.com/dlclark/regexp2/v2.fast
var matchClock struct {
	current, clockEnd atomic.Int64
	mu                sync.Mutex
	start             time.Time
	running           bool
}

const (
	matchTimeout      = time.Second
	matchTimeoutTicks = 2 * int64(matchTimeout/time.Millisecond) // ample: a tick is about a millisecond
)

var stopMatchClock = sync.OnceFunc(func() {
	matchClock.clockEnd.Store(math.MaxInt64) // regexp2 starts its ticker only for a deadline past this
	regexp2.DefaultMatchTimeout = matchTimeout
})

// AbortMatches makes each regular expression that is matching now throw. Any goroutine may call it.
func AbortMatches() { matchClock.current.Add(matchTimeoutTicks) }

// mendRegExps makes the VM's regular expressions abortable, and loops over exec, test and matchAll linear.
func mendRegExps(vm *sobek.Runtime) {
	stopMatchClock()
	prototype := vm.Get("RegExp").ToObject(vm).Get("prototype").ToObject(vm)
	for _, name := range []string{"exec", "test"} {
		Patch(prototype.Get(name).ToObject(vm), func(original NativeFunc) NativeFunc {
			return func(call sobek.FunctionCall) sobek.Value {
				if this, ok := call.This.(*sobek.Object); ok && objectKind(this) == RegExp {
					skipComparison(as[regexpObject](this).pattern.regexp2Wrapper.cache)
				}
				return original(call)
			}
		})
	}
}

// skipComparison spares the next match from comparing the whole subject with the cached one, when
// they are the same memory. Each match replaces the cache's target.
func skipComparison(cache *regexp2MatchCache) {
	if cache == nil {
		return
	}
	if _, known := cache.target.(knownString); !known {
		cache.target = knownString{cache.target}
	}
}

type knownString struct{ jsString }

type jsString = sobek.String

func (s knownString) SameAs(other sobek.Value) bool {
	mine, theirs := reflect.ValueOf(s.jsString), reflect.ValueOf(other)
	if mine.Kind() == reflect.Slice && mine.Type() == theirs.Type() && mine.Len() == theirs.Len() && mine.Pointer() == theirs.Pointer() {
		return true
	}
	return dataOf(s.jsString) == dataOf(other) || s.jsString.SameAs(other)
}

// RegExpOf returns the source and flags of a RegExp.
func RegExpOf(o *sobek.Object) (source sobek.Value, flags string) {
	r := as[regexpObject](o)
	p := r.pattern
	for i, set := range []bool{p.global, p.ignoreCase, p.multiline, p.dotAll, p.unicode, p.sticky} {
		if set {
			flags += "gimsuy"[i : i+1]
		}
	}
	return r.source, flags
}
