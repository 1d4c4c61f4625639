package e2e

import (
	"context"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/tabrepl/tabrepl/internal/testbin"
	"github.com/tabrepl/tabrepl/protocol"
)

var (
	soakCells = flag.Int("soak.cells", 400, "cells in the soak")
	soakSeed  = flag.Uint64("soak.seed", 1, "seed of the soak's cells and faults")
)

const (
	soakClients = 4
	soakRolls   = 200
	// soakOverrun is how long past its deadline a cell may take to end: a kill, and a slow machine.
	soakOverrun = 10 * time.Second
	soakPage    = `<input aria-label=Ticket id=ticket><p id=done></p>
		<button onclick="const t = ticket.value; fetch('/act?ticket=' + t).then(() => done.textContent = t + ' is done')">Act</button>`
)

// soak is the model: what has been acknowledged, what was announced as lost, and what the page saw.
type soak struct {
	t       *testing.T
	user    *testbin.User
	session protocol.Session
	url     string
	// endpoint and dropLink are set when the session attaches to a browser instead of launching one.
	endpoint string
	dropLink func()
	// A notice written to a socket that is closing is beyond anyone's reach, so a client does not
	// hang up while the worker is being killed.
	hangingUp sync.RWMutex

	mu       sync.Mutex
	outcomes map[string]int
	// losses holds, for each notice of lost bindings, the last cell whose work came back.
	losses  []loss
	unseen  []unseenWrite
	actions map[string]int
	acted   []string
	pids    map[int]bool
}

type loss struct{ keptThrough, noticeIn int }

// unseenWrite is a write, acknowledged in one cell, that a later cell did not find.
type unseenWrite struct{ writtenIn, missedIn int }

func TestSoak(t *testing.T) {
	t.Run("launched", func(t *testing.T) { newSoak(t).run(*soakCells * 4 / 5) })
	t.Run("attached", func(t *testing.T) {
		s := newSoak(t)
		s.endpoint, s.dropLink = droppableLink(t, startOwnChrome(t, s.user).Endpoint)
		s.run(*soakCells / 5)
	})
}

func newSoak(t *testing.T) *soak {
	s := &soak{t: t, user: newGuest(t), outcomes: map[string]int{}, actions: map[string]int{}, pids: map[int]bool{}}
	s.session = protocol.Session{Home: s.user.Home, Name: "default"}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if r.URL.Path == "/act" {
			s.actions[r.FormValue("ticket")]++
		}
		w.Header().Set("Content-Type", "text/html")
		fmt.Fprint(w, soakPage)
	}))
	t.Cleanup(server.Close)
	s.url = server.URL
	return s
}

