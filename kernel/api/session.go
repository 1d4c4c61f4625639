package api

import (
	"context"
	"sync"
	"time"

	"github.com/tabrepl/tabrepl/kernel/mask"
	"github.com/tabrepl/tabrepl/protocol"
)

// Session is what handlers share for as long as the supervisor lives.
type Session struct {
	protocol.Session
	// Notify gives the user a line from the kernel, with the running cell or else the next one.
	Notify func(format string, args ...any)
	// Secrets holds every secret that a client has brought. Replies, callbacks' arguments, output
	// and the log pass through it; a handler that writes a text file must do so itself.
	Secrets mask.Set
	// Passwords holds the literals that went into password fields, to mask in the bodies of requests.
	Passwords mask.Set
	// submitted holds the same, to mask in the addresses that a form has put them in.
	submitted mask.Set

	turns     turns
	browsers  browsers
	listeners listeners
	answers   answers
	// announced holds, by site, the Subscriptions under which its notice was given.
	announced sync.Map

	mu            sync.Mutex
	flags         flags
	swept         time.Time
	subscriptions context.Context
	unsubscribe   context.CancelFunc
}

// Subscriptions is a context that ends when the worker does, and its callbacks with it.
func (s *Session) Subscriptions() context.Context {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.subscriptions == nil {
		s.subscriptions, s.unsubscribe = context.WithCancel(context.Background())
	}
	return s.subscriptions
}

// EndSubscriptions ends the context that Subscriptions gave out.
func (s *Session) EndSubscriptions() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.subscriptions != nil {
		s.unsubscribe()
		s.subscriptions = nil
	}
}
