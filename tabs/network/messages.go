package network

import (
	"cmp"
	"strings"

	"github.com/chromedp/cdproto/network"

	"github.com/tabrepl/tabrepl/cdp"
	"github.com/tabrepl/tabrepl/tabs/internal/ring"
)

const textOpcode, binaryOpcode = 1, 2

// StreamMessage is one message of a WebSocket or an event stream.
type StreamMessage struct {
	Direction string  `json:"direction" enum:"sent,received"`
	Data      string  `json:"data"`
	Encoding  string  `json:"encoding,omitzero" enum:"base64" doc:"set for binary data"`
	Truncated bool    `json:"truncated,omitzero" doc:"data is only its first 256 KiB"`
	Event     string  `json:"event,omitzero" doc:"its type, in an event stream"`
	EventID   string  `json:"eventId,omitzero"`
	Time      float64 `json:"time,omitzero" doc:"milliseconds since 1970"`
}

type message struct {
	StreamMessage
	request int
}

type messageEvent struct {
	RequestID network.RequestID `json:"requestId"`
	Timestamp float64           `json:"timestamp"`
	EventName string            `json:"eventName"`
	EventID   string            `json:"eventId"`
	Data      string            `json:"data"`
	Frame     struct {
		Opcode      float64 `json:"opcode"`
		PayloadData string  `json:"payloadData"`
	} `json:"response"`
}

func (l *Log) listenToMessages(s *cdp.Session) {
	for method, direction := range map[string]string{network.WebSocketFrameSent.Method: "sent", network.WebSocketFrameReceived.Method: "received"} {
		on(l, s, method, func(e *messageEvent) {
			m := StreamMessage{Direction: direction, Data: e.Frame.PayloadData}
			if e.Frame.Opcode != textOpcode {
				m.Encoding = "base64"
			}
			l.addMessage(e, m)
		})
	}
	on(l, s, network.EventSourceMessageReceived.Method, func(e *messageEvent) {
		l.addMessage(e, StreamMessage{Direction: "received", Data: e.Data, Event: e.EventName, EventID: e.EventID})
	})
}

func (l *Log) addMessage(e *messageEvent, m StreamMessage) {
	r := l.latest(e.RequestID)
	if r == nil {
		return
	}
	if len(m.Data) > maxMessage {
		m.Data, m.Truncated = strings.Clone(m.Data[:maxMessage]), true
	}
	m.Time = milliseconds(1000 * (r.wallTime + e.Timestamp - r.started))
	r.messages++
	l.messages.Add(message{m, r.ID}, len(m.Data)+len(m.Event)+len(m.EventID))
	l.messages.Trim(ring.Limit{Items: keptMessages, Bytes: messageBytes}, nil)
}

// messagesOf needs the log locked.
func (l *Log) messagesOf(r *record) (kept []StreamMessage) {
	if r.messages == 0 {
		return nil
	}
	for m := range l.messages.After(0) {
		if m.request == r.ID {
			kept = append(kept, m.StreamMessage)
		}
	}
	return kept
}

// parseEventStream reads the body of a stream that the page took with fetch, for which Chrome
// reports no messages. One that has not ended with its blank line is left out.
func parseEventStream(body string) (messages []StreamMessage) {
	var (
		data      []string
		event, id string
	)
	body = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(body, "\uFEFF"))
	for line := range strings.Lines(body) {
		field, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), ":")
		switch value = strings.TrimPrefix(value, " "); {
		case line == "\n":
			if data != nil {
				messages = append(messages, StreamMessage{Direction: "received", Data: strings.Join(data, "\n"), Event: cmp.Or(event, "message"), EventID: id})
			}
			data, event = nil, ""
		case field == "data":
			data = append(data, value)
		case field == "event":
			event = value
		case field == "id":
			id = value
		}
	}
	return messages
}
