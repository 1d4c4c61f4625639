package cdp

import (
	"bufio"
	"context"
	"errors"
	"io"

	"github.com/coder/websocket"
)

// Transport carries whole messages. One goroutine reads and one writes; Close unblocks both.
type Transport interface {
	Read() ([]byte, error)
	Write(messages [][]byte) error
	Close() error
}

type pipe struct {
	from   io.ReadCloser
	to     io.WriteCloser
	reader *bufio.Reader
	writer *bufio.Writer
}

// Pipe is the transport of --remote-debugging-pipe, on which a zero byte ends each message.
func Pipe(from io.ReadCloser, to io.WriteCloser) Transport {
	return &pipe{from, to, bufio.NewReaderSize(from, 64<<10), bufio.NewWriterSize(to, 16<<10)}
}

func (p *pipe) Read() ([]byte, error) {
	data, err := p.reader.ReadBytes(0)
	if err != nil {
		return nil, err
	}
	return data[:len(data)-1], nil
}

func (p *pipe) Write(messages [][]byte) error {
	for _, m := range messages {
		_, _ = p.writer.Write(m) // Flush reports the error
		_ = p.writer.WriteByte(0)
	}
	return p.writer.Flush()
}

func (p *pipe) Close() error { return errors.Join(p.to.Close(), p.from.Close()) }

type socket struct{ conn *websocket.Conn }

// Dial opens the transport to a browser's ws:// or wss:// endpoint. ctx bounds the handshake only.
// host, if given, is sent in place of the URL's. status is that of the answer, or 0 if none came.
func Dial(ctx context.Context, url, host string) (_ Transport, status int, _ error) {
	conn, response, err := websocket.Dial(ctx, url, &websocket.DialOptions{Host: host}) //nolint:bodyclose // the library closes it
	if response != nil {
		status = response.StatusCode
	}
	if err != nil {
		return nil, status, err
	}
	conn.SetReadLimit(-1)
	return socket{conn}, status, nil
}

func (s socket) Read() ([]byte, error) {
	_, data, err := s.conn.Read(context.Background())
	return data, err
}

func (s socket) Write(messages [][]byte) error {
	for _, m := range messages {
		// Without compression, Write sends one frame. Chrome refuses fragments.
		if err := s.conn.Write(context.Background(), websocket.MessageText, m); err != nil {
			return err
		}
	}
	return nil
}

func (s socket) Close() error { return s.conn.CloseNow() }
