// Package jupyter lets notebooks run cells in a session, over Jupyter's wire protocol 5.3.
//
// Shell requests are served one at a time. Control requests have a goroutine of their own, so an
// interrupt or a shutdown never waits for a cell.
package jupyter

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/go-zeromq/zmq4"

	"github.com/tabrepl/tabrepl/protocol"
)

// queueLength is how many requests of a "run all" we read ahead, to abort them if one fails.
const queueLength = 10_000

// Kernel serves one notebook.
type Kernel struct {
	Session protocol.Session
	// Shared says that the user named the session, so it neither starts empty nor ends with us.
	Shared bool
	// Cell is the template for each cell.
	Cell       protocol.Cell
	Version    string
	Incomplete func(source string) bool
	Help       func(topic string) (string, error)

	codec                        codec
	shell, control, stdin, iopub zmq4.Socket
	requests, answers            <-chan *message
	client                       *protocol.Client
	executions                   int
	end                          context.CancelFunc

	mu         sync.Mutex
	cancelCell context.CancelFunc
}

// Run serves the sockets that the connection file names, until Jupyter shuts the kernel down.
func (k *Kernel) Run(connectionFile string) error {
	connection, err := readConnection(connectionFile)
	if err != nil {
		return err
	}
	k.codec = codec{key: []byte(connection.Key), session: rand.Text()}
	ctx, end := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer end()
	k.end = end
	if err := k.listen(connection); err != nil {
		return err
	}
	if k.client, err = protocol.Connect(k.Session); err != nil {
		return err
	}
	defer k.client.Close()
	if !k.Shared {
		if _, err := k.client.Do(ctx, protocol.Request{Op: protocol.OpReset}, nil); err != nil {
			return err
		}
	}

	k.requests, k.answers = k.receive(k.shell), k.receive(k.stdin)
	restart := make(chan bool, 1)
	go k.serveControl(restart)
	go k.watchProcess(ctx)
	for ctx.Err() == nil {
		select {
		case request := <-k.requests:
			k.serveShell(ctx, request)
		case <-ctx.Done():
		}
	}

	switch {
	case !k.Shared:
		_, err = k.client.Stop(context.Background())
	case len(restart) > 0 && <-restart:
		_, err = k.client.Do(context.Background(), protocol.Request{Op: protocol.OpReset}, nil)
	}
	return err
}

func (k *Kernel) listen(c connection) error {
	ctx, quiet := context.Background(), zmq4.WithLogger(log.New(io.Discard, "", 0))
	k.shell, k.control, k.stdin = zmq4.NewRouter(ctx, quiet), zmq4.NewRouter(ctx, quiet), zmq4.NewRouter(ctx, quiet)
	k.iopub = zmq4.NewPub(ctx, quiet)
	heartbeat := zmq4.NewRouter(ctx, quiet)
	go func() {
		for {
			if ping, err := heartbeat.Recv(); err == nil {
				_ = heartbeat.SendMulti(ping) // the client has gone
			}
		}
	}()
	return errors.Join(
		k.iopub.SetOption(zmq4.OptionHWM, 0), // drop nothing: the output cap bounds the queue
		k.iopub.Listen(c.address(c.IOPub)), k.stdin.Listen(c.address(c.Stdin)), heartbeat.Listen(c.address(c.Heartbeat)),
		k.control.Listen(c.address(c.Control)), k.shell.Listen(c.address(c.Shell)),
	)
}

func (k *Kernel) receive(socket zmq4.Socket) <-chan *message {
	messages := make(chan *message, queueLength)
	go func() {
		for {
			received, err := socket.Recv()
			if err != nil {
				continue // one client has gone
			}
			if m, err := k.codec.decode(received.Frames); err != nil {
				fmt.Fprintf(os.Stderr, "tabrepl: a message was ignored: %v\n", err)
			} else {
				messages <- m
			}
		}
	}()
	return messages
}

func (k *Kernel) serveControl(restart chan<- bool) {
	for request := range k.receive(k.control) {
		switch request.kind {
		case "interrupt_request":
			k.interrupt()
			k.reply(k.control, request, object{"status": "ok"})
		case "kernel_info_request":
			k.answer(k.control, request, k.info)
		case "shutdown_request":
			k.reply(k.control, request, object{"status": "ok", "restart": request.content.Restart})
			restart <- request.content.Restart
			k.end()
			return
		}
	}
}

// watchProcess serves clients that interrupt by signal, and ends the kernel if Jupyter is killed.
func (k *Kernel) watchProcess(ctx context.Context) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt)
	parent, launchedByJupyter := os.Getppid(), os.Getenv("JPY_PARENT_PID") != ""
	for tick := time.Tick(time.Second); ; {
		select {
		case <-signals:
			k.interrupt()
		case <-tick:
			if launchedByJupyter && os.Getppid() != parent {
				k.end()
			}
		case <-ctx.Done():
			return
		}
	}
}

func (k *Kernel) interrupt() {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.cancelCell != nil {
		k.cancelCell()
	}
}

// answer brackets a request's output with the busy and idle that clients wait for.
func (k *Kernel) answer(socket zmq4.Socket, request *message, serve func(*message) object) {
	k.publish(request, "status", object{"execution_state": "busy"})
	k.reply(socket, request, serve(request))
	k.publish(request, "status", object{"execution_state": "idle"})
}

func (k *Kernel) reply(socket zmq4.Socket, request *message, content object) {
	k.send(socket, request.route, request, strings.TrimSuffix(request.kind, "_request")+"_reply", content)
}

func (k *Kernel) publish(request *message, kind string, content object) {
	k.send(k.iopub, [][]byte{[]byte(kind)}, request, kind, content)
}

func (k *Kernel) send(socket zmq4.Socket, route [][]byte, parent *message, kind string, content object) {
	_ = socket.SendMulti(zmq4.NewMsgFrom(k.codec.encode(route, parent, kind, content)...)) // the client has gone
}
