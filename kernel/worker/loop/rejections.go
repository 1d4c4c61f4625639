package loop

import (
	"cmp"
	"slices"

	"github.com/grafana/sobek"
)

// A Rejection is a rejected promise that has no handler yet.
type Rejection struct {
	Owner  *Owner
	Reason sobek.Value
	order  int
}

type rejections struct {
	unhandled map[*sobek.Promise]Rejection
	count     int
}

func (l *Loop) trackRejection(promise *sobek.Promise, operation sobek.PromiseRejectionOperation) {
	r := &l.rejections
	if operation == sobek.PromiseRejectionHandle {
		delete(r.unhandled, promise)
		return
	}
	if l.current.cancelled {
		return
	}
	if r.unhandled == nil {
		r.unhandled = map[*sobek.Promise]Rejection{}
	}
	r.count++
	r.unhandled[promise] = Rejection{Owner: l.current, Reason: promise.Result(), order: r.count}
}

// Handle marks a promise's rejection as dealt with.
func (l *Loop) Handle(promise *sobek.Promise) { delete(l.rejections.unhandled, promise) }

// TakeRejections returns the unhandled rejections of the chosen owners, oldest first, and forgets them.
func (l *Loop) TakeRejections(chosen func(*Owner) bool) []Rejection {
	var taken []Rejection
	for promise, rejection := range l.rejections.unhandled {
		if chosen(rejection.Owner) {
			taken = append(taken, rejection)
			delete(l.rejections.unhandled, promise)
		}
	}
	slices.SortFunc(taken, func(a, b Rejection) int { return cmp.Compare(a.order, b.order) })
	return taken
}
