package mask

import (
	"regexp"
	"strings"
	"sync"
)

const (
	// leastTelling is the length under which a value may well be that of another parameter, as in ?page=1.
	leastTelling = 6
	// maxQuery is how far before a parameter its query may begin.
	maxQuery = 16 << 10
)

// AddParameter masks value only where it is the whole of a parameter of a URL, as after a form that
// is sent by GET. Anywhere else it may be an ordinary word of the page.
func (s *Set) AddParameter(name, value string) {
	if strings.TrimSpace(value) == "" {
		return
	}
	s.add(secret{value: "=" + value, marker: "=" + markerOf(name), fits: func(before, after string) bool {
		before = before[max(0, len(before)-maxQuery):]
		key := lastParameter().FindStringSubmatch(before[strings.LastIndexAny(before, " \n")+1:])
		return key != nil && !valueGoesOn().MatchString(after) && (len(value) >= leastTelling || passwordKey().MatchString(key[1]))
	}})
}

var (
	// Each also takes the escaped form, for an address that is itself a parameter.
	lastParameter = lazyRegexp(`(?i)(?:[?#]|%3F)(?:\S*(?:&|%26))?([^\s&]*)$`)
	valueGoesOn   = lazyRegexp(`^[.-]?[\w+]`)
	passwordKey   = lazyRegexp(`(?i)pass|pw|pin`)
)

func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
