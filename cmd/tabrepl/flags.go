package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"
	"github.com/dustin/go-humanize"
	"golang.org/x/term"

	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/repl/cli"
	"github.com/tabrepl/tabrepl/repl/display"
)

const (
	defaultTimeout   = 30 * time.Second
	defaultMaxOutput = 50_000
	// leastMemory is what a worker needs to start at all.
	leastMemory  = 64 << 20
	secretPrefix = "TABREPL_SECRET_"
)

// flags are those that every command takes. A pointer is nil for a flag that was left out.
type flags struct {
	SessionName string `name:"session" short:"s" placeholder:"NAME" group:"Which session" help:"The session to use (default: default)."`

	Timeout   *duration         `short:"t" placeholder:"TIME" group:"One request" help:"The cell's deadline, in seconds or as a duration; 0 is none (default: 30s; none at the terminal)."`
	JSON      bool              `group:"One request" help:"Print events as lines of JSON."`
	TOON      bool              `name:"toon" group:"One request" help:"Print plain data as TOON."`
	MaxOutput *uint32           `placeholder:"N" group:"One request" help:"Characters past which output goes to a file; 0 is no cap (default: 50000)."`
	Param     map[string]string `mapsep:"none" placeholder:"K=V" group:"One request" help:"Set params.K for the cells."`
	QuietPage bool              `group:"One request" help:"Leave out the page's console errors."`

	Connect           endpoint  `short:"c" placeholder:"[ENDPOINT]" group:"The session" help:"Attach to a running browser: a port, host:port, URL, channel or auto."`
	Headless          *bool     `xor:"window" group:"The session" help:"Launch Chrome with no window."`
	Headed            *bool     `xor:"window" group:"The session" help:"Launch Chrome with a window (the default where there is a display)."`
	Chrome            string    `placeholder:"PATH" group:"The session" help:"The browser to launch."`
	IdleTimeout       *duration `placeholder:"TIME" group:"The session" help:"End the session after this long with no client; 0 is never (default: 30m)."`
	MaxMemory         size      `placeholder:"SIZE" group:"The session" help:"The worker's memory limit (default: 2GiB)."`
	AllowPath         []string  `type:"path" sep:"none" placeholder:"DIR" group:"The session" help:"Let cells use the files in this folder too."`
	AllowHost         []string  `sep:"none" placeholder:"HOST" group:"The session" help:"Stop requests to any other host."`
	IgnoreHTTPSErrors *bool     `name:"ignore-https-errors" group:"The session" help:"Accept bad certificates."`
	Highlight         *bool     `group:"The session" help:"Mark each element that is acted on."`

	Version kong.VersionFlag `help:"Print the version."`

	fromFile []string
}

func (f *flags) sessionName() string { return cmp.Or(f.SessionName, "default") }

func (f *flags) printer(session protocol.Session) cli.CLI {
	return cli.CLI{
		Printer: display.Printer{Stdout: os.Stdout, Stderr: os.Stderr, Color: wantsColor(os.Stderr)},
		Session: session, JSON: f.JSON,
	}
}

// cell is a front end's template for its cells, with its own defaults where no flag overrides them.
func (f *flags) cell(origin string, timeout time.Duration, maxOutput int) protocol.Cell {
	cell := protocol.Cell{
		Origin: origin, Timeout: timeout, MaxOutput: maxOutput, QuietPage: f.QuietPage, Params: f.Param,
		Style: protocol.Style{TOON: f.TOON}, Secrets: map[string]string{}, Settings: f.settings(),
	}
	cell.Dir, _ = os.Getwd() // a deleted folder only leaves relative paths without meaning
	if f.Timeout != nil {
		cell.Timeout = time.Duration(*f.Timeout)
	}
	if f.MaxOutput != nil {
		cell.MaxOutput = int(*f.MaxOutput)
	}
	for _, entry := range os.Environ() {
		if secret, found := strings.CutPrefix(entry, secretPrefix); found {
			name, value, _ := strings.Cut(secret, "=")
			cell.Secrets[name] = value
		}
	}
	return cell
}

func (f *flags) settings() protocol.Settings {
	settings := protocol.Settings{
		Connect: string(f.Connect), Headless: f.Headless, Chrome: f.Chrome, MaxMemory: int64(f.MaxMemory),
		AllowPaths: f.AllowPath, AllowHosts: f.AllowHost, IgnoreHTTPSErrors: f.IgnoreHTTPSErrors, Highlight: f.Highlight,
		FromFile: f.fromFile,
	}
	if f.Headed != nil {
		settings.Headless = new(!*f.Headed)
	}
	if f.IdleTimeout != nil {
		const never = time.Duration(1<<63 - 1)
		settings.IdleTimeout = cmp.Or(time.Duration(*f.IdleTimeout), never)
	}
	if f.Chrome != "" {
		// The supervisor has neither this folder nor this PATH.
		found, _ := exec.LookPath(f.Chrome)
		settings.Chrome, _ = filepath.Abs(cmp.Or(found, f.Chrome))
	}
	return settings
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

func wantsColor(file *os.File) bool {
	return os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && isTerminal(file)
}

type duration time.Duration

func (d *duration) UnmarshalText(text []byte) error {
	parsed, err := protocol.ParseDuration(string(text))
	*d = duration(parsed)
	return err
}

type size int64

func (s *size) UnmarshalText(text []byte) error {
	bytes, err := humanize.ParseBytes(string(text))
	if err != nil || bytes < leastMemory || bytes > 1<<60 {
		return fmt.Errorf("%q is not a size of 64MiB or more, such as 512MiB or 2GiB", text)
	}
	*s = size(bytes)
	return nil
}

// endpoint is the value of --connect, which may be left out to mean "auto".
type endpoint string

func (e *endpoint) Decode(ctx *kong.DecodeContext) error {
	*e = "auto"
	next := ctx.Scan.Peek()
	// "chrome" is a command too, but one to which --connect means nothing.
	isCommand := next.IsValue() && next.String() != "chrome" && slices.Contains(commandNames(grammar()), next.String())
	if next.Type == kong.FlagValueToken || next.IsValue() && !isCommand {
		*e = endpoint(ctx.Scan.Pop().String())
	}
	return nil
}

// code is the value of -e, which is taken as it stands even when it starts with a minus.
type code string

func (c *code) Decode(ctx *kong.DecodeContext) error {
	token := ctx.Scan.Pop()
	if token.IsEOL() {
		return errors.New("the code is missing")
	}
	*c = code(token.String())
	return nil
}
