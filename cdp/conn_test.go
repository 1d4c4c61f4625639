package cdp

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/page"
	"github.com/go-json-experiment/json/jsontext"
)

// fakeBrowser returns a connection, and a function that sends it messages as the browser.
func fakeBrowser(t *testing.T) (*Conn, func(messages ...string)) {
	replies, toClient := io.Pipe()
	commands, toBrowser := io.Pipe()
	conn := NewConn(Pipe(replies, toBrowser))
	t.Cleanup(conn.Close)
	go func() { _, _ = bufio.NewReader(commands).WriteTo(io.Discard) }()
	return conn, func(messages ...string) {
		for _, m := range messages {
			fmt.Fprint(toClient, m, "\x00")
		}
	}
}

func TestRepliesFindTheirCallersAfterEarlierEvents(t *testing.T) {
	conn, say := fakeBrowser(t)
	var message string
	On(conn.Browser(), page.JavascriptDialogOpening, func(e *page.EventJavascriptDialogOpening) { message = e.Message })
	first, second := conn.Browser().Send("A.one", nil), conn.Browser().Send("A.two", nil)
	say(`{"method":"Page.javascriptDialogOpening","params":{"message":"cut \ud83d","type":"newKind"}}`,
		`{"id":2,"result":{"n":2}}`, `{"id":1,"error":{"code":-1,"message":"no"}}`)
	var result jsontext.Value
	if err := second.Wait(t.Context(), &result); err != nil || string(result) != `{"n":2}` || message != "cut \ufffd" {
		t.Errorf("got %s, %v after the event %q", result, err, message)
	}
	if err := first.Wait(t.Context(), nil); err == nil || err.Error() != "A.one: no" {
		t.Errorf("got %v", err)
	}
}

func TestCommandsThatChromeWouldNotAnswerAreRefused(t *testing.T) {
	conn, say := fakeBrowser(t)
	deep := strings.Repeat("[", 300) + strings.Repeat("]", 300)
	inText := conn.Browser().Send("A.text", deep)
	say(`{"id":1,"result":{}}`)
	if err := inText.Wait(t.Context(), nil); err != nil {
		t.Error(err)
	}
	err := conn.Browser().Call(t.Context(), "A.deep", jsontext.Value(deep), nil)
	if err == nil || err.Error() != "A.deep: cannot be sent: it nests more than 250 levels deep" {
		t.Errorf("got %v", err)
	}
}

func TestEndedSessionsFailTheirCalls(t *testing.T) {
	conn, say := fakeBrowser(t)
	attached := conn.Browser().Send("A.attach", nil)
	say(`{"method":"Target.attachedToTarget","params":{"sessionId":"page"}}`,
		`{"method":"Target.attachedToTarget","sessionId":"page","params":{"sessionId":"frame"}}`, `{"id":1,"result":{}}`)
	<-attached.Done()
	tab, frame := conn.Session("page"), conn.Session("frame")
	events, _ := frame.Subscribe("A.tick")
	inTab, inFrame, inBrowser := tab.Send("A.b", nil), frame.Send("A.b", nil), conn.Browser().Send("A.b", nil)
	say(`{"method":"A.tick","sessionId":"frame","params":1}`, `{"method":"Inspector.targetCrashed","sessionId":"page","params":{}}`,
		`{"method":"Target.detachedFromTarget","params":{"sessionId":"page"}}`)
	<-frame.Done()
	conn.Close()
	for pending, want := range map[*Pending]error{inTab: ErrCrashed, inFrame: ErrDetached, inBrowser: ErrClosed, tab.Send("A.late", nil): ErrDetached} {
		if err := pending.Wait(t.Context(), nil); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
	if first, rest := <-events, <-events; string(first) != "1" || rest != nil {
		t.Errorf("the subscription gave %s, then %s", first, rest)
	}
}
