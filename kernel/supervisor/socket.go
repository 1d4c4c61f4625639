package supervisor

import (
	"errors"
	"fmt"
	"io/fs"
	"log"
	"net"
	"os"
	"time"

	"github.com/gofrs/flock"

	"github.com/tabrepl/tabrepl/protocol"
)

// socketCheck is how soon a supervisor notices that its socket or its folder was deleted.
const socketCheck = time.Second

var errServed = errors.New("another supervisor serves the session")

// claim makes this the session's only supervisor. It waits for one that is ending, and yields to
// one that has put its deleted socket back.
func claim(session protocol.Session) (*flock.Flock, error) {
	lock := session.Lock()
	for limit := time.Now().Add(protocol.PredecessorWait); time.Now().Before(limit); time.Sleep(5 * time.Millisecond) {
		if won, err := lock.TryLock(); won || err != nil {
			return lock, err
		}
		if client, err := protocol.Dial(session); err == nil {
			_ = client.Close()
			return nil, errServed
		}
	}
	return nil, fmt.Errorf("another supervisor holds %s, and does not listen: run tabrepl stop --force", lock.Path())
}

// listen needs the lock. That dies with its holder, so a socket that is there now is stale.
func listen(session protocol.Session) (*net.UnixListener, error) {
	path, err := session.Socket()
	if err == nil {
		err = os.Chmod(session.Path(), 0o700)
	}
	if err != nil {
		return nil, err
	}
	_ = os.Remove(path)
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: path})
	if err != nil {
		return nil, err
	}
	return listener, os.Chmod(path, 0o600)
}

// keepListening serves clients until the session ends. A supervisor that nobody can reach would
// stay for ever with its browser, so it listens anew if its socket goes, and ends if its folder does.
func (s *supervisor) keepListening(listener *net.UnixListener, lock *flock.Flock) {
	go s.accept(listener)
	held, _ := lock.Stat()
	for check := time.Tick(socketCheck); ; {
		select {
		case <-s.ending.Done():
			_ = listener.Close()
			return
		case <-check:
		}
		if onDisk, err := os.Stat(lock.Path()); errors.Is(err, fs.ErrNotExist) || err == nil && held != nil && !os.SameFile(held, onDisk) {
			listener.SetUnlinkOnClose(false) // the path may be a successor's by now
			s.end(errEvicted)
		} else if _, err := os.Stat(listener.Addr().String()); errors.Is(err, fs.ErrNotExist) {
			if fresh, err := listen(s.session.Session); err == nil {
				listener.SetUnlinkOnClose(false)
				_ = listener.Close()
				listener = fresh
				go s.accept(listener)
			}
		}
	}
}

func (s *supervisor) accept(listener net.Listener) {
	for {
		socket, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil {
			log.Printf("accept: %v", err)
			time.Sleep(100 * time.Millisecond) // out of descriptors, most likely
			continue
		}
		go s.serve(socket)
	}
}
