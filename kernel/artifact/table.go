package artifact

import (
	"bytes"
	"encoding/csv"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tabrepl/tabrepl/protocol"
)

// table writes objects under a header of all their keys, arrays as they are, or other values one to a line.
func table(rows []jsontext.Value, comma rune) ([]byte, error) {
	var header []string
	columns := map[string]int{}
	records := make([][]string, len(rows))
	for i, row := range rows {
		if (row.Kind() == '{') != (rows[0].Kind() == '{') {
			return nil, protocol.Errorf(protocol.CodeInvalidArgument, "data[%d] is not the same kind of row as data[0]", i).
				WithHint("make every row an object, or every row an array; a .jsonl file takes any rows")
		}
		names, cells := cellsOf(row)
		if records[i] = cells; row.Kind() != '{' {
			continue
		}
		for _, name := range names {
			if _, known := columns[name]; !known {
				columns[name], header = len(header), append(header, asText(name))
			}
		}
		records[i] = make([]string, len(header))
		for at, name := range names {
			records[i][columns[name]] = cells[at]
		}
	}
	if header != nil {
		records = append([][]string{header}, records...)
	}
	var out bytes.Buffer
	writer := csv.NewWriter(&out)
	writer.Comma = comma
	for _, record := range records {
		record = append(record, make([]string, max(len(header)-len(record), 0))...)
		if len(record) == 1 && record[0] == "" {
			writer.Flush()
			out.WriteString("\"\"\n") // readers skip a blank line
		} else if err := writer.Write(record); err != nil {
			return nil, err
		}
	}
	writer.Flush()
	if bytes.ContainsFunc(out.Bytes(), func(r rune) bool { return r > unicode.MaxASCII }) {
		// Without the mark, Excel reads the file in the machine's legacy code page.
		return append([]byte("\uFEFF"), out.Bytes()...), writer.Error()
	}
	return out.Bytes(), writer.Error()
}

func cellsOf(row jsontext.Value) (names, cells []string) {
	if row.Kind() != '{' && row.Kind() != '[' {
		return nil, []string{cell(row)}
	}
	for name, value := range protocol.Members(row) {
		names, cells = append(names, name), append(cells, cell(value))
	}
	return names, cells
}

func cell(value jsontext.Value) string {
	var text string
	if json.Unmarshal(value, &text, protocol.JSONOptions()) != nil {
		return string(value) // a number, a boolean, or nested data as JSON
	}
	return asText(text)
}

// asText puts an apostrophe before what a spreadsheet would run as a formula. A plain negative number is none.
func asText(text string) string {
	start := strings.TrimLeft(text, " \t\r\n")
	isNumber := strings.HasPrefix(start, "-") && strings.Trim(start[1:], "0123456789.,") == ""
	if strings.IndexAny(start, "=+-@＝＋－＠") == 0 && !isNumber {
		return "'" + text
	}
	return text
}
