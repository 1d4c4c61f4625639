package notebook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/sync/errgroup"

	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/repl/display"
)

// Replay runs notebooks. Its zero fields mean that a flag was left out.
type Replay struct {
	display.Printer
	Syntax Syntax
	Scrub  protocol.Scrubber
	// Cell is the template of each cell.
	Cell protocol.Cell
	// Session with no Name means a fresh one for each file.
	Session protocol.Session
	// JSON prints events as lines of JSON, and nothing else.
	JSON bool

	Jobs  int
	Shard Shard
	// Until is the last cell to run, after which the session is left open.
	Until int
	// JUnit, Artifacts and Output are where the report, the evidence and the executed notebook go.
	JUnit, Artifacts, Output string

	printing sync.Mutex
}

// Shard is part Index, from 1, of a suite in Count parts.
type Shard struct{ Index, Count int }

// UnmarshalText reads "2/5".
func (s *Shard) UnmarshalText(text []byte) error {
	index, count, _ := strings.Cut(string(text), "/")
	s.Index, _ = strconv.Atoi(strings.TrimSpace(index)) // 0 is refused below
	s.Count, _ = strconv.Atoi(strings.TrimSpace(count))
	if s.Index < 1 || s.Index > s.Count {
		return fmt.Errorf("%q is not a shard such as 2/5, counted from 1", text)
	}
	return nil
}

// Run replays files and the notebooks in folders, and gives the exit code. An error comes before anything has run,
// or is about a file that could not be written afterwards.
func (r *Replay) Run(ctx context.Context, paths []string) (exit int, err error) {
	runs, err := r.plan(paths)
	if err != nil {
		return 0, err
	}
	if r.Session.Name == "" {
		sweep(r.Session.Home)
	}
	var group errgroup.Group
	group.SetLimit(max(r.Jobs, 1))
	for _, one := range runs {
		group.Go(func() error {
			one.run(ctx)
			return nil
		})
	}
	_ = group.Wait()
	r.summarize(runs)

	if r.JUnit != "" {
		err = writeJUnit(r.JUnit, runs)
	}
	if r.Output != "" && len(runs) == 1 {
		err = errors.Join(err, runs[0].notebook.Write(r.Output))
	}
	switch {
	case ctx.Err() != nil:
		return display.ExitInterrupted, err
	case slices.ContainsFunc(runs, func(one *run) bool { return one.failure != nil && !one.refused }):
		return display.ExitFailed, err
	case slices.ContainsFunc(runs, func(one *run) bool { return one.refused }):
		return display.ExitUsage, err
	}
	return display.ExitOK, err
}

// plan reads every file of this shard, so that a broken one stops the suite before it has had any effect.
func (r *Replay) plan(paths []string) ([]*run, error) {
	files, err := expand(paths)
	if err != nil {
		return nil, err
	}
	if err := r.checkFlags(len(files)); err != nil {
		return nil, err
	}
	// Machines may list files in different orders, and must still agree on the shards.
	sorted := slices.Sorted(slices.Values(files))
	var runs []*run
	names := map[string]bool{}
	for _, path := range files {
		if at, _ := slices.BinarySearch(sorted, path); r.Shard.Count > 0 && at%r.Shard.Count != r.Shard.Index-1 {
			continue
		}
		notebook, err := Read(path, r.Syntax)
		if err != nil {
			return nil, err
		}
		one := &run{Replay: r, path: path, notebook: notebook, cells: notebook.code(), name: slug(path), labelled: len(files) > 1}
		if len(one.cells) == 0 {
			return nil, usage("cannot replay %s: it has only notes, and no code to run", path)
		}
		if r.Until > len(one.cells) {
			return nil, usage("--until %d is past the end of %s, which has %s", r.Until, path, protocol.Counted(len(one.cells), "code cell"))
		}
		for next := 2; names[one.name]; next++ {
			one.name = fmt.Sprintf("%s-%d", slug(path), next)
		}
		names[one.name] = true
		runs = append(runs, one)
	}
	return runs, nil
}

func (r *Replay) checkFlags(files int) error {
	switch {
	case files > 1 && r.Until > 0:
		return usage("--until takes one file, not %d", files)
	case files > 1 && r.Output != "":
		return usage("-o takes one file, not %d", files).WithHint("--junit and --artifacts report on many")
	case files > 1 && r.Jobs > 1 && r.Session.Name != "":
		return usage("--jobs needs a session for each file, and -s gives them all the same")
	case r.Output != "":
		return CheckOutput(r.Output)
	}
	return nil
}

func usage(format string, args ...any) *protocol.Error {
	return protocol.Errorf(protocol.CodeUsage, format, args...)
}

// expand puts in place of each folder the notebooks and scripts that lie directly in it.
func expand(paths []string) (files []string, err error) {
	for _, path := range paths {
		entries, err := os.ReadDir(path)
		if err != nil {
			files = append(files, path) // Read reports what is wrong with it
			continue
		}
		entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool {
			name := entry.Name()
			return entry.IsDir() || name[0] == '.' || strings.HasSuffix(name, ".d.ts") || !isScript(name) && extension(name) != ".ipynb"
		})
		if len(entries) == 0 {
			return nil, usage("the folder %s holds no .ipynb, .js or .ts file", path)
		}
		for _, entry := range entries {
			files = append(files, filepath.Join(path, entry.Name()))
		}
	}
	return files, nil
}

// slug is a file's name in a form that suits a session and a folder.
func slug(path string) string {
	name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return cmp.Or(fmt.Sprintf("%.30s", strings.Join(words, "-")), "notebook")
}
