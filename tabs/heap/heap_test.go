package heap

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tabrepl/tabrepl/protocol"
)

// sample is a root that holds a Cache, which holds an Item and, weakly, a string that the Item holds.
const sample = `{"snapshot":{"meta":{"node_fields":["type","name","id","self_size","edge_count"],"node_types":[["synthetic","object","string"]],
"edge_fields":["type","name_or_index","to_node"],"edge_types":[["element","property","weak"]]},"node_count":4,"edge_count":4},
"nodes":[0,0,1,0,1
,1,1,3,10,2
,1,2,5,5000000000,1
,2,3,7,100,0],
"edges":[0,0,5
,1,4,10,2,5,15
,1,6,15],
"samples":[[1],{"a":"]"}],"other":null,
"strings":["","Cache","Item","say \"\u00e9\"]","item","last","text"]}`

func file(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "a.heapsnapshot")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestInspect(t *testing.T) {
	for _, content := range []string{sample, "\uFEFF" + strings.ReplaceAll(sample, "\n", "\r\n\r\n") + "\r\n"} {
		path := file(t, content)
		text, err := Inspect(t.Context(), path, "@7")
		if got := fmt.Sprint(text.Name, text.Distance, text.Path, text.Retainers, err); got != `say "é"]3 [{{3 Cache object 10} .item false} {{5 Item object 5000000000} .text false}] `+
			`[{{5 Item object 5000000000} .text false} {{3 Cache object 10} (last) true}] <nil>` {
			t.Error(got)
		}
		if item, err := Inspect(t.Context(), path, "Item"); item.RetainedBytes != 5000000100 {
			t.Error(item, err)
		}
	}
}

func TestCompareWithoutStamps(t *testing.T) {
	before := file(t, sample)
	replaced, err := Compare(t.Context(), before, file(t, strings.Replace(sample, "2,3,7,100", "2,3,9,150", 1)), Options{})
	if err != nil || len(replaced.Constructors) != 1 {
		t.Fatal(replaced, err)
	}
	if g := replaced.Constructors[0]; fmt.Sprint(g.Constructor, g.BytesDelta, *g.Added, *g.Removed) != "{(string) 1 150 [9]} 50 1 1" {
		t.Error(g)
	}
	_, err = Compare(t.Context(), before, file(t, strings.Replace(sample, `"Cache","Item"`, `"Item","Cache"`, 1)), Options{})
	if err == nil || !strings.Contains(err.Error(), "different browser runs") {
		t.Error(err)
	}
}

func TestEveryTruncationIsRefused(t *testing.T) {
	path := file(t, sample)
	for size := len(sample) - 1; size >= 0; size-- {
		if err := os.Truncate(path, int64(size)); err != nil {
			t.Fatal(err)
		}
		if _, err := Summarize(t.Context(), path, Options{}); err == nil || !strings.Contains(err.Error(), "is truncated") {
			t.Fatalf("at %d bytes: %v", size, err)
		}
	}
}

func TestDamageIsReadOrRefused(t *testing.T) {
	path := file(t, "")
	rapid.Check(t, func(t *rapid.T) {
		at := rapid.IntRange(0, len(sample)-1).Draw(t, "at")
		damage := rapid.SampledFrom([]string{"", "9", "4000000000", ",", "]", `"`, "-", "{"}).Draw(t, "damage")
		_ = os.WriteFile(path, []byte(sample[:at]+damage+sample[at+1:]), 0o600)
		_, inspecting := Inspect(context.Background(), path, "Item")
		_, comparing := Compare(context.Background(), path, path, Options{})
		for _, err := range []error{inspecting, comparing} {
			if err != nil && !protocol.HasCode(err, protocol.CodeInvalidArgument) && !protocol.HasCode(err, protocol.CodeNotFound) {
				t.Fatal(err)
			}
		}
	})
}
