// Package protocol is what tabrepl's processes say to each other.
//
// A front end talks to its session's supervisor over a Unix socket (request.go), and the
// supervisor to its worker over pipes (worker.go). Both links carry the same frames: a version
// byte, a 32-bit length, and one msgpack message. JavaScript values travel inside those messages
// as wire JSON (wire.go), so that the supervisor can pass them on without rebuilding them.
package protocol

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"sync"

	"github.com/vmihailenco/msgpack/v5"
)

const (
	// Version changes whenever an older process would misread a message.
	Version = 1
	// MaxFrame is the size limit of one message, in bytes.
	MaxFrame = 256 << 20

	headerSize = 5
)

// VersionError reports a peer that speaks another version of the protocol.
type VersionError struct{ Peer byte }

func (e *VersionError) Error() string {
	return fmt.Sprintf("the other side speaks protocol version %d, and this tabrepl speaks %d", e.Peer, Version)
}

// Conn sends and receives frames. Any goroutine may Send; one at a time may Receive.
type Conn struct {
	in      *bufio.Reader
	out     io.Writer
	sending sync.Mutex
}

// NewConn frames a byte stream.
func NewConn(in io.Reader, out io.Writer) *Conn {
	return &Conn{in: bufio.NewReaderSize(in, 32<<10), out: out}
}

// Send writes one message. One past MaxFrame is refused with CodeTooLarge, and the link stays usable.
func (c *Conn) Send(message any) error {
	frame := bytes.NewBuffer(make([]byte, headerSize, 512))
	encoder := msgpack.GetEncoder()
	defer msgpack.PutEncoder(encoder)
	encoder.Reset(frame)
	encoder.SetOmitEmpty(true)
	if err := encoder.Encode(message); err != nil {
		return err
	}
	data := frame.Bytes()
	size := len(data) - headerSize
	if size > MaxFrame {
		return tooLarge(size)
	}
	data[0] = Version
	binary.BigEndian.PutUint32(data[1:], uint32(size))

	c.sending.Lock()
	defer c.sending.Unlock()
	_, err := c.out.Write(data)
	return err
}

// Receive reads the next message. It returns io.EOF when the peer closed between two frames.
func (c *Conn) Receive(message any) error {
	var header [headerSize]byte
	if _, err := io.ReadFull(c.in, header[:]); err != nil {
		return err
	}
	if header[0] != Version {
		return &VersionError{Peer: header[0]}
	}
	size := int(binary.BigEndian.Uint32(header[1:]))
	if size > MaxFrame {
		return tooLarge(size)
	}
	body := make([]byte, size)
	if _, err := io.ReadFull(c.in, body); err != nil {
		return fmt.Errorf("reading a frame of %d bytes: %w", size, io.ErrUnexpectedEOF)
	}
	return msgpack.Unmarshal(body, message)
}

func tooLarge(size int) *Error {
	return Errorf(CodeTooLarge, "a message of %d MiB is past the limit of %d MiB", size>>20, MaxFrame>>20).
		WithHint("pass the data in pieces, or through a file")
}
