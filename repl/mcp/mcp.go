// Package mcp serves a session to an agent, over the Model Context Protocol on stdin and stdout.
//
// It is a thin client of an ordinary session, which a terminal can join. Every tool that touches
// the session is a cell (call.go), so the journal needs to know nothing of tools. Cells run in the
// order that their requests came (order.go, stdio.go). Nothing starts until the first cell.
package mcp

import (
	"context"
	"errors"
	"io"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tabrepl/tabrepl/protocol"
)

// Options say what to serve.
type Options struct {
	Version string
	Session protocol.Session
	// Fresh says that the session is this server's to empty at the start and to end at the end.
	Fresh bool
	// Cell is the template of every cell.
	Cell protocol.Cell
	// Table, if given, adds the typed tools.
	Table  []protocol.Method
	Help   func(topic string) (string, error)
	Doctor func(ctx context.Context) (report string, healthy bool)
}

type server struct {
	Options
	link link
	// ending ends every cell. running counts the goroutines that run them.
	ending  context.Context
	running sync.WaitGroup

	mu sync.Mutex
	// parked is the call whose question has gone to the client as a result.
	parked *call
	// opened counts the tabs that tab_open has named.
	opened int
}

// Serve returns when stdin closes or ctx ends, once nothing that only it used is left running.
func Serve(ctx context.Context, options Options) error {
	s := &server{Options: options, link: link{session: options.Session}}
	if s.Fresh {
		if err := s.link.startAfresh(ctx); err != nil {
			return err
		}
	}
	mcp := sdk.NewServer(&sdk.Implementation{Name: "tabrepl", Version: s.Version}, &sdk.ServerOptions{
		Instructions: instructions,
		Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}},
	})
	s.addTools(mcp)
	s.addTypedTools(mcp)
	order := newOrder()
	mcp.AddReceivingMiddleware(order.middleware)

	ending, end := context.WithCancel(ctx)
	s.ending = ending
	err := mcp.Run(ctx, &stdio{order: order})
	end()
	s.running.Wait()
	if ctx.Err() != nil || errors.Is(err, io.EOF) {
		err = nil
	}
	return errors.Join(err, s.link.leave(s.Fresh))
}
