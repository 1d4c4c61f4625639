package heap

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tabrepl/tabrepl/protocol"
)

const (
	maxHeader = 1 << 20
	// maxName is how much of a string's JSON is kept.
	maxName = 300
)

type header struct {
	Stamp *stamp `json:"tabrepl"`
	Meta  struct {
		NodeFields []string         `json:"node_fields"`
		NodeTypes  []jsontext.Value `json:"node_types"`
		EdgeFields []string         `json:"edge_fields"`
		EdgeTypes  []jsontext.Value `json:"edge_types"`
	} `json:"meta"`
	NodeCount uint32 `json:"node_count"`
	EdgeCount uint32 `json:"edge_count"`
}

// node is 16 bytes, of which there may be tens of millions.
type node struct {
	id, name uint32
	sizeLow  uint32
	sizeHigh uint16
	kind     uint8 // an index of nodeKinds
	detached bool
}

func (n node) size() int64 { return int64(n.sizeHigh)<<32 | int64(n.sizeLow) }

type edge struct {
	to   uint32 // an index of nodes
	name uint32 // an index of the strings, or of an array
	kind uint8  // an index of edgeKinds
}

// snapshot is a file in memory. Node 0 is the root.
type snapshot struct {
	header
	path                 string
	fileSize             int64
	whole                bool // it has its edges, and more strings than the names of classes
	nodeKinds, edgeKinds []string
	nodes                []node
	edges                []edge
	firstEdges           []uint32 // of each node
	claimedEdges         uint64   // by the nodes
	seenEdges            uint64
	seenStrings          uint32
	classNames           map[uint32]uint32 // unless it is whole: from the file's index of a string to ours
	text                 []byte            // the strings as JSON, end to end
	textEnds             []uint32
}

