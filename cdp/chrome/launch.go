package chrome

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/browser"

	"github.com/tabrepl/tabrepl/cdp"
)

const (
	launchLimit = time.Minute
	closeLimit  = 10 * time.Second
	tailSize    = 2000
	profileFlag = "--user-data-dir="
)

// Options say which browser to launch, and how.
type Options struct {
	Path       string // empty: the first that Find finds
	ProfileDir string // created if it is missing
	Headless   bool
	Flags      []string // added after ours
}

// Process is a browser that we launched. It exits when its pipe closes, so it cannot outlive us.
type Process struct {
	Conn   *cdp.Conn
	cmd    *exec.Cmd
	stderr tail
	// exited closes when it has ended, and released when its helpers have too.
	exited, released chan struct{}
}

// Launch starts a browser and returns once it answers.
func Launch(ctx context.Context, o Options) (*Process, error) {
	path, err := Find(o.Path)
	if err != nil {
		return nil, err
	}
	if err := prepareProfile(ctx, o.ProfileDir); err != nil {
		return nil, fmt.Errorf("preparing the browser's profile: %w", err)
	}
	p := &Process{cmd: exec.Command(path, flags(o)...), exited: make(chan struct{}), released: make(chan struct{})}
	if err := p.start(o.ProfileDir); err != nil {
		return nil, cannotStart(path, err)
	}
	limited, cancel := context.WithTimeout(ctx, launchLimit)
	defer cancel()
	if err := p.Conn.Browser().Call(limited, browser.CommandGetVersion, nil, nil); err != nil {
		p.Conn.Close()
		p.waitOrKill(time.Second)
		<-p.released
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		return nil, p.launchError(limited.Err() != nil)
	}
	return p, nil
}

func cannotStart(path string, err error) error {
	return &Error{Problem: fmt.Sprintf("cannot start %s: %v", path, err), Remedy: "pass --chrome PATH, or run `tabrepl install`"}
}

func (p *Process) start(profile string) error {
	theirIn, ourOut, err := os.Pipe()
	if err != nil {
		return err
	}
	defer theirIn.Close()
	ourIn, theirOut, err := os.Pipe()
	if err != nil {
		return errors.Join(err, ourOut.Close())
	}
	defer theirOut.Close()
	transport := cdp.Pipe(ourIn, ourOut)
	p.cmd.Stderr, p.cmd.Env = &p.stderr, environment()
	p.cmd.WaitDelay = 200 * time.Millisecond // the crash handler keeps stderr open after the browser exits
	if err = passPipes(p.cmd, theirIn, theirOut); err == nil {
		err = p.cmd.Start()
	}
	if err != nil {
		return errors.Join(err, transport.Close())
	}
	p.Conn = cdp.NewConn(transport)
	go func() {
		_ = p.cmd.Wait()
		close(p.exited)
		p.Conn.Close()
		p.release(profile)
		close(p.released)
	}()
	return nil
}

// Pid returns the id of the browser's main process.
func (p *Process) Pid() int { return p.cmd.Process.Pid }

// Close asks the browser to quit, which saves its cookies and storage, and waits until nothing of it uses the profile.
func (p *Process) Close() {
	p.Conn.Browser().Send(browser.CommandClose, nil)
	p.waitOrKill(closeLimit)
	<-p.released
}

func (p *Process) waitOrKill(limit time.Duration) {
	select {
	case <-p.exited:
	case <-time.After(limit):
		kill(p.cmd.Process)
		<-p.exited
	}
}

func (p *Process) launchError(timedOut bool) error {
	problem := fmt.Sprintf("%s ended at launch (%s)", p.cmd.Path, p.cmd.ProcessState)
	if timedOut {
		problem = fmt.Sprintf("%s did not answer within %s of its launch", p.cmd.Path, launchLimit)
	}
	stderr := p.stderr.String()
	if stderr != "" {
		problem += "; its last output:\n" + stderr
	}
	remedy := "run `tabrepl doctor`, choose another browser with --chrome PATH, or get one with `tabrepl install`"
	switch {
	case strings.Contains(stderr, "X server"), strings.Contains(stderr, "$DISPLAY"):
		remedy = "there is no display: pass --headless"
	case strings.Contains(stderr, "Singleton"), strings.Contains(stderr, "existing browser session"):
		remedy = "another browser is using this profile: close it, or use another session with -s NAME"
	case strings.Contains(stderr, "shared libraries"):
		remedy = "install the missing library, or your system's Chromium package"
	}
	return &Error{Problem: problem, Remedy: remedy}
}

func flags(o Options) []string {
	list := []string{
		"--remote-debugging-pipe", profileFlag + o.ProfileDir, "--no-startup-window",
		"--no-first-run", "--no-default-browser-check", "--disable-search-engine-choice-screen", "--hide-crash-restore-bubble",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-default-apps",
		// Without it, cookies that have no expiry, as many logins do, end with the browser.
		"--restore-last-session",
		// A tab behind another must run at full speed.
		"--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows", "--disable-renderer-backgrounding",
		"--disable-ipc-flooding-protection", "--disable-hang-monitor", "--disable-prompt-on-repost", "--disable-popup-blocking",
		// Chrome otherwise drops input until a new document has painted.
		"--allow-pre-commit-input",
		// Preloading the address bar's popups takes as much CPU as the rest of a launch.
		"--disable-features=Translate,MediaRouter,OptimizationHints,PaintHolding,WebUIOmniboxPopup,WebUIOmniboxAimPopup," +
			// These render a frame after each input before anything else, which every action would wait for.
			"DeferRendererTasksAfterInput,UrgentMainFrameForInput",
		// For a page's tools, and for extensions loaded over the pipe.
		"--enable-features=WebMCP", "--enable-unsafe-extension-debugging",
		// The system's key store would prompt.
		"--password-store=basic", "--use-mock-keychain",
		"--disable-dev-shm-usage", "--window-size=1280,860",
	}
	if o.Headless {
		// Otherwise pages are told that the screen is smaller than the window, and that nothing can hover.
		list = append(list, "--mute-audio", "--screen-info={1920x1080}",
			"--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4")
	}
	return slices.Concat(list, platformFlags(o.Headless), o.Flags)
}

// environment spares the browser a TMPDIR so long that the socket it makes there would be its end.
func environment() []string {
	const longest = 56
	if runtime.GOOS == "linux" && len(os.TempDir()) > longest {
		return append(os.Environ(), "TMPDIR=/tmp")
	}
	return nil
}

func platformFlags(headless bool) (list []string) {
	if headless {
		list = append(list, "--headless")
	}
	if os.Geteuid() == 0 {
		list = append(list, "--no-sandbox") // Chrome refuses to run as root with it
	}
	return list
}

// tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	data []byte
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.data = append(t.data, p...)
	t.data = t.data[max(0, len(t.data)-tailSize):]
	return len(p), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.TrimSpace(strings.ToValidUTF8(string(t.data), ""))
}
