package worker

import (
	"strings"

	"github.com/grafana/sobek"

	"github.com/tabrepl/tabrepl/kernel/worker/engine"
	"github.com/tabrepl/tabrepl/kernel/worker/inspect"
	"github.com/tabrepl/tabrepl/kernel/worker/toon"
	"github.com/tabrepl/tabrepl/kernel/worker/wire"
	"github.com/tabrepl/tabrepl/protocol"
)

// valueDepth is deeper than console.log goes: a cell's value is what its sender asked to see.
const valueDepth = 6

// marks are the hidden properties that make a result print as text or as an image. Their keys are
// registered symbols, so that the checkpoint keeps them like any other.
type marks struct {
	realm          *engine.Realm
	printed, image *sobek.Symbol
}

func newMarks(realm *engine.Realm) marks {
	return marks{realm, realm.SymbolFor("tabrepl.printed"), realm.SymbolFor("tabrepl.image")}
}

func (m marks) set(o *sobek.Object, printed string, image *protocol.Image) {
	hide := func(key *sobek.Symbol, value sobek.Value) {
		engine.Must(o.DefineDataPropertySymbol(key, value, sobek.FLAG_FALSE, sobek.FLAG_TRUE, sobek.FLAG_FALSE))
	}
	if image != nil {
		printed = image.String()
		hide(m.image, m.realm.NewArray(image.Path, image.Width, image.Height))
	}
	if printed != "" {
		hide(m.printed, m.realm.ToValue(printed))
	}
}

func (m marks) text(o *sobek.Object) (string, bool) {
	if p, _ := engine.OwnSymbol(o, m.printed); engine.KindOf(p.Value) == engine.String {
		return strings.TrimSuffix(p.Value.String(), "\n"), true
	}
	return "", false
}

func (m marks) imageOf(v sobek.Value) *protocol.Image {
	o, ok := v.(*sobek.Object)
	if !ok {
		return nil
	}
	p, _ := engine.OwnSymbol(o, m.image)
	if fields, ok := p.Value.(*sobek.Object); ok && engine.KindOf(fields) == engine.Array && engine.Length(fields) == 3 {
		return &protocol.Image{Path: fields.GetIdx(0).String(), Width: int(fields.GetIdx(1).ToInteger()), Height: int(fields.GetIdx(2).ToInteger())}
	}
	return nil
}

func (w *worker) printValue(x *execution, v sobek.Value) {
	if sobek.IsUndefined(v) {
		return
	}
	w.lastValue = v
	event := protocol.Event{Kind: protocol.EventImage, Image: w.marks.imageOf(v)}
	if event.Image == nil {
		event = protocol.Event{Kind: protocol.EventValue, Text: printable(w.valueText(v, x.Style), x.Style.Color && !sobek.IsString(v))}
		if !sobek.IsString(v) || !strings.HasSuffix(event.Text, "\n") {
			event.Text += "\n"
		}
	}
	if x.Style.Data {
		if data, ok := (wire.Encoder{Realm: w.realm, Poll: w.loop.Poll}).Plain(v); ok {
			event.Data = data
		}
	}
	if err := w.out.trySend(protocol.FromWorker{Output: &protocol.Output{Cell: x.Cell, Event: event}}); err != nil {
		w.throw(protocol.AsError(err).WithHint("the value is kept in _: print a part of it, or save it with artifact()"))
	}
}

func (w *worker) valueText(v sobek.Value, style protocol.Style) string {
	if sobek.IsString(v) {
		return v.String()
	}
	if !style.Inspect || style.TOON {
		encoder := wire.Encoder{Realm: w.realm, Poll: w.loop.Poll, Substitute: func(o *sobek.Object) ([]byte, bool) {
			_, printsAsText := w.marks.text(o)
			return nil, printsAsText
		}}
		if text, ok := encoder.Plain(v); ok {
			return dataText(text, style)
		}
	}
	options := inspect.Defaults()
	options.Depth, options.Colors = valueDepth, style.Color
	return w.inspector.Inspect(v, options)
}

// dataText is JSON as the style wants it.
func dataText(text []byte, style protocol.Style) string {
	if style.TOON {
		if compact, err := toon.Encode(text); err == nil {
			return compact
		}
	}
	return string(text)
}
