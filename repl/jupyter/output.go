package jupyter

import (
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/repl/display"
)

// The most that a table shows, so that a notebook stays quick to open.
const (
	tableRows    = 200
	tableColumns = 50
)

// outputOf is the message that shows an event in a notebook, or nil for one that shows nothing.
func outputOf(event protocol.Event, execution int) (kind string, content object) {
	text := display.Text(event)
	data := object{"text/plain": strings.TrimSuffix(text, "\n")}
	switch event.Kind {
	case protocol.EventStdout:
		return "stream", object{"name": "stdout", "text": text}
	case protocol.EventStderr, protocol.EventNotice, protocol.EventPage:
		return "stream", object{"name": "stderr", "text": text}
	case protocol.EventImage:
		if image, mediaType, err := display.ReadImage(event.Image.Path); err == nil {
			data[mediaType] = image
		}
		return "display_data", object{"data": data, "metadata": object{}}
	case protocol.EventValue:
		if table := tableOf(event.Data); table != "" {
			data["text/html"] = table
		}
		return "execute_result", object{"execution_count": execution, "data": data, "metadata": object{}}
	default:
		return "", nil
	}
}

// tableOf draws an array of objects, with the columns in the order that they first appear.
// It gives "" for any other value.
func tableOf(value jsontext.Value) string {
	var items []jsontext.Value
	notObject := func(item jsontext.Value) bool { return item.Kind() != '{' }
	if json.Unmarshal(value, &items, protocol.JSONOptions()) != nil || slices.ContainsFunc(items, notObject) {
		return ""
	}
	var columns []string
	rows := make([]map[string]string, min(len(items), tableRows))
	for i := range rows {
		rows[i] = map[string]string{}
		for column, cell := range protocol.Members(items[i]) {
			if rows[i][column] = cellText(cell); !slices.Contains(columns, column) {
				columns = append(columns, column)
			}
			if len(columns) > tableColumns {
				return ""
			}
		}
	}
	if len(columns) == 0 {
		return ""
	}

	var table strings.Builder
	// The classes keep MathJax from reading "$12 or $15" as a formula.
	table.WriteString(`<table class="tex2jax_ignore mathjax_ignore"><thead><tr>`)
	for _, column := range columns {
		fmt.Fprintf(&table, "<th>%s</th>", html.EscapeString(column))
	}
	table.WriteString("</tr></thead><tbody>")
	for _, row := range rows {
		table.WriteString("<tr>")
		for _, column := range columns {
			fmt.Fprintf(&table, "<td>%s</td>", html.EscapeString(row[column]))
		}
		table.WriteString("</tr>")
	}
	table.WriteString("</tbody></table>")
	if len(items) > len(rows) {
		fmt.Fprintf(&table, "<p>The first %d of %d rows.</p>", len(rows), len(items))
	}
	return table.String()
}

func cellText(cell jsontext.Value) string {
	if cell.Kind() == '"' {
		cell, _ = jsontext.AppendUnquote(nil, cell) // a lone surrogate is replaced
	}
	return string(cell)
}
