package api

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/natefinch/atomic"
	"github.com/vmihailenco/msgpack/v5"

	"github.com/tabrepl/tabrepl/cdp/chrome"
	"github.com/tabrepl/tabrepl/kernel/fence"
	"github.com/tabrepl/tabrepl/protocol"
)

const (
	defaultIdleTimeout = 30 * time.Minute
	defaultMaxMemory   = 2 << 30

	flagsVersion = 1
	// launchWord, in place of an endpoint, means a browser of our own.
	launchWord = "launch"
)

// flags is the session's settings. They are kept on disk until the session is stopped, so that a
// guard such as --allow-host outlasts an idle exit and a crash.
type flags struct {
	Version  int
	Settings protocol.Settings
	// Chosen names the flags that came from a command line or a variable. The config file yields to them.
	Chosen []string

	unreadable error
}

// Resume takes up what the session's last supervisor left.
func (s *Session) Resume() {
	go sweep(s.Files(scratchFolder))
	data, err := os.ReadFile(s.Path(protocol.FlagsFile))
	if errors.Is(err, fs.ErrNotExist) {
		return
	}
	if err == nil {
		err = msgpack.Unmarshal(data, &s.flags)
	}
	if err == nil && s.flags.Version != flagsVersion {
		err = fmt.Errorf("they are in format %d, and this tabrepl reads %d", s.flags.Version, flagsVersion)
	}
	if err != nil {
		s.flags = flags{unreadable: protocol.Errorf(protocol.CodeFailed, "the session's saved flags cannot be read: %v", err).
			WithHint("run tabrepl stop, and give them again")}
	}
}

func (s *Session) currentFlags() flags {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.flags
}

// Settings are the session's flags as they stand.
func (s *Session) Settings() protocol.Settings {
	settings := s.currentFlags().Settings
	settings.IdleTimeout = cmp.Or(settings.IdleTimeout, defaultIdleTimeout)
	settings.MaxMemory = cmp.Or(settings.MaxMemory, defaultMaxMemory)
	return settings
}

// Hosts is the session's --allow-host list.
func (s *Session) Hosts() fence.Hosts { return s.Settings().AllowHosts }

// Configure takes on the flags that came with a cell: all of them, or with an error none.
// Those left out stay as they are.
func (s *Session) Configure(given protocol.Settings) (err error) {
	have := s.currentFlags()
	if have.unreadable != nil {
		return have.unreadable
	}
	if given.AllowHosts, err = fence.ParseHosts(given.AllowHosts); err != nil {
		return err
	}
	next := have.with(given)
	if next.Settings.Connect != have.Settings.Connect && attaches(next.Settings) {
		if _, err := s.places(next.Settings.Connect); err != nil {
			return protocol.Errorf(protocol.CodeUsage, "--connect: %v", err).WithHint("%s", protocol.AsError(err).Hint)
		}
	}
	if attaches(next.Settings) && len(next.Settings.AllowHosts) > 0 {
		return hostsNeedLaunch(protocol.CodeUsage)
	}
	if differences := s.contradictions(next.Settings); len(differences) > 0 {
		return protocol.Errorf(protocol.CodeUsage, "the browser of session %q is running, and %s", s.Name, strings.Join(differences, "; ")).
			WithHint("leave the flag out, use another session with -s NAME, or run tabrepl stop first")
	}
	s.keepFlags(next)
	return nil
}

func hostsNeedLaunch(code protocol.Code) error {
	return protocol.Errorf(code, "--allow-host cannot be used with --connect: it holds only in a browser that tabrepl launches").
		WithHint("use another session with -s NAME, or run tabrepl stop, which clears the session's flags")
}

func attaches(settings protocol.Settings) bool {
	return settings.Connect != "" && settings.Connect != launchWord
}

func (f flags) with(given protocol.Settings) flags {
	f.Chosen = slices.Clone(f.Chosen)
	paths := slices.Concat(f.Settings.AllowPaths, given.AllowPaths)
	have := reflect.ValueOf(&f.Settings).Elem()
	for field, value := range reflect.ValueOf(given).Fields() {
		name := field.Tag.Get("flag")
		fromFile, chosen := slices.Contains(given.FromFile, name), slices.Contains(f.Chosen, name)
		if name == "" || value.IsZero() || fromFile && chosen {
			continue
		}
		have.FieldByIndex(field.Index).Set(value)
		if !fromFile && !chosen {
			f.Chosen = append(f.Chosen, name)
		}
	}
	f.Settings.AllowPaths = slices.Compact(slices.Sorted(slices.Values(paths)))
	return f
}

func (s *Session) keepFlags(next flags) {
	if reflect.DeepEqual(next, s.currentFlags()) {
		return
	}
	saved := next
	saved.Version, saved.Settings.Connect = flagsVersion, chrome.Redact(next.Settings.Connect)
	data, err := msgpack.Marshal(saved)
	if err == nil {
		err = atomic.WriteFile(s.Path(protocol.FlagsFile), bytes.NewReader(data))
	}
	if err != nil {
		s.Notify("the session's flags could not be saved, so give them again after an idle exit: %v", err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.flags = next
}

// contradictions says where the running browser differs from the settings.
func (s *Session) contradictions(want protocol.Settings) (differences []string) {
	b := s.browsers.current.Load()
	if b == nil || b.Session().Err() != nil {
		return nil
	}
	differs := func(does bool, format string, args ...any) {
		if does {
			differences = append(differences, fmt.Sprintf(format, args...))
		}
	}
	was := b.settings
	if b.link != nil {
		differs(!s.reaches(want.Connect, was.Connect, b.link.Endpoint),
			"--connect %s was given, but it is attached to %s", chrome.Redact(want.Connect), b.link.Name)
	} else {
		window := map[bool]string{true: "headless", false: "headed"}
		differs(attaches(want), "--connect %s was given, but tabrepl launched it", chrome.Redact(want.Connect))
		differs(want.Headless != nil && *want.Headless != b.headless(), "--%s was given, but it is %s", window[!b.headless()], window[b.headless()])
		differs(want.Chrome != "" && want.Chrome != was.Chrome && !sameFile(want.Chrome, was.Chrome), "--chrome %s was given, but it is %s", want.Chrome, was.Chrome)
	}
	differs(!slices.Equal(want.AllowHosts, was.AllowHosts), "--allow-host %s was given, but it may reach %s",
		strings.Join(want.AllowHosts, ","), cmp.Or(strings.Join(was.AllowHosts, ","), "any host"))
	with := map[bool]string{true: "with", false: "without"}
	differs(isOn(want.IgnoreHTTPSErrors) != isOn(was.IgnoreHTTPSErrors), "it was started %s --ignore-https-errors", with[isOn(was.IgnoreHTTPSErrors)])
	differs(isOn(want.Highlight) != isOn(was.Highlight), "it was started %s --highlight", with[isOn(was.Highlight)])
	return differences
}

func isOn(flag *bool) bool { return flag != nil && *flag }

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
