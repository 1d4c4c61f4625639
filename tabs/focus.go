package tabs

import (
	"context"
	"sync"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/target"

	"github.com/tabrepl/tabrepl/cdp"
)

// frontAge is how long a note of the front tabs serves, so that a run of actions pays for one.
const frontAge = 500 * time.Millisecond

// fronts is the tabs that the user had in front, one for each window, when our last action began.
// Chrome puts a popup in front of them, where it would get what the user types.
type fronts struct {
	mu    sync.Mutex
	asked time.Time
	reply *cdp.Pending
}

// A stripTab is a tab as the browser's window holds it. An older Chrome gives no embedderData.
type stripTab struct {
	ID   target.ID `json:"targetId"`
	URL  string    `json:"url"`
	Data struct {
		Active bool `json:"tabActive"`
	} `json:"embedderData"`
}

func (b *Browser) askForStrip() *cdp.Pending {
	return cdp.Send(b.Session(), target.GetTargets, target.GetTargetsParams{Filter: target.Filter{{Type: "tab"}}})
}

func readStrip(reply *cdp.Pending) map[target.ID]stripTab {
	var found struct {
		Tabs []stripTab `json:"targetInfos"`
	}
	_ = reply.Result(&found) // then there are none
	strip := map[target.ID]stripTab{}
	for _, tab := range found.Tabs {
		strip[tab.ID] = tab
	}
	return strip
}

// noteFronts does not wait: Chrome answers before it sees the action that follows.
func (b *Browser) noteFronts() {
	if b.Launched() {
		return
	}
	noted := Part[fronts](b)
	noted.mu.Lock()
	defer noted.mu.Unlock()
	if time.Since(noted.asked) > frontAge {
		noted.asked, noted.reply = time.Now(), b.askForStrip()
	}
}

// restoreFronts gives the user back the tab that our popup displaced, unless they were watching its opener.
func (b *Browser) restoreFronts(opener *Tab) {
	noted := Part[fronts](b)
	noted.mu.Lock()
	reply := noted.reply
	noted.mu.Unlock()
	if reply == nil {
		return
	}
	before := readStrip(reply)
	// Chrome may announce a popup some time before it shows it.
	for limit := time.Now().Add(startGrace); time.Now().Before(limit); time.Sleep(retryInterval) {
		var displaced []stripTab
		shown := false
		for id, tab := range readStrip(b.askForStrip()) {
			was, existed := before[id]
			shown = shown || !existed && tab.Data.Active
			if was.Data.Active && !tab.Data.Active {
				displaced = append(displaced, tab)
			}
		}
		if shown && len(displaced) == 1 && displaced[0].URL != opener.URL() {
			cdp.Send(b.Session(), target.ActivateTarget, target.ActivateTargetParams{TargetID: displaced[0].ID})
		}
		if shown || len(displaced) > 0 { // if only the latter, the user has moved on by themselves
			return
		}
	}
}

// QuitWithLastWindow is a Hook for a launched browser that a person can close. Chrome would go on
// with no window, and load the closed tabs again beside our next one.
func QuitWithLastWindow(t *Tab, s *cdp.Session, kind string) {
	if kind != "page" {
		return
	}
	go func() {
		<-s.Done()
		if b := t.browser; !t.closing.Load() && len(b.Tabs()) == 0 {
			if open, err := b.OpenTabs(context.Background()); err == nil && len(open) == 0 {
				b.Session().Send(browser.CommandClose, nil)
			}
		}
	}()
}
