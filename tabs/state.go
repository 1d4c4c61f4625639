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
}

// NewState returns the state of a new session.
func NewState() *State {
	return &State{names: map[target.ID]string{}, taken: map[string]bool{}}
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

func (s *State) knownName(id target.ID) (string, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	name, ok := s.names[id]
	return name, ok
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
