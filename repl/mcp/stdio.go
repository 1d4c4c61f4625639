package mcp

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tabrepl/tabrepl/protocol"
)

// lastAnswersWait is how long requests get once stdin has closed. Clients wait twice that before they signal.
const lastAnswersWait = time.Second

// stdio is the SDK's transport, but it keeps calls in order, answers a line that is no message
// where the SDK would end the session over it, and answers what was piped in before it ends.
type stdio struct {
	sdk.Connection
	order      *order
	entering   bool
	unanswered atomic.Int64
}

func (s *stdio) Connect(ctx context.Context) (_ sdk.Connection, err error) {
	messages, sifted := io.Pipe()
	go func() { sifted.CloseWithError(sift(os.Stdin, sifted, os.Stdout)) }()
	s.Connection, err = (&sdk.IOTransport{Reader: messages, Writer: os.Stdout, MaxLineLength: -1}).Connect(ctx)
	return s, err
}

func (s *stdio) Read(ctx context.Context) (jsonrpc.Message, error) {
	if s.entering {
		s.order.awaitEntry()
	}
	message, err := s.Connection.Read(ctx)
	for limit := time.Now().Add(lastAnswersWait); err != nil && s.unanswered.Load() > 0 && time.Now().Before(limit); {
		time.Sleep(time.Millisecond)
	}
	request, isRequest := message.(*jsonrpc.Request)
	if isRequest && request.IsCall() {
		s.unanswered.Add(1)
	}
	if s.entering = isRequest && request.Method == callTool; s.entering {
		s.order.expectEntry()
	}
	return message, err
}

func (s *stdio) Write(ctx context.Context, message jsonrpc.Message) error {
	if _, isResponse := message.(*jsonrpc.Response); isResponse {
		defer s.unanswered.Add(-1)
	}
	return s.Connection.Write(ctx, message)
}

// sift passes on the lines that are messages, and refuses the others.
func sift(in io.Reader, messages, refusals io.Writer) error {
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, protocol.MaxSource)
	for lines.Scan() {
		line := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\uFEFF")))
		var err error
		switch code := faultIn(line); {
		case len(line) == 0:
		case code == 0:
			_, err = fmt.Fprintf(messages, "%s\n", line)
		default:
			_, err = fmt.Fprintf(refusals, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":"a line must be one JSON-RPC 2.0 message"}}`+"\n", code)
		}
		if err != nil {
			return err
		}
	}
	if err := lines.Err(); err != nil {
		return fmt.Errorf("cannot read a message, which may be up to %d MiB: %w", protocol.MaxSource>>20, err)
	}
	return nil
}

// faultIn gives the JSON-RPC code for what is wrong with a line, or 0.
func faultIn(line jsontext.Value) int {
	lenient := json.JoinOptions(protocol.JSONOptions(), jsontext.AllowDuplicateNames(true))
	batch := []jsontext.Value{line}
	switch {
	case !line.IsValid(lenient):
		return jsonrpc.CodeParseError
	case line.Kind() == '[' && (json.Unmarshal(line, &batch, lenient) != nil || len(batch) == 0):
		return jsonrpc.CodeInvalidRequest
	}
	for _, message := range batch {
		if _, err := jsonrpc.DecodeMessage(message); err != nil {
			return jsonrpc.CodeInvalidRequest
		}
	}
	return 0
}
