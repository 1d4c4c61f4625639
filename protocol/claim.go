package protocol

import (
	"fmt"
	"io"
	"os"

	"github.com/gofrs/flock"
)

// Claim takes the first of the sessions prefix, prefix-2, ... that no other process has claimed,
// so that two agents or two notebooks never share bindings by accident. The claim lasts until it
// is closed or this process ends. The session may still hold an earlier claimant's bindings.
func Claim(home, prefix string) (Session, io.Closer, error) {
	session := Session{Home: home, Name: prefix}
	for next := 2; ; next++ {
		if err := os.MkdirAll(session.Path(), 0o700); err != nil {
			return session, nil, err
		}
		claim := flock.New(session.Path("claim.lock"))
		if won, err := claim.TryLock(); won || err != nil {
			return session, claim, err
		}
		session.Name = fmt.Sprintf("%s-%d", prefix, next)
	}
}
