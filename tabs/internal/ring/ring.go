// Package ring keeps the latest of an endless series, within a count and a size.
package ring

import "iter"

// Ring numbers its items from 1, and drops the oldest. The zero Ring is empty.
type Ring[T any] struct {
	slots   []slot[T]
	dropped int
	bytes   int
}

type slot[T any] struct {
	item  T
	bytes int
}

// Limit is how much a Ring keeps. The latest item is kept whatever its size.
type Limit struct{ Items, Bytes int }

// Add appends an item of about this many bytes, and returns its number.
func (r *Ring[T]) Add(item T, bytes int) int {
	r.slots = append(r.slots, slot[T]{item, bytes})
	r.bytes += bytes
	return r.Last()
}

// Grow counts more bytes for an item, if it is still kept.
func (r *Ring[T]) Grow(number, bytes int) {
	if number > r.dropped {
		r.slots[number-r.dropped-1].bytes += bytes
		r.bytes += bytes
	}
}

// Trim drops items until the rest are within the limit, and passes each to gone, which may be nil.
func (r *Ring[T]) Trim(limit Limit, gone func(T)) {
	for len(r.slots) > 1 && (len(r.slots) > limit.Items || r.bytes > limit.Bytes) {
		oldest := r.slots[0]
		r.slots[0] = slot[T]{}
		r.slots, r.bytes, r.dropped = r.slots[1:], r.bytes-oldest.bytes, r.dropped+1
		if gone != nil {
			gone(oldest.item)
		}
	}
}

// Last returns the number of the latest item, or 0.
func (r *Ring[T]) Last() int { return r.dropped + len(r.slots) }

// Get returns the item with this number, if it is kept.
func (r *Ring[T]) Get(number int) (item T, kept bool) {
	if number <= r.dropped || number > r.Last() {
		return item, false
	}
	return r.slots[number-r.dropped-1].item, true
}

// Dropped returns how many of the items after this number are gone.
func (r *Ring[T]) Dropped(after int) int { return max(0, r.dropped-after) }

// After yields the kept items that came after this number.
func (r *Ring[T]) After(number int) iter.Seq[T] {
	return func(yield func(T) bool) {
		for _, s := range r.slots[min(max(0, number-r.dropped), len(r.slots)):] {
			if !yield(s.item) {
				return
			}
		}
	}
}