func load(ctx context.Context, path string, whole bool) (*snapshot, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, protocol.Errorf(protocol.CodeNotFound, "cannot read the heap snapshot: %v", err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	h := &snapshot{path: path, fileSize: info.Size(), whole: whole}
	part, seen := "start", map[string]bool{}
	s := newScanner(ctx, file)
	err = s.list('{', '}', func() error {
		key, err := s.value(nil, maxName)
		if part = string(bytes.Trim(key, `"`)); err == nil {
			err = s.expect(':')
		}
		if err != nil {
			return err
		}
		if seen[part] {
			return fmt.Errorf("it has %.20q twice", part)
		}
		seen[part] = true
		return h.readPart(s, part)
	})
	if err == nil {
		err = h.check()
	}
	switch {
	case err == nil || ctx.Err() != nil:
		return h, err
	case errors.Is(err, io.EOF):
		return nil, protocol.Errorf(protocol.CodeInvalidArgument, "%s is truncated: it ends after %d bytes, in its %.20q", path, h.fileSize, part).
			WithHint("take the snapshot again, and let it finish")
	}
	return nil, protocol.Errorf(protocol.CodeInvalidArgument, "%s is not a sound heap snapshot: %v", path, err).
		WithHint("give a .heapsnapshot file from tab.heap.snapshot(), DevTools or Node")
}

func (h *snapshot) readPart(s scanner, part string) error {
	switch part {
	case "snapshot":
		return h.readHeader(s)
	case "nodes":
		return h.readNodes(s)
	case "edges":
		return h.readEdges(s)
	case "strings":
		return h.readStrings(s)
	}
	_, err := s.value(nil, 0)
	return err
}

func (h *snapshot) readHeader(s scanner) error {
	text, err := s.value(nil, maxHeader)
	if err != nil {
		return err
	}
	if json.Unmarshal(text, &h.header) != nil || len(h.Meta.NodeTypes) == 0 || len(h.Meta.EdgeTypes) == 0 ||
		json.Unmarshal(h.Meta.NodeTypes[0], &h.nodeKinds) != nil || json.Unmarshal(h.Meta.EdgeTypes[0], &h.edgeKinds) != nil {
		return errors.New("its header cannot be read")
	}
	if h.Stamp != nil && h.Stamp.Version != stampVersion {
		return fmt.Errorf("it has version %d, and this tabrepl reads version %d", h.Stamp.Version, stampVersion)
	}
	return nil
}

// columns returns where each of these fields is in a row.
func columns(row []string, fields ...string) (at []int, err error) {
	for _, field := range fields {
		if !slices.Contains(row, field) {
			return nil, fmt.Errorf("no header gives the place of %q", field)
		}
		at = append(at, slices.Index(row, field))
	}
	return at, nil
}

// room is how many rows to make room for: as the header says, if the file can hold so many.
func (h *snapshot) room(count uint32, width int) int {
	return int(min(int64(count), h.fileSize/int64(2*width)))
}

// narrow keeps a number that is too large out of range, for check to find.
func narrow[T uint8 | uint32](n uint64) T { return T(min(n, uint64(^T(0)))) }

func (h *snapshot) readNodes(s scanner) error {
	at, err := columns(h.Meta.NodeFields, "type", "name", "id", "self_size", "edge_count")
	if err != nil {
		return err
	}
	const detached = 2
	width, state := len(h.Meta.NodeFields), slices.Index(h.Meta.NodeFields, "detachedness")
	h.nodes = make([]node, 0, h.room(h.NodeCount, width))
	return s.rows(width, func(row []uint64) {
		h.nodes = append(h.nodes, node{
			kind: narrow[uint8](row[at[0]]), name: narrow[uint32](row[at[1]]), id: narrow[uint32](row[at[2]]),
			sizeLow: uint32(row[at[3]]), sizeHigh: uint16(row[at[3]] >> 32), detached: state >= 0 && row[state] == detached,
		})
		if h.whole {
			h.firstEdges = append(h.firstEdges, uint32(h.claimedEdges))
		}
		h.claimedEdges += uint64(narrow[uint32](row[at[4]]))
	})
}

func (h *snapshot) readEdges(s scanner) error {
	at, err := columns(h.Meta.EdgeFields, "type", "name_or_index", "to_node")
	if err != nil || len(h.Meta.NodeFields) == 0 {
		return err
	}
	width, nodeWidth := len(h.Meta.EdgeFields), uint64(len(h.Meta.NodeFields))
	if h.whole {
		h.edges = make([]edge, 0, h.room(h.EdgeCount, width))
	}
	return s.rows(width, func(row []uint64) {
		if h.seenEdges++; h.whole {
			h.edges = append(h.edges, edge{kind: narrow[uint8](row[at[0]]), name: narrow[uint32](row[at[1]]), to: narrow[uint32](row[at[2]] / nodeWidth)})
		}
	})
}

func (h *snapshot) readStrings(s scanner) error {
	if !h.whole && h.nodes != nil {
		h.classNames = map[uint32]uint32{}
		for _, n := range h.nodes {
			if int(n.kind) < len(h.nodeKinds) && namesClass(h.nodeKinds[n.kind]) {
				h.classNames[n.name] = 0
			}
		}
	}
	return s.list('[', ']', func() (err error) {
		index := h.seenStrings
		h.seenStrings++
		if _, wanted := h.classNames[index]; wanted {
			h.classNames[index] = uint32(len(h.textEnds))
		} else if h.classNames != nil {
			_, err = s.value(nil, 0)
			return err
		}
		if h.text, err = s.value(h.text, maxName); uint64(len(h.text)) > math.MaxUint32 {
			return errors.New("its strings come to more than 4 GiB")
		}
		h.textEnds = append(h.textEnds, uint32(len(h.text)))
		return err
	})
}

// check makes sure that every index leads somewhere.
func (h *snapshot) check() error {
	switch {
	case len(h.nodes) == 0:
		return errors.New("it has no nodes")
	case len(h.nodes) != int(h.NodeCount):
		return fmt.Errorf("it has %d nodes, and its header says %d", len(h.nodes), h.NodeCount)
	case h.seenEdges != uint64(h.EdgeCount) || h.seenEdges != h.claimedEdges:
		return fmt.Errorf("it has %d edges, while its header says %d and its nodes %d", h.seenEdges, h.EdgeCount, h.claimedEdges)
	}
	for _, n := range h.nodes {
		if int(n.kind) >= len(h.nodeKinds) || n.name >= h.seenStrings {
			return fmt.Errorf("node %d has a type or name that the file lacks", n.id)
		}
	}
	for i, e := range h.edges {
		if int(e.kind) >= len(h.edgeKinds) || int(e.to) >= len(h.nodes) || !h.isNumbered(e) && e.name >= h.seenStrings {
			return fmt.Errorf("edge %d has a type, name or end that the file lacks", i)
		}
	}
	return nil
}

func (h *snapshot) isNumbered(e edge) bool {
	return h.edgeKinds[e.kind] == "element" || h.edgeKinds[e.kind] == "hidden"
}

func (h *snapshot) rawString(index uint32) []byte {
	if h.classNames != nil {
		index = h.classNames[index]
	}
	if index == 0 {
		return h.text[:h.textEnds[0]]
	}
	return h.text[h.textEnds[index-1]:h.textEnds[index]]
}

func (h *snapshot) string(index uint32) string {
	text, err := jsontext.AppendUnquote(nil, h.rawString(index)) // it gives what it could read
	if err != nil && len(h.rawString(index)) == maxName {
		text = append(text, "…"...)
	}
	return string(text)
}

func (h *snapshot) edgesOf(index uint32) []edge {
	if int(index) == len(h.nodes)-1 {
		return h.edges[h.firstEdges[index]:]
	}
	return h.edges[h.firstEdges[index]:h.firstEdges[index+1]]
}
