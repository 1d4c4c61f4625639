package cdp

import (
	"context"
	"encoding/base64"
	"io"

	protoio "github.com/chromedp/cdproto/io"
)

const streamChunk = 1 << 20

type stream struct {
	ctx     context.Context
	session *Session
	handle  protoio.StreamHandle
	rest    []byte
	ended   bool
}

// OpenStream reads what Chrome holds behind a stream handle, such as a PDF or a trace.
func OpenStream(ctx context.Context, s *Session, handle protoio.StreamHandle) io.ReadCloser {
	return &stream{ctx: ctx, session: s, handle: handle}
}

func (s *stream) Read(p []byte) (n int, err error) {
	for len(s.rest) == 0 {
		if s.ended {
			return 0, io.EOF
		}
		var chunk struct {
			Data   string `json:"data"`
			Base64 bool   `json:"base64Encoded"`
			EOF    bool   `json:"eof"`
		}
		if err := s.session.Call(s.ctx, protoio.CommandRead, map[string]any{"handle": s.handle, "size": streamChunk}, &chunk); err != nil {
			return 0, err
		}
		if s.rest, s.ended = []byte(chunk.Data), chunk.EOF; chunk.Base64 {
			if s.rest, err = base64.StdEncoding.DecodeString(chunk.Data); err != nil {
				return 0, err
			}
		}
	}
	n = copy(p, s.rest)
	s.rest = s.rest[n:]
	return n, nil
}

func (s *stream) Close() error {
	Send(s.session, protoio.Close, protoio.CloseParams{Handle: s.handle})
	return nil
}
