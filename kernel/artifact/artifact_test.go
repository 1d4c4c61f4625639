package artifact

import (
	"bytes"
	"encoding/csv"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"pgregory.net/rapid"

	"github.com/tabrepl/tabrepl/protocol/schema"
)

func TestEveryCellReadsBackAndNoneIsAFormula(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cell := rapid.StringOfN(rapid.SampledFrom([]rune("=+-@\t\n \",a1.é")), 0, 4, -1)
		width := rapid.IntRange(1, 3).Draw(t, "width")
		rows := rapid.SliceOfN(rapid.SliceOfN(cell, width, width), 1, 4).Draw(t, "rows")
		wire, _ := json.Marshal(rows)
		content, err := Encode("a.csv", schema.NewValue("data", wire, nil))
		if err != nil {
			t.Fatal(err)
		}
		content, marked := bytes.CutPrefix(content, []byte("\uFEFF"))
		if marked != bytes.ContainsRune(content, 'é') {
			t.Fatalf("%q: byte order mark is %v", content, marked)
		}
		records, err := csv.NewReader(bytes.NewReader(content)).ReadAll()
		if err != nil || len(records) != len(rows) {
			t.Fatalf("%q read back as %q, %v", content, records, err)
		}
		for i, record := range records {
			for j, got := range record {
				if strings.TrimPrefix(got, "'") != rows[i][j] {
					t.Fatalf("%q came back as %q", rows[i][j], got)
				}
				start := strings.TrimSpace(got)
				_, notNumber := strconv.Atoi(strings.NewReplacer(".", "", ",", "").Replace(start) + "0")
				if strings.IndexAny(start, "=+@") == 0 || strings.HasPrefix(start, "-") && notNumber != nil {
					t.Fatalf("%q would be run", got)
				}
			}
		}
	})
}
