package protocol

import (
	"bytes"
	"errors"
	"io"
	"reflect"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestFramesArriveAsSent(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		requests := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) Request {
			return Request{Op: OpRun, Cell: &Cell{
				Code:    string(rapid.SliceOf(rapid.Byte()).Draw(t, "code")),
				Timeout: time.Duration(rapid.Int64().Draw(t, "timeout")),
				// A flag that is off differs from one that was left out.
				Settings: Settings{Headless: rapid.Ptr(rapid.Bool(), true).Draw(t, "headless")},
			}}
		}), 1, 5).Draw(t, "requests")
		var stream bytes.Buffer
		conn := NewConn(&stream, &stream)
		for _, request := range requests {
			if err := conn.Send(request); err != nil {
				t.Fatal(err)
			}
		}
		for _, want := range requests {
			var got Request
			if err := conn.Receive(&got); err != nil || !reflect.DeepEqual(got, want) {
				t.Fatalf("got %+v (%v), want %+v", got.Cell, err, want.Cell)
			}
		}
		if err := conn.Receive(&Request{}); !errors.Is(err, io.EOF) {
			t.Fatalf("after the last frame: %v", err)
		}
	})
}

func TestBadFramesAreRefused(t *testing.T) {
	receive := func(stream string) error { return NewConn(strings.NewReader(stream), nil).Receive(&Request{}) }
	if other, ok := errors.AsType[*VersionError](receive("\x63\x00\x00\x00\x01\x80")); !ok || other.Peer != 99 {
		t.Errorf("another version: %v", other)
	}
	if err := receive("\x01\xff\xff\xff\xff"); !HasCode(err, CodeTooLarge) {
		t.Errorf("a huge frame: %v", err)
	}
	if err := receive("\x01\x00\x00\x00\x09\x80"); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("a torn frame: %v", err)
	}
}

// FuzzReceive checks that whatever decodes can be sent again, and that nothing else panics.
func FuzzReceive(f *testing.F) {
	for _, message := range []FromWorker{
		{Call: &Call{ID: 1, Method: "Tab.click", Args: [][]byte{[]byte(`"e1"`)}}},
		{Done: &Done{Cell: 2, Error: Errorf(CodeTimeout, "late")}},
	} {
		var seed bytes.Buffer
		_ = NewConn(nil, &seed).Send(message)
		f.Add(seed.Bytes()[headerSize:])
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		frame := append([]byte{Version, 0, byte(len(body) >> 16), byte(len(body) >> 8), byte(len(body))}, body...)
		var message FromWorker
		conn := NewConn(bytes.NewReader(frame), io.Discard)
		if conn.Receive(&message) == nil {
			if err := conn.Send(message); err != nil {
				t.Fatal(err)
			}
		}
	})
}

func TestNearest(t *testing.T) {
	choices := []string{"timeoutMs", "viewport", "click", "check", "x"}
	for word, want := range map[string]string{"timeout": "timeoutMs", "viewPort": "viewport", "clik": "click", "selector": "", "y": ""} {
		if got := Nearest(word, choices); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", word, got, want)
		}
	}
}
