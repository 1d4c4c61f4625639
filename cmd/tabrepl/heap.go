package main

import (
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/tabrepl/tabrepl/protocol/schema"
	"github.com/tabrepl/tabrepl/repl/display"
	"github.com/tabrepl/tabrepl/tabs/heap"
)

type heapCommand struct {
	Inspect heapInspectCommand `cmd:"" help:"List a snapshot's constructors, or show one node with its retainers."`
	Compare heapCompareCommand `cmd:"" help:"List the growth by constructor between two snapshots."`
}

type constructorFlags struct {
	Filter string `placeholder:"TEXT" help:"List only the constructors whose name has this in it."`
	Limit  *uint  `placeholder:"N" help:"List at most this many constructors (30; 0 is all)."`
}

func (f constructorFlags) options() heap.Options {
	return heap.Options{Filter: schema.Pattern{Text: f.Filter}, Limit: f.Limit}
}

type heapInspectCommand struct {
	constructorFlags
	File string `arg:"" type:"path" help:"A .heapsnapshot file."`
	Node string `arg:"" optional:"" help:"A node's id, or a constructor's name for its newest object."`
}

func (c *heapInspectCommand) run(a *app) int {
	if c.Node == "" {
		summary, err := heap.Summarize(context.Background(), c.File, c.options())
		return a.printHeap(summary, err, func(w io.Writer) {
			fmt.Fprintf(w, "%d nodes, %d bytes\n\nbytes\tcount\t  constructor\n", summary.Nodes, summary.Bytes)
			for _, row := range summary.Constructors {
				fmt.Fprintf(w, "%d\t%d\t  %s\n", row.Bytes, row.Count, nameAndIDs(row))
			}
			printOmitted(w, summary.Omitted)
		})
	}
	node, err := heap.Inspect(context.Background(), c.File, c.Node)
	return a.printHeap(node, err, func(w io.Writer) {
		fmt.Fprintf(w, "%s: %s of %d bytes, retaining %d\n", nodeLabel(node.HeapNode), node.Type, node.Bytes, node.RetainedBytes)
		section := func(title string, links []heap.Link, format string) {
			fmt.Fprintf(w, "\n%s\n", title)
			for _, link := range links {
				if link.Weak {
					link.Edge += " (weak)"
				}
				fmt.Fprintf(w, "  "+format+"\n", nodeLabel(link.HeapNode), oneLine(link.Edge))
			}
		}
		section("path from the root:", node.Path, "%s  %s")
		section(fmt.Sprintf("retainers (%d):", node.RetainerCount), node.Retainers, "%s  %s")
		section(fmt.Sprintf("references (%d):", node.ReferenceCount), node.References, "%[2]s  %[1]s")
	})
}

type heapCompareCommand struct {
	constructorFlags
	Before string `arg:"" type:"path" help:"The earlier .heapsnapshot file."`
	After  string `arg:"" type:"path" help:"The later one, from the same browser run."`
}

func (c *heapCompareCommand) run(a *app) int {
	growth, err := heap.Compare(context.Background(), c.Before, c.After, c.options())
	return a.printHeap(growth, err, func(w io.Writer) {
		fmt.Fprintf(w, "%+d nodes, %+d bytes\n\nbytes\tcount\tnow\t  constructor\n", growth.NodesDelta, growth.BytesDelta)
		for _, row := range growth.Constructors {
			fmt.Fprintf(w, "%+d\t%+d\t%d\t  %s\n", row.BytesDelta, row.CountDelta, row.Count, nameAndIDs(row.Constructor))
		}
		printOmitted(w, growth.Omitted)
	})
}

func (a *app) printHeap(result any, err error, asText func(io.Writer)) int {
	switch {
	case err != nil:
		return a.Report(nil, err)
	case a.JSON:
		a.PrintJSON(result)
	default:
		table := tabwriter.NewWriter(a.Stdout, 0, 0, 2, ' ', tabwriter.AlignRight)
		asText(table)
		_ = table.Flush() // the reader has left
	}
	return display.ExitOK
}

func printOmitted(w io.Writer, count int) {
	if count > 0 {
		fmt.Fprintf(w, "and %d more (--limit)\n", count)
	}
}

// oneLine makes a name, which the page chose, safe for a table.
func oneLine(name string) string { return display.Plain(strings.Join(strings.Fields(name), " ")) }

func nodeLabel(n heap.HeapNode) string { return fmt.Sprintf("%.100s @%d", oneLine(n.Name), n.ID) }

func nameAndIDs(c heap.Constructor) string {
	text := fmt.Sprintf("%.100s", oneLine(c.Name))
	for _, id := range c.IDs {
		text += " @" + strconv.FormatUint(uint64(id), 10)
	}
	return text
}
