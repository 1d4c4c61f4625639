package heap

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"math"
)

// scanner reads the JSON of a snapshot. A general decoder spends most of its time on the tokens of
// the number arrays, which here are read straight from the buffer.
type scanner struct {
	*bufio.Reader
	ctx context.Context
}

// window returns the buffered bytes, of which there is at least one.
func (s scanner) window() ([]byte, error) {
	if s.Buffered() == 0 {
		if s.ctx.Err() != nil {
			return nil, context.Cause(s.ctx)
		}
		if _, err := s.Peek(1); err != nil {
			return nil, err
		}
	}
	return s.Peek(s.Buffered())
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\r' || c == '\t' }

// peek returns the next byte that is not white space.
func (s scanner) peek() (byte, error) {
	for {
		window, err := s.window()
		if err != nil {
			return 0, err
		}
		if !isSpace(window[0]) {
			return window[0], nil
		}
		_, _ = s.Discard(1)
	}
}

func (s scanner) expect(want byte) error {
	got, err := s.peek()
	if err == nil && got != want {
		return fmt.Errorf("it has %q where %q belongs", got, want)
	}
	_, _ = s.Discard(1)
	return err
}

// list reads the items between two brackets.
func (s scanner) list(opening, closing byte, item func() error) error {
	if err := s.expect(opening); err != nil {
		return err
	}
	for first := true; ; first = false {
		next, err := s.peek()
		if err == nil && next == closing {
			return s.expect(closing)
		}
		if err == nil && !first {
			err = s.expect(',')
		}
		if err == nil {
			err = item()
		}
		if err != nil {
			return err
		}
	}
}

// value passes over any value, and appends up to limit bytes of it to out.
func (s scanner) value(out []byte, limit int) ([]byte, error) {
	if _, err := s.peek(); err != nil {
		return out, err
	}
	var (
		depth           int
		quoted, escaped bool
	)
	for {
		window, err := s.window()
		if err != nil {
			return out, err
		}
		end, done := 0, false
		for ; end < len(window) && !done; end++ {
			switch c := window[end]; {
			case escaped:
				escaped = false
			case c == '"':
				quoted = !quoted
				done = !quoted && depth == 0
			case quoted:
				escaped = c == '\\'
			case c == '[' || c == '{':
				depth++
			case depth == 0 && (c == ',' || c == '}' || c == ']'): // the end of a bare number or word
				end, done = end-1, true
			case c == ']' || c == '}':
				depth--
				done = depth == 0
			}
		}
		kept := min(end, limit)
		out, limit = append(out, window[:kept]...), limit-kept
		_, _ = s.Discard(end)
		if done {
			return out, nil
		}
	}
}

// rows reads an array of whole numbers, and passes each run of width of them to row.
func (s scanner) rows(width int, row func([]uint64)) error {
	if err := s.expect('['); err != nil {
		return err
	}
	var (
		fields   = make([]uint64, width)
		filled   int
		number   uint64
		inNumber bool
	)
	for {
		window, err := s.window()
		if err != nil {
			return err
		}
		for i, c := range window {
			if digit := c - '0'; digit <= 9 {
				if number, inNumber = number*10+uint64(digit), true; number > math.MaxInt64/100 {
					return fmt.Errorf("it has a number that is too large")
				}
				continue
			}
			if inNumber {
				fields[filled], number, inNumber = number, 0, false
				if filled++; filled == width {
					row(fields)
					filled = 0
				}
			}
			switch {
			case c == ',' || isSpace(c):
			case c == ']' && filled == 0:
				_, err := s.Discard(i + 1)
				return err
			default:
				return fmt.Errorf("it has %q where a number belongs", c)
			}
		}
		_, _ = s.Discard(len(window))
	}
}

func newScanner(ctx context.Context, r io.Reader) scanner {
	s := scanner{bufio.NewReaderSize(r, 256<<10), ctx}
	if start, _ := s.Peek(len("\uFEFF")); string(start) == "\uFEFF" {
		_, _ = s.Discard(len(start))
	}
	return s
}
