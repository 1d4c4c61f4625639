package host

import (
	"bytes"
	"testing"

	"github.com/grafana/sobek"
	"pgregory.net/rapid"

	"github.com/tabrepl/tabrepl/kernel/worker/engine"
)

func TestInstallCompilesNothing(t *testing.T) {
	h := Install(engine.NewRealm(), Worker{})
	if len(h.libraries) > 0 {
		t.Fatalf("%d files ran at start-up", len(h.libraries))
	}
	if _, err := h.RunString(`new URL('http://a')`); err != nil || h.libraries["web/url.js"] == nil || h.libraries["web/fetch.js"] != nil {
		t.Fatalf("using URL loaded %v, %v", h.libraries, err)
	}
}

func TestBytesSurviveEveryLosslessEncoding(t *testing.T) {
	vm := sobek.New()
	rapid.Check(t, func(t *rapid.T) {
		data := rapid.SliceOf(rapid.Byte()).Draw(t, "data")
		encoding := rapid.SampledFrom([]string{"hex", "base64", "base64url", "latin1", "utf16le"}).Draw(t, "encoding")
		if encoding == "utf16le" {
			data = data[:len(data)&^1]
		}
		if back := encode(vm.ToValue(decode(data, encoding)).(sobek.String), encoding); !bytes.Equal(back, data) {
			t.Fatalf("got %v", back)
		}
	})
}

func TestDecodingInChunksEqualsDecodingWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		charset := rapid.SampledFrom([]string{"utf-8", "utf-16le", "shift_jis"}).Draw(t, "charset")
		data := rapid.SliceOf(rapid.SampledFrom([]byte{'a', 0, 0x82, 0xa0, 0xac, 0xd8, 0xdc, 0xe2, 0xf0, 0x9f})).Draw(t, "data")
		at := rapid.IntRange(0, len(data)).Draw(t, "at")
		next := newDecoder(charset, false)
		if got, want := next(data[:at], false).(string)+next(data[at:], true).(string), next(data, true); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func BenchmarkInstall(b *testing.B) {
	for b.Loop() {
		b.StopTimer()
		realm := engine.NewRealm()
		b.StartTimer()
		Install(realm, Worker{})
	}
}
