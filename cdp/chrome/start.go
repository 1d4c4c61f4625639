package chrome

import (
	"context"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"
)

// Started is a browser that Start left running.
type Started struct {
	Endpoint string `json:"endpoint"`
	Profile  string `json:"profile"`
	// Pid is 0 if the browser was running already.
	Pid int `json:"pid,omitzero"`
}

// Start opens a browser for a person to use. It has none of the flags of Launch, so that sites let
// them sign in, and detach makes it outlive this process. If it is running already, Start only
// opens the URLs.
func Start(ctx context.Context, o Options, detach func(*exec.Cmd), urls ...string) (Started, error) {
	path, err := Find(o.Path)
	if err != nil {
		return Started{}, err
	}
	flags := append([]string{profileFlag + o.ProfileDir, "--no-first-run", "--no-default-browser-check"}, platformFlags(o.Headless)...)
	if e, err := (place{folder: o.ProfileDir}).locate(ctx); err == nil {
		if len(urls) > 0 {
			err = exec.CommandContext(ctx, path, append(append(flags, "--"), urls...)...).Run() // it hands them over, and exits
		}
		return Started{Endpoint: e.url.Host, Profile: o.ProfileDir}, err
	}
	// Port 0 would do, but with it Chrome tells every page that it is automated.
	port, err := freePort()
	if err != nil {
		return Started{}, err
	}
	if err := os.MkdirAll(o.ProfileDir, 0o700); err != nil {
		return Started{}, err
	}
	log, err := os.Create(filepath.Join(o.ProfileDir, "stderr.log"))
	if err != nil {
		return Started{}, err
	}
	defer log.Close()
	p := &Process{cmd: exec.Command(path, append(append(flags, "--remote-debugging-port="+port, "--"), urls...)...), exited: make(chan struct{})}
	p.cmd.Stderr, p.cmd.Env = log, environment()
	detach(p.cmd)
	if err := p.cmd.Start(); err != nil {
		return Started{}, cannotStart(path, err)
	}
	go func() {
		_ = p.cmd.Wait()
		close(p.exited)
	}()
	address := &url.URL{Scheme: "http", Host: net.JoinHostPort("127.0.0.1", port)}
	for limit := time.After(launchLimit); ; {
		if e, err := discover(ctx, address.Host, address); err == nil {
			// Chrome writes this file only when it chose the port itself.
			err := os.WriteFile(filepath.Join(o.ProfileDir, activePortFile), fmt.Appendf(nil, "%s\n%s", port, e.url.Path), 0o600)
			return Started{Endpoint: address.Host, Profile: o.ProfileDir, Pid: p.Pid()}, err
		}
		select {
		case <-p.exited:
			said, _ := os.ReadFile(log.Name())
			_, _ = p.stderr.Write(said)
			return Started{}, p.launchError(false)
		case <-limit:
			p.waitOrKill(0)
			return Started{}, p.launchError(true)
		case <-time.After(20 * time.Millisecond):
		}
	}
}

func freePort() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	defer listener.Close()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port), nil
}
