package api

import (
	"cmp"
	"slices"
	"time"

	"github.com/tabrepl/tabrepl/kernel/fence"
	"github.com/tabrepl/tabrepl/protocol"
)

const (
	defaultIdleTimeout = 30 * time.Minute
	defaultMaxMemory   = 2 << 30
)

// Settings are the session's flags as they stand.
func (s *Session) Settings() protocol.Settings {
	s.mu.Lock()
	defer s.mu.Unlock()
	settings := s.settings
	settings.IdleTimeout = cmp.Or(settings.IdleTimeout, defaultIdleTimeout)
	settings.MaxMemory = cmp.Or(settings.MaxMemory, defaultMaxMemory)
	return settings
}

// Hosts is the session's --allow-host list.
func (s *Session) Hosts() fence.Hosts { return s.Settings().AllowHosts }

// Configure takes on the flags that came with a cell. Those left out stay as they are.
func (s *Session) Configure(given protocol.Settings) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	have := &s.settings
	have.Connect = cmp.Or(given.Connect, have.Connect)
	have.Headless = cmp.Or(given.Headless, have.Headless)
	have.Chrome = cmp.Or(given.Chrome, have.Chrome)
	have.IdleTimeout = cmp.Or(given.IdleTimeout, have.IdleTimeout)
	have.MaxMemory = cmp.Or(given.MaxMemory, have.MaxMemory)
	have.IgnoreHTTPSErrors = cmp.Or(given.IgnoreHTTPSErrors, have.IgnoreHTTPSErrors)
	have.Highlight = cmp.Or(given.Highlight, have.Highlight)
	have.AllowPaths = slices.Compact(slices.Sorted(slices.Values(slices.Concat(have.AllowPaths, given.AllowPaths))))
	if given.AllowHosts != nil {
		have.AllowHosts = given.AllowHosts
	}
	return nil
}
