package mcp

import (
	"context"
	"crypto/rand"
	"fmt"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tabrepl/tabrepl/protocol"
)

const (
	progressEvery = time.Second
	// firstRoundTripVersion is the protocol version from which a server may not send requests: it
	// returns its question as the call's result, and the client calls again with the answer.
	firstRoundTripVersion = "2026-07-28"
)

// call is a cell on behalf of a tool call. With a question in it, it may span several requests.
type call struct {
	id        string
	cancel    context.CancelFunc
	reply     reply
	questions chan protocol.Event
	done      chan struct{}
}

// run waits for the request's turn, and runs the cell that write then gives.
func (s *server) run(ctx context.Context, request *sdk.CallToolRequest, write func(*protocol.Cell)) (*sdk.CallToolResult, error) {
	s.mu.Lock()
	parked := s.parked
	s.parked = nil
	s.mu.Unlock()
	state := request.Params.RequestState
	if parked != nil && state == parked.id {
		answer, _ := request.Params.InputResponses["ask"].(*sdk.ElicitResult)
		s.answer(answer)
		return s.follow(ctx, request, parked)
	}
	if parked != nil {
		parked.cancel() // the client has gone on without answering
	}
	if state != "" {
		return nil, protocol.Errorf(protocol.CodeInterrupted, "the cell that asked this question has ended")
	}

	cell := s.Cell
	cell.CanAsk = canElicit(request)
	cellCtx, cancel := context.WithCancel(s.ending)
	c := &call{id: rand.Text(), cancel: cancel, questions: make(chan protocol.Event, 1), done: make(chan struct{})}
	place := placeOf(ctx)
	place.kept = true
	s.running.Go(func() {
		defer cancel()
		defer place.leave()
		defer close(c.done)
		select {
		case <-place.ahead:
		case <-cellCtx.Done():
		}
		if cellCtx.Err() != nil {
			c.reply.end(nil, protocol.Errorf(protocol.CodeInterrupted, "the call was cancelled before it started"))
			return
		}
		write(&cell)
		c.reply.end(s.link.run(cellCtx, cell, func(event protocol.Event) {
			if event.Kind != protocol.EventAsk {
				c.reply.add(event)
				return
			}
			select {
			case c.questions <- event:
			case <-cellCtx.Done():
			}
		}))
	})
	return s.follow(ctx, request, c)
}

// follow serves one request of a call, until the cell ends or its question must go as the result.
func (s *server) follow(ctx context.Context, request *sdk.CallToolRequest, c *call) (*sdk.CallToolResult, error) {
	defer context.AfterFunc(ctx, c.cancel)()
	started, ticker := time.Now(), time.NewTicker(progressEvery)
	defer ticker.Stop()
	asking, stopAsking := context.WithCancel(ctx)
	defer stopAsking()
	for {
		select {
		case <-c.done:
			return c.reply.result(), nil
		case <-ticker.C:
			if token := request.Params.GetProgressToken(); token != nil && ctx.Err() == nil {
				elapsed := time.Since(started)
				_ = request.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{ // the result matters, not this
					ProgressToken: token, Progress: elapsed.Seconds(),
					Message: fmt.Sprintf("%v: %s", elapsed.Round(time.Second), c.reply.latest()),
				})
			}
		case question := <-c.questions:
			if request.ProtocolVersion() >= firstRoundTripVersion {
				s.mu.Lock()
				s.parked = c
				s.mu.Unlock()
				return &sdk.CallToolResult{InputRequests: sdk.InputRequestMap{"ask": form(question)}, RequestState: c.id}, nil
			}
			s.running.Go(func() { // progress goes on meanwhile, or the client would give the call up
				if answer, _ := request.Session.Elicit(asking, form(question)); asking.Err() == nil {
					s.answer(answer)
				}
			})
		}
	}
}

func canElicit(request *sdk.CallToolRequest) bool {
	client := request.ClientCapabilities()
	return client != nil && client.Elicitation != nil && (client.Elicitation.Form != nil || client.Elicitation.URL == nil)
}

func form(question protocol.Event) *sdk.ElicitParams {
	return &sdk.ElicitParams{Mode: "form", Message: question.Text, RequestedSchema: object{
		"type": "object", "required": []string{"answer"},
		"properties": object{"answer": object{"type": "string", "title": "Answer"}},
	}}
}

// answer gives the running cell what the person said. Anything else declines.
func (s *server) answer(result *sdk.ElicitResult) {
	var text string
	answered := result != nil && result.Action == "accept"
	if answered {
		text, answered = result.Content["answer"].(string)
	}
	_ = s.link.client.Answer(text, !answered) // a broken link ends the cell
}
