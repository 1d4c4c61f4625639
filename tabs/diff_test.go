package tabs

import (
	"net/http"
	"strings"
	"testing"
	"time"
)

func TestDiff(t *testing.T) {
	long := strings.Repeat("Many words stand here. ", 20)
	tab := openHTML(t, `<main><h1>Cart</h1><p>`+long+`<span id=n>two</span> items. `+long+`</p><label><input type=checkbox id=c checked> Gift</label>
		<ul id=l><li>Tea<li>Milk</ul><div>Total</div><div id=sum>12</div></main>`)
	diff := ObserveOptions{Diff: true}
	wantParts(t, seen(t, tab, diff), "# Cart", "Milk")
	for _, c := range [][2]string{
		{``, `[note: no change]`},
		{`n.textContent = 'three'`, "@ main e_ > # Cart\n- Many words stand here. … Many words stand here. two items. Many words stand …\n" +
			"+ Many words stand here. … Many words stand here. three items. Many words stand …"},
		{`c.checked = false`, `~ [checkbox "Gift" e_] no longer checked`},
		{`l.firstChild.remove(); l.insertAdjacentHTML('beforeend', '<li>Jam')`, "@ main e_ > # Cart\n  [checkbox \"Gift\" e_]\n- - Tea\n  - Milk\n+ - Jam"},
		{`c.replaceWith(c.cloneNode())`, `~ [checkbox "Gift" e_]`},
		{`sum.textContent = 15`, "@ main e_ > # Cart\n  Total\n- 12\n+ 15"},
	} {
		evalJSON(t, tab, c[0]+"; 0")
		wantText(t, seen(t, tab, diff), c[1])
	}
	if _, err := tab.Reload(t.Context(), NavigateOptions{}); err != nil {
		t.Fatal(err)
	}
	wantParts(t, seen(t, tab, diff), "# Cart\n", "- Tea", "!+ ")
}

func TestDiffWaitsForRequests(t *testing.T) {
	slow := site.Handle(func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(200 * time.Millisecond)
		_, _ = w.Write([]byte("Saved"))
	})
	tab := openHTML(t, `<p id=p>Idle`)
	seen(t, tab, ObserveOptions{})
	evalJSON(t, tab, `p.textContent = 'Saving'; fetch('`+slow+`').then(r => r.text()).then(text => p.textContent = text); 0`)
	if _, err := tab.waitUpTo(t.Context(), time.Second, tab.loading); err != nil {
		t.Fatal(err)
	}
	wantParts(t, seen(t, tab, ObserveOptions{Diff: true}), "+ Saved", "!Saving")
}

func TestDiffWaitsForAnAnimationInAShadowRoot(t *testing.T) {
	tab := openHTML(t, `<p>Page<div id=host><template shadowrootmode=open><p>Menu</template></div>`)
	seen(t, tab, ObserveOptions{})
	evalJSON(t, tab, `document.body.append('Done'); host.shadowRoot.firstChild.animate({opacity: [1, 0]}, {duration: 500, fill: 'forwards'}); 0`)
	wantParts(t, seen(t, tab, ObserveOptions{Diff: true}), "- Menu", "+ Done")
}

func TestOnlyRealChangesKeepAPageUnsettled(t *testing.T) {
	tab := openHTML(t, `<p id=clock></p><div id=wheel>*</div><p id=log></p><script>
		setInterval(() => { clock.innerHTML = '<b>' + new Date().toISOString() + '</b>'; wheel.style.rotate = Date.now() % 360 + 'deg' }, 10)
		wheel.animate({opacity: [0.5, 1]}, {duration: 300, iterations: Infinity})</script>`)
	if result := observed(t, tab, ObserveOptions{Diff: true}); !*result.Settled {
		t.Error("a clock and a spinner kept the page from settling")
	}
	// A message loop cannot be starved of timers on a busy machine.
	evalJSON(t, tab, `{const {port1, port2} = new MessageChannel(); port1.onmessage = () => { log.dataset.n = 1; log.textContent = 'x'.repeat(300) + performance.now(); port2.postMessage(0) }; port2.postMessage(0)}`)
	result := observed(t, tab, ObserveOptions{Diff: true})
	if *result.Settled {
		t.Error("a page that keeps changing has settled")
	}
	wantParts(t, result.Text, "[note: the page is still changing]")
}
