package tabs

import (
	"strconv"
	"strings"
	"sync"
)

// refTable hands out the session's refs. Pages know only ids that are local to a document, so that frames and tabs
// can be captured in parallel; a ref is made when an id is first shown, which keeps refs short.
// The zero value is ready to use.
type refTable struct {
	mu       sync.Mutex
	last     int
	elements map[int]localID
	numbers  map[localID]int
	swept    int // size after the last sweep
}

// localID names an element in the registry of one document (observe/page/identity.js).
type localID struct {
	doc *Document
	id  int
}

// ref returns the ref of an element, making one the first time.
func (r *refTable) ref(doc *Document, id int) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	key := localID{doc, id}
	number, ok := r.numbers[key]
	if !ok {
		r.sweep()
		r.last++
		number = r.last
		r.numbers[key], r.elements[number] = number, key
	}
	return "e" + strconv.Itoa(number)
}

// lookup returns the element behind a ref. With a nil document, issued tells a stale ref from one that never was.
func (r *refTable) lookup(ref string) (doc *Document, id int, issued bool) {
	number, err := strconv.Atoi(strings.TrimPrefix(ref, "e"))
	r.mu.Lock()
	defer r.mu.Unlock()
	if err != nil || number < 1 || number > r.last {
		return nil, 0, false
	}
	if key, ok := r.elements[number]; ok && !key.doc.Gone() {
		return key.doc, key.id, true
	}
	return nil, 0, true
}

// sweep forgets the refs of documents that are gone, each time the table has doubled.
func (r *refTable) sweep() {
	if r.elements == nil {
		r.elements, r.numbers = map[int]localID{}, map[localID]int{}
	}
	if len(r.elements) < 2*r.swept+1024 {
		return
	}
	for number, key := range r.elements {
		if key.doc.Gone() {
			delete(r.elements, number)
			delete(r.numbers, key)
		}
	}
	r.swept = len(r.elements)
}
