package jupyter

import (
	"bytes"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tabrepl/tabrepl/protocol"
)

const (
	wireVersion = "5.3"
	// delimiter ends a message's routing frames. The signature and four JSON parts follow.
	delimiter = "<IDS|MSG>"
)

type object = map[string]any

// connection is the file in which Jupyter tells a kernel where to listen.
type connection struct {
	Transport string `json:"transport"`
	IP        string `json:"ip"`
	Shell     int    `json:"shell_port"`
	Control   int    `json:"control_port"`
	Stdin     int    `json:"stdin_port"`
	IOPub     int    `json:"iopub_port"`
	Heartbeat int    `json:"hb_port"`
	Scheme    string `json:"signature_scheme"`
	Key       string `json:"key"`
}

func readConnection(path string) (c connection, err error) {
	text, err := protocol.ReadFile(path)
	if err == nil {
		err = json.Unmarshal([]byte(text), &c)
	}
	switch {
	case err != nil:
	case c.Key == "":
		err = errors.New("it has no key, so anyone on this machine could run cells")
	case c.Scheme != "hmac-sha256":
		err = fmt.Errorf("it asks for %q signatures, and this kernel makes hmac-sha256", c.Scheme)
	}
	if err != nil {
		return c, protocol.Errorf(protocol.CodeUsage, "cannot use the connection file %s: %v", path, err)
	}
	return c, nil
}

func (c connection) address(port int) string {
	if c.Transport == "ipc" {
		return fmt.Sprintf("ipc://%s-%d", c.IP, port)
	}
	return fmt.Sprintf("tcp://%s:%d", c.IP, port)
}

// message is a request whose signature held.
type message struct {
	route   [][]byte
	kind    string
	header  jsontext.Value
	content content
}

// content has the fields of every request that we serve.
type content struct {
	Code        string `json:"code"`
	Silent      bool   `json:"silent"`
	AllowStdin  bool   `json:"allow_stdin"`
	StopOnError *bool  `json:"stop_on_error"`
	Cursor      int    `json:"cursor_pos"`
	Restart     bool   `json:"restart"`
	Value       string `json:"value"`
}

// codec signs and checks messages.
type codec struct {
	key     []byte
	session string
}

func (c codec) sign(parts [][]byte) []byte {
	mac := hmac.New(sha256.New, c.key)
	for _, part := range parts {
		mac.Write(part)
	}
	return hex.AppendEncode(nil, mac.Sum(nil))
}

func (c codec) decode(frames [][]byte) (*message, error) {
	at := slices.IndexFunc(frames, func(frame []byte) bool { return bytes.Equal(frame, []byte(delimiter)) })
	if at < 0 || len(frames) < at+6 {
		return nil, errors.New("it is incomplete")
	}
	signature, parts := frames[at+1], frames[at+2:at+6]
	if !hmac.Equal(signature, c.sign(parts)) {
		return nil, errors.New("its signature is wrong")
	}
	var header struct {
		Kind string `json:"msg_type"`
	}
	m := &message{route: frames[:at], header: parts[0]}
	err := errors.Join(json.Unmarshal(parts[0], &header), json.Unmarshal(parts[3], &m.content, protocol.JSONOptions()))
	m.kind = header.Kind
	return m, err
}

func (c codec) encode(route [][]byte, parent *message, kind string, content object) [][]byte {
	header, _ := json.Marshal(object{ // both hold only strings, numbers and booleans
		"msg_id": rand.Text(), "msg_type": kind, "session": c.session, "username": "tabrepl",
		"date": time.Now().UTC().Format("2006-01-02T15:04:05.000000Z"), "version": wireVersion,
	})
	body, _ := json.Marshal(content, protocol.JSONOptions())
	parts := [][]byte{header, parent.header, []byte("{}"), body}
	return slices.Concat(route, [][]byte{[]byte(delimiter), c.sign(parts)}, parts)
}
