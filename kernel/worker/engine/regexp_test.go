package engine

import (
	"strings"
	"testing"
	"time"
)

func TestMatchesCanBeAborted(t *testing.T) {
	realm := NewRealm()
	mendRegExps(realm.Runtime)
	result := make(chan error)
	go func() {
		_, err := realm.RunString(`/(a+)+$/.test('a'.repeat(80) + '!')`)
		result <- err
	}()
	for {
		select {
		case err := <-result:
			if err == nil || !strings.Contains(err.Error(), "match timeout") {
				t.Fatalf("the match ended with %v", err)
			}
			return
		case <-time.After(time.Millisecond):
			AbortMatches()
		}
	}
}

func TestCachedSubjectIsNeverMistaken(t *testing.T) {
	realm := NewRealm()
	mendRegExps(realm.Runtime)
	got, err := realm.RunString(`
		const found = [], subjects = ['é1 é2', 'é3 é4', 'é1 ' + 'é2', 'a5 a6']
		for (const pattern of [/\d/g, /\d/gu]) {
			for (const subject of subjects) { pattern.lastIndex = 0; found.push(pattern.exec(subject)[0], pattern.exec(subject)[0]) }
			found.push(subjects[0].replace(pattern, ''), [...subjects[1].matchAll(pattern)].join(''))
		}
		found.join('')`)
	if want := strings.Repeat("12341256é é34", 2); err != nil || got.String() != want {
		t.Errorf("got %v, %v; want %s", got, err, want)
	}
}
