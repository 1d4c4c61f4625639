package engine

import (
	"math"
	"regexp"
	"sync"
	"time"

	"github.com/grafana/sobek"
)

// mendDates settles a local time that a change of the clocks skips or repeats as the language says:
// by the offset from before the change. The engine leaves that to Go, which may take either, and so
// can turn a midnight into the day before.
func (r *Realm) mendDates() {
	class, prototype := r.Builtin("Date"), r.PrototypeOf("Date")
	utc, parse, setTime := nativeOf(class, "UTC"), nativeOf(class, "parse"), nativeOf(prototype, "setTime")
	parseLocal := func(text sobek.Value) sobek.Value {
		if KindOf(text) == String && overlongNumber().MatchString(text.String()) {
			return sobek.NaN() // the engine reads a timestamp that was left as text as the year 0
		}
		if KindOf(text) == String && isoWithoutZone().MatchString(text.String()) {
			return r.fromWallClock(parse(sobek.FunctionCall{Arguments: []sobek.Value{r.ToValue(text.String() + "Z")}}))
		}
		return parse(sobek.FunctionCall{Arguments: []sobek.Value{text}})
	}
	patchMethod(class, "parse", func(NativeFunc) NativeFunc {
		return func(call sobek.FunctionCall) sobek.Value { return parseLocal(call.Argument(0)) }
	})
	patchConstructor(class, func(original constructFunc) constructFunc {
		return func(arguments []sobek.Value, newTarget *sobek.Object) *sobek.Object {
			if len(arguments) > 1 {
				arguments = []sobek.Value{r.fromWallClock(utc(sobek.FunctionCall{Arguments: arguments}))}
			} else if len(arguments) == 1 && KindOf(arguments[0]) == String {
				arguments = []sobek.Value{parseLocal(arguments[0])}
			}
			return original(arguments, newTarget)
		}
	})
	for _, unit := range []string{"FullYear", "Month", "Date", "Hours", "Minutes", "Seconds", "Milliseconds"} {
		setUTC := nativeOf(prototype, "setUTC"+unit)
		patchMethod(prototype, "set"+unit, func(original NativeFunc) NativeFunc {
			return func(call sobek.FunctionCall) sobek.Value {
				if KindOf(call.This) != Date || math.IsNaN(Time(call.This.(*sobek.Object))) {
					return original(call)
				}
				ms := Time(call.This.(*sobek.Object))
				wall := setUTC(sobek.FunctionCall{This: Construct(class, r.ToValue(ms+localOffset(ms))), Arguments: call.Arguments})
				return setTime(sobek.FunctionCall{This: call.This, Arguments: []sobek.Value{r.fromWallClock(wall)}})
			}
		})
	}
}

var isoWithoutZone = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d+)?)?$`)
})

var overlongNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[^.(]*[1-9]\d{9}`) })

func nativeOf(holder *sobek.Object, name string) NativeFunc {
	return *fieldAt[NativeFunc](implementation(holder.Get(name).(*sobek.Object)), "f")
}

// fromWallClock takes a local time, counted in milliseconds as if it were UTC, to the instant that it means.
func (r *Realm) fromWallClock(value sobek.Value) sobek.Value {
	const day = 24 * 60 * 60 * 1000
	wall := value.ToFloat()
	if math.IsNaN(wall) {
		return value
	}
	before, after := localOffset(wall-day), localOffset(wall+day)
	if localOffset(wall-before) != before && localOffset(wall-after) == after {
		return r.ToValue(wall - after)
	}
	return r.ToValue(wall - before)
}

func localOffset(ms float64) float64 {
	_, seconds := time.UnixMilli(int64(ms)).Zone()
	return float64(seconds) * 1000
}
