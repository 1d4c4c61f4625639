package tabs

import (
	"time"

	"github.com/tabrepl/tabrepl/protocol/schema"
)

// Millis is a time in milliseconds.
type Millis float64

// Forms implements schema.Custom.
func (*Millis) Forms() []any { return []any{0} }

// Decode implements schema.Custom.
func (m *Millis) Decode(v schema.Value) error {
	if err := v.Into((*float64)(m)); err != nil || *m < 0 {
		return v.Expected("a number of milliseconds, 0 or more")
	}
	return nil
}

// Or returns the time, or fallback if none was given.
func (m *Millis) Or(fallback time.Duration) time.Duration {
	if m == nil {
		return fallback
	}
	const year = 365 * 24 * 3600e3 // keeps Number.MAX_SAFE_INTEGER from overflowing
	return time.Duration(min(float64(*m), year) * float64(time.Millisecond))
}
