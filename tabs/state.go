package tabs

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/target"
)

// State is what a session keeps from one Browser to the next.
type State struct {
	refs refTable

	mu    sync.Mutex
	names map[target.ID]string // closed tabs too, so that an old handle is told what became of its tab
	taken map[string]bool
	fates map[target.ID]error // of the tabs that we lost by other means than their closing
}

// NewState returns the state of a new session.
func NewState() *State {
	return &State{names: map[target.ID]string{}, taken: map[string]bool{}, fates: map[target.ID]error{}}
}

const (
	adjectives = "amber bold brisk calm cool crisp deft eager fair fond glad keen kind lush mild neat pale plush proud quick rosy shy sleek snug soft spry tall tidy warm wise"
	animals    = "bear bee crab crow deer dove duck eel elk finch fox frog goat hare hawk heron ibis lark lynx mole moth newt otter owl seal squid swan toad wolf wren"
)

// name returns the name of a tab, and makes one up the first time.
func (s *State) name(id target.ID) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	for try := 0; s.names[id] == ""; try++ {
		name := pick(adjectives) + "-" + pick(animals)
		if try > 5 {
			name += "-" + strconv.Itoa(len(s.names))
		}
		if !s.taken[name] {
			s.names[id], s.taken[name] = name, true
		}
	}
	return s.names[id]
}

// fate is the error for a handle to a tab that is no longer ours, or nil if it never was.
func (s *State) fate(id target.ID) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if name, known := s.names[id]; known && s.fates[id] == nil {
		return closedError(name)
	}
	return s.fates[id]
}

// end sets a tab's fate. nil takes it back.
func (s *State) end(id target.ID, fate error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fates[id] = fate
}

func (s *State) endAll(fate error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for id := range s.names {
		s.fates[id] = fate
	}
}

func (s *State) setName(id target.ID, name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.names[id], s.taken[name] = name, true
}

func pick(words string) string {
	list := strings.Fields(words)
	return list[rand.N(len(list))]
}
