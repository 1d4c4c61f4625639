package ring

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestEveryItemIsKeptOrCountedAsDropped(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		limit := Limit{Items: rapid.IntRange(1, 8).Draw(t, "items"), Bytes: rapid.IntRange(1, 100).Draw(t, "bytes")}
		var r Ring[int]
		sizes := []int{0}
		for i, size := range rapid.SliceOf(rapid.IntRange(0, 40)).Draw(t, "sizes") {
			if number := r.Add(i+1, size); number != i+1 {
				t.Fatalf("item %d got the number %d", i+1, number)
			}
			grown := rapid.IntRange(1, i+1).Draw(t, "grown")
			sizes = append(sizes, size)
			sizes[grown] += 5
			r.Grow(grown, 5)
			r.Trim(limit, nil)

			cursor := rapid.IntRange(0, i+1).Draw(t, "cursor")
			kept, bytes := slices.Collect(r.After(cursor)), 0
			for j, item := range kept {
				if got, _ := r.Get(item); got != item || item != cursor+r.Dropped(cursor)+j+1 {
					t.Fatalf("after %d come %v, with %d dropped", cursor, kept, r.Dropped(cursor))
				}
				bytes += sizes[item]
			}
			if cursor+r.Dropped(cursor)+len(kept) != i+1 || len(kept) > limit.Items || len(kept) > 1 && bytes > limit.Bytes {
				t.Fatalf("after %d of %d come %v, of %d bytes", cursor, i+1, kept, bytes)
			}
		}
	})
}
