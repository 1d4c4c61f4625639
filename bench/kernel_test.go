package bench

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/grafana/sobek"

	"github.com/tabrepl/tabrepl/internal/testbin"
	"github.com/tabrepl/tabrepl/protocol"
)

// makeRows is an expression for a number of rows, each with a text of some length beside about 60 bytes of JSON.
func makeRows(count, textLength int) string {
	return fmt.Sprintf(`Array.from({length: %d}, (_, id) => ({id, price: id / 8, paid: id %% 2 > 0, tags: ['a', 'b'], text: String(id).padEnd(%d, 'x')}))`,
		count, textLength)
}

func (s *session) awaitCheckpoint() {
	testbin.Eventually(s.b, "the checkpoint is fresh", func() bool {
		result, err := s.client.Do(context.Background(), protocol.Request{Op: protocol.OpStatus}, func(protocol.Event) {})
		check(s.b, err)
		return result.Status.CheckpointCell == result.Status.Cells
	})
}

func BenchmarkDeadline(b *testing.B) {
	const deadline = 50 * time.Millisecond
	s := newSession(b)
	worker := s.Status().WorkerPid
	past := func(name, code string) contender {
		return contender{name, func() time.Duration {
			start := time.Now()
			result, err := s.client.Run(context.Background(), protocol.Cell{Code: code, Dir: s.Dir, Timeout: deadline}, func(protocol.Event) {})
			if check(b, err); result.Stopped != protocol.CodeDeadline {
				b.Fatalf("%s: %+v", code, result)
			}
			return time.Since(start) - deadline
		}}
	}
	compare("answer after a deadline", 21,
		past("loop", `for (;;) {}`), past("promises", `for (;;) await 0`),
		past("regex", `/(a+)+$/.test('a'.repeat(60) + '!')`), past("waiting", `await new Promise(() => {})`))
	if s.Status().WorkerPid != worker {
		b.Fatal("the worker was replaced")
	}
}

func BenchmarkRecovery(b *testing.B) {
	s := newSession(b)
	s.cell(`const rows = ` + makeRows(50_000, 140))
	size := s.cell(`(JSON.stringify(rows).length / 1e6).toFixed(1) + ' MB as JSON'`)
	report("bound", "50,000 rows, %s", size[:len(size)-1])
	compare("checkpoint fresh after a cell", 7, timed("tabrepl", s.awaitCheckpoint).after(func() { s.cell("0") }))
	var worker int
	compare("from kill -9 to the next answer", 7, timed("tabrepl", func() {
		testbin.Kill(b, worker)
		s.cell(`if (rows.length !== 50000) throw new Error('not restored')`)
	}).after(func() {
		s.awaitCheckpoint()
		worker = s.Status().WorkerPid
	}))
}

func BenchmarkLargeState(b *testing.B) {
	empty, full := newSession(b), newSession(b)
	full.cell(`const rows = ` + makeRows(100_000, 940))
	full.awaitCheckpoint()
	trivial := func(name string, s *session) contender { return timed(name, func() { s.cell("1 + 1") }) }
	compare("trivial cell, back to back", 501, trivial("nothing bound", empty), trivial("100 MB bound", full))
	// The pause is long enough for a checkpoint of 100 MB to begin, and too short for it to end.
	pausing := func(name string, s *session) contender {
		return trivial(name, s).after(func() { s.cell("0"); time.Sleep(70 * time.Millisecond) })
	}
	compare("trivial cell, during a checkpoint", 21, pausing("nothing bound", empty), pausing("100 MB bound", full))
}

func BenchmarkManyCells(b *testing.B) {
	s := newSession(b)
	status := s.Status()
	for done := 1; done <= 10_000; done++ {
		s.cell(fmt.Sprintf(`const row = {n: %d}; function read() { return row.n }; await null; console.log(read())`, done))
		if done == 1000 || done%5000 == 0 {
			report(fmt.Sprintf("resident after %d cells", done), "worker %.0f MiB | supervisor %.0f MiB",
				residentMiB(b, status.WorkerPid), residentMiB(b, status.SupervisorPid))
		}
	}
}

// BenchmarkBuiltins compares a whole cell with the same code in a bare sobek VM.
func BenchmarkBuiltins(b *testing.B) {
	s, bare := newSession(b), sobek.New()
	inBare := func(code string) {
		_, err := bare.RunString(code)
		check(b, err)
	}
	versus := func(work string, rounds int, setUp, code string) {
		s.cell(setUp)
		inBare(setUp)
		compare(work, rounds, s.doing(code).after(s.awaitCheckpoint), timed("sobek", func() { inBare(code) }))
	}
	versus("JSON.parse of 5 MB", 9, `var text = JSON.stringify(`+makeRows(60_000, 20)+`)`, `JSON.parse(text).length`)
	for _, kilobytes := range []int{250, 500, 1000} {
		setUp := fmt.Sprintf(`var text = ('café '.repeat(19) + '1234 ').repeat(%d)`, kilobytes*10)
		versus(fmt.Sprintf("matchAll, %d kB not ASCII", kilobytes), 1, setUp, `Array.from(text.matchAll(/\d+/g)).length`)
		compare(fmt.Sprintf("exec loop, %d kB not ASCII", kilobytes), 5, s.doing(`for (const pattern = /\d+/gu; pattern.exec(text););`))
	}
}
