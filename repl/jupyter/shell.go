package jupyter

import (
	"cmp"
	"context"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/repl/display"
)

func (k *Kernel) serveShell(ctx context.Context, request *message) {
	switch request.kind {
	case "execute_request":
		// What is queued behind a failed cell was sent in the hope that it would succeed.
		doomed := 0
		k.answer(k.shell, request, func(*message) object {
			reply := k.execute(ctx, request)
			if stop := request.content.StopOnError; reply["status"] == "error" && (stop == nil || *stop) {
				doomed = len(k.requests)
			}
			return reply
		})
		for range doomed {
			k.abort(ctx, <-k.requests)
		}
	case "kernel_info_request":
		k.answer(k.shell, request, k.info)
	case "complete_request":
		k.answer(k.shell, request, k.complete)
	case "inspect_request":
		k.answer(k.shell, request, k.inspect)
	case "is_complete_request":
		k.answer(k.shell, request, k.isComplete)
	case "history_request":
		k.answer(k.shell, request, func(*message) object { return object{"status": "ok", "history": []string{}} })
	case "comm_info_request":
		k.answer(k.shell, request, func(*message) object { return object{"status": "ok", "comms": object{}} })
	}
}

func (k *Kernel) abort(ctx context.Context, request *message) {
	if request.kind != "execute_request" {
		k.serveShell(ctx, request)
		return
	}
	k.answer(k.shell, request, func(*message) object { return object{"status": "aborted"} })
}

func (k *Kernel) info(*message) object {
	return object{
		"status": "ok", "protocol_version": wireVersion, "implementation": "tabrepl", "implementation_version": k.Version,
		"banner":        "tabrepl, session " + k.Session.Name + ". Run help() to begin.",
		"language_info": object{"name": "javascript", "version": "ES2025", "mimetype": "text/javascript", "file_extension": ".js"},
	}
}

func (k *Kernel) execute(ctx context.Context, request *message) object {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	k.mu.Lock()
	k.cancelCell = cancel
	k.mu.Unlock()

	publish := func(string, object) {}
	if !request.content.Silent {
		k.executions++
		publish = func(kind string, content object) { k.publish(request, kind, content) }
	}
	publish("execute_input", object{"code": request.content.Code, "execution_count": k.executions})
	reply := object{"status": "ok", "execution_count": k.executions, "payload": []string{}, "user_expressions": object{}}
	if strings.TrimSpace(request.content.Code) == "" {
		return reply
	}

	cell := k.Cell
	cell.Code, cell.CanAsk, cell.Style.Data = request.content.Code, request.content.AllowStdin, true
	result, err := k.client.Run(ctx, cell, func(event protocol.Event) {
		if event.Kind == protocol.EventAsk {
			k.ask(ctx, request, event)
		} else if kind, content := outputOf(event, k.executions); content != nil {
			publish(kind, content)
		}
	})
	if err != nil {
		result = &protocol.Result{Error: protocol.AsError(err)}
	}
	if result.Error == nil {
		return reply
	}
	failure := object{
		"ename": cmp.Or(result.Error.Name, "Error"), "evalue": result.Error.Message,
		"traceback": strings.Split(strings.TrimSuffix(display.Failure(result), "\n"), "\n"),
	}
	publish("error", failure)
	failure["status"], failure["execution_count"] = "error", k.executions
	return failure
}

func (k *Kernel) ask(ctx context.Context, request *message, question protocol.Event) {
	for len(k.answers) > 0 {
		<-k.answers // to a question that was interrupted
	}
	k.send(k.stdin, request.route, request, "input_request", object{"prompt": question.Text + " ", "password": question.Secret})
	select {
	case answer := <-k.answers:
		_ = k.client.Answer(answer.content.Value, false) // a broken link ends Run
	case <-ctx.Done():
	}
}

// beforeCursor is the code up to the cursor, which Jupyter counts in code points.
func (m *message) beforeCursor() string {
	code := []rune(m.content.Code)
	return string(code[:max(0, min(m.content.Cursor, len(code)))])
}

func (k *Kernel) complete(request *message) object {
	before := request.beforeCursor()
	completion := &protocol.Completion{From: len(before)}
	result, err := k.client.Do(context.Background(), protocol.Request{Op: protocol.OpComplete, Text: before}, nil)
	if err == nil && result.Completion != nil {
		completion = result.Completion
	}
	return object{
		"status": "ok", "matches": completion.Words, "metadata": object{},
		"cursor_start": utf8.RuneCountInString(before[:completion.From]), "cursor_end": utf8.RuneCountInString(before),
	}
}

// inspect gives the help for the method at the cursor, or for the call that the cursor is in.
func (k *Kernel) inspect(request *message) object {
	before := request.beforeCursor()
	after := string([]rune(request.content.Code))[len(before):]
	inName := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '$' }
	inPath := func(r rune) bool { return inName(r) || r == '.' }
	for _, text := range []string{
		before + after[:len(after)-len(strings.TrimLeftFunc(after, inName))],
		before[:max(0, strings.LastIndexByte(before, '('))],
	} {
		path := text[len(strings.TrimRightFunc(text, inPath)):]
		_, member, dotted := strings.Cut(path, ".")
		topics := []string{path}
		if dotted {
			topics = append(topics, "tab."+member) // whatever the user called the tab
		}
		for _, topic := range topics {
			// Help answers a near miss too, but here only the method itself will do.
			if help, err := k.Help(topic); err == nil && topic != "" && strings.HasPrefix(strings.TrimPrefix(help, "await "), topic+"(") {
				return object{"status": "ok", "found": true, "data": object{"text/plain": help}, "metadata": object{}}
			}
		}
	}
	return object{"status": "ok", "found": false, "data": object{}, "metadata": object{}}
}

func (k *Kernel) isComplete(request *message) object {
	if k.Incomplete(request.content.Code) {
		return object{"status": "incomplete", "indent": "  "}
	}
	return object{"status": "complete"}
}
