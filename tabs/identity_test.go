package tabs

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tabrepl/tabrepl/protocol"
)

var identitySeeds = flag.Int("identity-seeds", 1, "how many seeds TestIdentity tries each layout with")

// TestIdentity records a click on Bob's control by ref, and replays its durable target on changed pages.
func TestIdentity(t *testing.T) {
	shared := openHTML(t, "")
	var harmless, survived, losses int
	for seed := range uint64(*identitySeeds) {
		for index, layout := range peopleLayouts() {
			tab := shared
			if strings.Contains(layout.item, "shadow") { // a document that has had a shadow root is always searched whole
				tab = openHTML(t, "")
			}
			r := rand.New(rand.NewPCG(seed, uint64(index)))
			bob := person{first: "Bob", last: anyOf(r, "", "Smith"), role: "Admin", boss: "Ida"}
			if strings.Contains(layout.item, "LAST") {
				bob.last = "Smith"
			}
			recorded := scene{layout: layout, control: anyOf(r, deleteControls()...), people: []person{bob}}
			for range anyOf(r, 0, 1, 3) {
				recorded.add(r, stranger(r))
			}
			target := recordClick(t, tab, recorded, bob)

			replay := func(patience Millis, changes ...sceneChange) (hits, story string) {
				s := recorded
				s.people = slices.Clone(s.people)
				story = fmt.Sprintf("seed %d, %s: %s, %v recorded among %d", seed, layout.family, layout.name, target, len(s.people))
				for _, c := range changes {
					c.apply(&s, r, bob)
					story += ", " + c.name
				}
				showScene(t, tab, s, bob)
				_, err := tab.Act(t.Context(), Action{Action: "click", Target: new(asTarget(t, target)), ActOptions: ActOptions{TimeoutMs: &patience}})
				hits = evalJSON(t, tab, "hits")
				if (err == nil) != (hits != "[]") {
					t.Errorf("%s: the click hit %s, and its error is %v", story, hits, err)
				}
				return hits, fmt.Sprintf("%s: %v\n%s", story, err, s.html(bob))
			}
			for range 3 {
				hits, story := replay(2000, anyOf(r, harmlessChanges()...), anyOf(r, harmlessChanges()...), anyOf(r, harmlessChanges()...))
				switch harmless++; hits {
				case fmt.Sprintf("[%q]", bob.name()):
					survived++
				case "[]":
					t.Logf("stopped: %s", story)
				default:
					t.Errorf("WRONG ACTION on %s: %s", hits, story)
				}
			}
			for _, loss := range lossesOfBob() {
				losses++
				if hits, story := replay(0, anyOf(r, harmlessChanges()[:10]...), loss); hits != "[]" {
					t.Errorf("WRONG ACTION on %s: %s", hits, story)
				}
			}
		}
	}
	t.Logf("survived %d of %d harmless changes; Bob was missing from %d more pages", survived, harmless, losses)
	if survived*100 < harmless*95 {
		t.Errorf("survived only %d of %d harmless changes", survived, harmless)
	}
}

func recordClick(t *testing.T, tab *Tab, s scene, bob person) *protocol.Durable {
	t.Helper()
	showBody(t, tab, s.html(bob))
	ref := markedRef(t, tab)
	ctx, log := WithRefLog(t.Context(), []string{ref})
	if _, err := tab.Act(ctx, Action{Action: "click", Target: new(ParseTarget(ref))}); err != nil {
		t.Fatalf("%v\n%s", err, s.html(bob))
	}
	use := log.Uses()[0]
	if use.Target == nil {
		t.Fatalf("%s\n%s", use.Problem, s.html(bob))
	}
	return use.Target
}

// showScene shows a scene. A slow one has everyone but Bob at first.
func showScene(t *testing.T, tab *Tab, s scene, bob person) {
	t.Helper()
	whole := s.html(bob)
	if !s.slow {
		showBody(t, tab, whole)
		return
	}
	s.people = slices.DeleteFunc(slices.Clone(s.people), func(p person) bool { return p == bob })
	showBody(t, tab, s.html(bob))
	evalJSON(t, tab, `window.late = setTimeout(() => document.body.setHTMLUnsafe(`+protocol.Quote(whole)+`), 100)`)
}