func (s *soak) run(cells int) {
	s.user.Eval("0")
	s.phase(0, cells/4)
	early := s.footprint()
	s.phase(1, cells-cells/4)
	late := s.footprint()
	s.t.Logf("outcomes %v; %d notices of loss; %d actions; supervisor early %+v, late %+v", s.outcomes, len(s.losses), len(s.actions), early, late)

	if late.goroutines > early.goroutines+20 || late.descriptors > early.descriptors+10 || late.residentMiB > early.residentMiB+40 {
		s.t.Errorf("the supervisor grew from %+v to %+v", early, late)
	}
	for _, write := range s.unseen {
		if !slices.ContainsFunc(s.losses, func(l loss) bool {
			return l.keptThrough < write.writtenIn && write.writtenIn <= l.noticeIn && l.noticeIn <= write.missedIn
		}) {
			s.t.Errorf("cell %d's binding was gone in cell %d, with no notice (notices: %v)", write.writtenIn, write.missedIn, s.losses)
		}
	}
	s.user.OK("stop")
	for pid := range s.pids {
		testbin.Eventually(s.t, fmt.Sprintf("process %d has gone", pid), func() bool { return !testbin.Alive(pid) })
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for ticket, times := range s.actions {
		if times > 1 {
			s.t.Errorf("action %q happened %d times", ticket, times)
		}
	}
	if len(s.acted) == 0 || slices.ContainsFunc(s.acted, func(ticket string) bool { return s.actions[ticket] == 0 }) {
		s.t.Errorf("these actions were acknowledged: %v; these happened: %v", s.acted, s.actions)
	}
}

func (s *soak) phase(phase, cells int) {
	var clients sync.WaitGroup
	for id := range soakClients {
		c := &soakClient{soak: s, name: fmt.Sprintf("p%dc%d", phase, id), random: rand.New(rand.NewPCG(*soakSeed, uint64(phase*soakClients+id)))}
		clients.Go(func() {
			c.connect()
			defer func() { _ = c.client.Close() }()
			for c.step = 1; c.step <= cells/soakClients && !s.t.Failed(); c.step++ {
				roll := c.random.IntN(soakRolls)
				if phase == 1 && c.step == 3*(id+1) {
					roll = soakRolls - 1 - id // the rarest faults come in a short run too
				}
				c.act(roll)
			}
		})
	}
	clients.Wait()
}

type footprint struct{ goroutines, descriptors, residentMiB int }

// footprint measures the supervisor with one tab open.
func (s *soak) footprint() footprint {
	s.user.OK(append(s.connectFlags(), "-e", `await browser.tabs.new(); await session.finish(); await browser.tabs.new()`)...)
	status := s.status()
	supervisor := process.Process{Pid: int32(status.SupervisorPid)}
	descriptors, _ := supervisor.NumFDs()
	memory, err := supervisor.MemoryInfo()
	if err != nil {
		s.t.Fatal(err)
	}
	return footprint{status.Goroutines, int(descriptors), int(memory.RSS >> 20)}
}

func (s *soak) connectFlags() []string {
	if s.endpoint == "" {
		return nil
	}
	return []string{"--connect", s.endpoint}
}

func (s *soak) control(op protocol.Op) *protocol.Result {
	client, err := protocol.Dial(s.session)
	if err != nil {
		panic(err) // the supervisor is the one process that no fault may end
	}
	defer client.Close()
	result, err := client.Do(context.Background(), protocol.Request{Op: op}, nil)
	if err != nil {
		panic(err)
	}
	return result
}

func (s *soak) status() *protocol.Status {
	status := s.control(protocol.OpStatus).Status
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, pid := range []int{status.SupervisorPid, status.WorkerPid, status.BrowserPid} {
		if pid != 0 {
			s.pids[pid] = true
		}
	}
	return status
}

func killNow(pid int) {
	if pid != 0 {
		_ = (&process.Process{Pid: int32(pid)}).Kill() // another client's fault may have been first
	}
}

type soakClient struct {
	*soak
	name   string
	random *rand.Rand
	client *protocol.Client
	step   int
	// written is the last acknowledged value of this client's binding, and the cell that wrote it.
	written, writtenIn int
}

func (c *soakClient) connect() {
	var err error
	if c.client, err = protocol.Connect(c.session); err != nil {
		panic(err)
	}
}

func (c *soakClient) act(roll int) {
	const ample = 20 * time.Second
	tab := fmt.Sprintf(`const tab = await browser.tabs.named('%s');`, c.name)
	switch {
	case roll < 100:
		c.write()
	case roll < 140:
		ticket := fmt.Sprintf("%s-%d", c.name, c.step)
		result, _ := c.cell(ample, nil, `{%s if (await tab.url() !== '%s/') await tab.goto('%[2]s');
			await tab.fill({label: 'Ticket'}, '%[3]s'); await tab.click({role: 'button'}, {until: {text: '%[3]s is done'}})}`, tab, c.url, ticket)
		if result.OK {
			c.mu.Lock()
			c.acted = append(c.acted, ticket)
			c.mu.Unlock()
		} else if result.Error.Code == protocol.CodeTabCrashed {
			c.cell(ample, nil, `{%s await tab.close()}`, tab)
		}
	case roll < 160:
		c.cell(ample, nil, `{%s (await tab.observe()).text.length + await tab.evaluate(() => 1)}`, tab)
	case roll < 170:
		c.cell(ample, nil, `throw new Error('on purpose')`)
	case roll < 182:
		stuck := []string{`for (;;) {}`, `await new Promise(() => {})`, `for (;;) await 0`, `await Promise.resolve().then(async () => { for (;;) {} })`}
		if result, _ := c.cell(20*time.Millisecond, nil, "%s", stuck[c.random.IntN(len(stuck))]); result.OK {
			c.t.Error("a cell that never ends succeeded")
		}
	case roll < 188:
		c.cell(ample, func() { c.control(protocol.OpInterrupt) }, `console.log('spinning'); for (;;) {}`)
	case roll < 192:
		c.hangingUp.RLock()
		defer c.hangingUp.RUnlock()
		c.cell(ample, func() { _ = c.client.Close() }, `console.log('spinning'); for (;;) {}`)
		_ = c.client.Close()
		c.connect()
	case roll < 197:
		c.hangingUp.Lock()
		defer c.hangingUp.Unlock()
		killNow(c.status().WorkerPid)
		c.write()
	case roll < 199:
		c.cell(2*time.Second, nil, `{%s await tab.cdp.send('Page.crash').catch(() => {}); await tab.close()}`, tab)
	case c.dropLink != nil:
		c.dropLink()
	default:
		killNow(c.status().BrowserPid)
	}
}

// write finds the last value of this client's binding, and stores the next.
func (c *soakClient) write() {
	result, printed := c.cell(20*time.Second, nil, `console.log(globalThis.%s?.at ?? 0); var %[1]s = {at: %d, seen: new Set([1])}`, c.name, c.step)
	found, err := strconv.Atoi(strings.TrimSpace(printed))
	if err == nil && found < c.written {
		c.mu.Lock()
		c.unseen = append(c.unseen, unseenWrite{c.writtenIn, result.Cell})
		c.mu.Unlock()
		c.written = 0
	}
	if result.OK {
		c.written, c.writtenIn = c.step, result.Cell
	}
}

// cell runs code, calls onOutput when it prints, and holds it to its deadline.
func (c *soakClient) cell(timeout time.Duration, onOutput func(), format string, args ...any) (result *protocol.Result, printed string) {
	cell := protocol.Cell{Code: fmt.Sprintf(format, args...), Timeout: timeout, Dir: c.user.Dir, Settings: protocol.Settings{Connect: c.endpoint}}
	var started time.Time
	var notices []string
	result, err := c.client.Run(context.Background(), cell, func(event protocol.Event) {
		switch event.Kind {
		case protocol.EventStarted:
			started = time.Now()
		case protocol.EventNotice:
			notices = append(notices, event.Text)
		case protocol.EventStdout:
			if printed += event.Text; onOutput != nil {
				onOutput()
			}
		default:
		}
	})
	if err != nil {
		result = &protocol.Result{Error: protocol.Errorf("hung_up", "%v", err)}
	}
	if !started.IsZero() && time.Since(started) > timeout+soakOverrun {
		c.t.Errorf("%s took %v, with a deadline of %v", cell.Code, time.Since(started), timeout)
	}
	if err != nil && onOutput == nil || !result.OK && result.Error.Code == protocol.CodeFailed || result.Stopped == protocol.CodeDeadline && timeout > 5*time.Second {
		c.t.Errorf("%s: %+v", cell.Code, result.Error)
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	if result.OK {
		c.outcomes["ok"]++
	} else {
		c.outcomes[string(result.Error.Code)+result.Error.Name]++
	}
	for _, notice := range notices {
		if strings.Contains(notice, "the worker was replaced") {
			l := loss{noticeIn: result.Cell}
			_, asOf, _ := strings.Cut(notice, "as of cell ")
			_, _ = fmt.Sscanf(asOf, "%d", &l.keptThrough) // 0 when nothing came back
			c.losses = append(c.losses, l)
		}
	}
	return result, printed
}

// droppableLink relays a loopback port, and gives the function that cuts every connection.
func droppableLink(t *testing.T, to string) (address string, drop func()) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	var open sync.Map
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			far, err := net.Dial("tcp", to)
			if err != nil {
				_ = near.Close()
				continue
			}
			open.Store(near, nil)
			go func() { _, _ = io.Copy(near, far); _ = near.Close() }()
			go func() { _, _ = io.Copy(far, near); _ = far.Close(); open.Delete(near) }()
		}
	}()
	return listener.Addr().String(), func() {
		for near := range open.Range {
			_ = near.(net.Conn).Close()
		}
	}
}
