// Package artifact turns a cell's data, as wire JSON, into the content of a file.
package artifact

import (
	"bytes"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/protocol/schema"
)

// Encode gives text and bytes as they are, and other data in the format that the file's name asks for.
func Encode(name string, data schema.Value) (content []byte, err error) {
	format := strings.ToLower(filepath.Ext(name))
	switch {
	case data.IsUndefined():
		return nil, data.Expected("text, bytes or plain data")
	case data.Tag() == protocol.TagBytes:
		err := data.Into(&content)
		return content, err
	case data.IsString():
		var text string
		if err := data.Into(&text); err != nil || format != ".json" || jsontext.Value(text).IsValid() {
			return []byte(text), err
		}
	}
	plain, err := plainJSON(data)
	if err != nil {
		return nil, err
	}
	if format == ".json" || format == ".txt" || format == "" {
		err := plain.Indent(jsontext.WithIndent("  "), protocol.JSONOptions())
		return append(plain, '\n'), err
	}
	var rows []jsontext.Value
	write := map[string]func() ([]byte, error){
		".csv":    func() ([]byte, error) { return table(rows, ',') },
		".tsv":    func() ([]byte, error) { return table(rows, '\t') },
		".jsonl":  func() ([]byte, error) { return lines(rows), nil },
		".ndjson": func() ([]byte, error) { return lines(rows), nil },
	}[format]
	if write == nil {
		return nil, data.Invalid("cannot be written as %s", format).WithHint("name the file .csv, .json or .jsonl, or pass text or bytes")
	}
	if plain.Kind() != '[' {
		return nil, data.Expected("an array of rows")
	}
	if err := json.Unmarshal(plain, &rows, protocol.JSONOptions()); err != nil {
		return nil, err
	}
	return write()
}

func lines(rows []jsontext.Value) []byte {
	var out bytes.Buffer
	for _, row := range rows {
		out.Write(row)
		out.WriteByte('\n')
	}
	return out.Bytes()
}
