package host

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"io"
	"mime"
	"mime/multipart"
	"strings"
	"unicode/utf8"

	"github.com/grafana/sobek"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

func (h *Host) byteNatives() natives {
	return natives{
		"encode": func(text sobek.Value, encoding string) sobek.ArrayBuffer {
			return h.NewArrayBuffer(encode(text.(sobek.String), encoding))
		},
		"decode":      decode,
		"compare":     bytes.Compare,
		"indexOf":     bytes.Index,
		"lastIndexOf": bytes.LastIndex,
		"isUtf8":      utf8.Valid,
		"charset":     charsetName,
		"newDecoder":  newDecoder,
		"multipart":   h.readMultipart,
	}
}

// readMultipart gives the name, file name, type and content of each part of a form, or nil.
func (h *Host) readMultipart(body []byte, contentType string) any {
	_, parameters, _ := mime.ParseMediaType(contentType) // without a boundary the reader fails
	reader := multipart.NewReader(bytes.NewReader(body), parameters["boundary"])
	parts := [][]any{}
	for {
		part, err := reader.NextRawPart()
		if err == io.EOF { //nolint:errorlint // a wrapped EOF means that the body was cut short
			return parts
		} else if err != nil {
			return nil
		}
		content, err := io.ReadAll(part)
		if err != nil {
			return nil
		}
		parts = append(parts, []any{part.FormName(), part.FileName(), part.Header.Get("Content-Type"), h.NewArrayBuffer(content)})
	}
}

// encode is Buffer.from(text, encoding), which skips what it cannot read.
func encode(text sobek.String, encoding string) []byte {
	switch encoding {
	case "utf8":
		return []byte(text.String())
	case "hex":
		data, _ := hex.AppendDecode([]byte{}, []byte(text.String())) // keeps what came before a bad digit
		return data
	case "base64", "base64url":
		digits, _, _ := strings.Cut(text.String(), "=")
		digits = strings.Map(standardBase64, digits)
		if len(digits)%4 == 1 {
			digits = digits[:len(digits)-1]
		}
		data, _ := base64.RawStdEncoding.DecodeString(digits) // only valid digits are left
		return data
	}
	data := make([]byte, 0, text.Length())
	for i := range text.Length() {
		if encoding == "utf16le" {
			data = binary.LittleEndian.AppendUint16(data, text.CharAt(i))
		} else {
			data = append(data, byte(text.CharAt(i)))
		}
	}
	return data
}

func standardBase64(r rune) rune {
	switch {
	case r == '-':
		return '+'
	case r == '_':
		return '/'
	case r == '+', r == '/', r >= '0' && r <= '9', r >= 'A' && r <= 'Z', r >= 'a' && r <= 'z':
		return r
	}
	return -1
}

// decode is buffer.toString(encoding).
func decode(data []byte, encoding string) any {
	switch encoding {
	case "utf8":
		if !utf8.Valid(data) {
			data, _ = unicode.UTF8.NewDecoder().Bytes(data) // it replaces, and never fails
		}
		return string(data)
	case "hex":
		return hex.EncodeToString(data)
	case "base64":
		return base64.StdEncoding.EncodeToString(data)
	case "base64url":
		return base64.RawURLEncoding.EncodeToString(data)
	case "utf16le":
		units := make([]uint16, len(data)/2)
		for i := range units {
			units[i] = binary.LittleEndian.Uint16(data[2*i:])
		}
		return sobek.StringFromUTF16(units)
	}
	units := make([]uint16, len(data))
	for i, b := range data {
		if encoding == "ascii" {
			b &= 0x7f
		}
		units[i] = uint16(b)
	}
	return sobek.StringFromUTF16(units)
}

// charsetName gives the WHATWG name for a label such as "latin1", or "".
func charsetName(label string) string {
	charset, err := htmlindex.Get(label)
	if err != nil || charset == encoding.Replacement {
		return ""
	}
	name, _ := htmlindex.Name(charset)
	return name
}

// newDecoder returns the state of a TextDecoder, as a function that takes the
// next bytes. When fatal, that gives nil for malformed input.
func newDecoder(name string, fatal bool) func(data []byte, last bool) any {
	charset, _ := htmlindex.Get(name) // the name came from charsetName
	decoder := charset.NewDecoder()
	replacement, _ := charset.NewEncoder().Bytes([]byte("\ufffd"))
	var pending []byte
	return func(data []byte, last bool) any {
		input := append(pending, data...)
		output := make([]byte, 3*len(input)+utf8.UTFMax)
		written, read, err := decoder.Transform(output, input, last)
		pending, output = bytes.Clone(input[read:]), output[:written]
		if last {
			decoder.Reset()
		}
		if err != nil && err != transform.ErrShortSrc { //nolint:errorlint // Transform returns it as it is
			return nil
		}
		// Decoders replace what is malformed, so look for replacements that the input did not spell.
		if fatal {
			spelled := 0
			if len(replacement) > 0 {
				spelled = bytes.Count(input[:read], replacement)
			}
			if bytes.Count(output, []byte("\ufffd")) > spelled {
				return nil
			}
		}
		return string(output)
	}
}
