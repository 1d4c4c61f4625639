package inspect

import (
	"strings"

	"github.com/grafana/sobek"

	"github.com/tabrepl/tabrepl/kernel/worker/engine"
)

// Format is util.format: the arguments of console.log as one string.
func (in *Inspector) Format(arguments []sobek.Value, options Options) string {
	var parts []string
	if len(arguments) > 1 && sobek.IsString(arguments[0]) {
		var first string
		first, arguments = in.substitute(arguments[0].String(), arguments[1:], options)
		parts = append(parts, first)
	}
	for _, argument := range arguments {
		if sobek.IsString(argument) {
			parts = append(parts, argument.String())
		} else {
			parts = append(parts, in.Inspect(argument, options))
		}
	}
	return strings.Join(parts, " ")
}

// substitute fills the specifiers of format, and returns the arguments that are left.
func (in *Inspector) substitute(format string, arguments []sobek.Value, options Options) (string, []sobek.Value) {
	var out strings.Builder
	for i := 0; i < len(format); i++ {
		switch {
		case format[i] != '%' || i+1 == len(format):
			out.WriteByte(format[i])
		case format[i+1] == '%':
			out.WriteByte('%')
			i++
		case len(arguments) > 0 && strings.IndexByte("sdifjoOc", format[i+1]) >= 0:
			out.WriteString(in.specifier(format[i+1], arguments[0], options))
			arguments = arguments[1:]
			i++
		default:
			out.WriteByte('%')
		}
	}
	return out.String(), arguments
}

func (in *Inspector) specifier(verb byte, v sobek.Value, options Options) string {
	kind := engine.KindOf(v)
	switch verb {
	case 's':
		return in.asString(v, kind, options)
	case 'd', 'i', 'f':
		if kind == engine.Symbol {
			v = sobek.NaN()
		} else if kind != engine.BigInt || verb == 'f' {
			v = engine.Call(in.realm.Builtin(map[byte]string{'d': "Number", 'i': "parseInt", 'f': "parseFloat"}[verb]), nil, v)
		}
	case 'j':
		var text sobek.Value
		thrown := in.realm.Try(func() { text = engine.Call(in.realm.Original("JSON").Get("stringify"), nil, v) })
		if thrown == nil {
			return text.String()
		}
		if !strings.Contains(thrown.Error(), "circular") {
			panic(thrown)
		}
		return "[Circular]"
	case 'o':
		options.ShowHidden, options.Depth = true, 4
	case 'c':
		return ""
	}
	return in.Inspect(v, options)
}

func (in *Inspector) asString(v sobek.Value, kind engine.Kind, options Options) string {
	if kind == engine.String || kind.IsFunction() {
		return v.String()
	}
	if o, ok := v.(*sobek.Object); ok && engine.KindOf(engine.Lookup(o, "toString")) == engine.Function {
		return v.String()
	}
	options.Depth, options.Colors = 0, false
	return in.Inspect(v, options)
}
