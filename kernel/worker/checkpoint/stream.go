package checkpoint

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math"

	"github.com/vmihailenco/msgpack/v5"
)

// partSize is small enough that copying or sending one part holds up nothing.
const partSize = 256 << 10

// A Snapshot is a checkpoint that no longer needs the VM.
type Snapshot struct {
	out      writer
	sections []section
}

// Size is about how many bytes the checkpoint has.
func (s *Snapshot) Size() int { return s.out.size() }

// Parts finishes the checkpoint, and may be called once, from any goroutine.
func (s *Snapshot) Parts() ([][]byte, error) {
	directory, err := msgpack.Marshal(s.sections)
	if err != nil {
		return nil, err
	}
	trailer := binary.LittleEndian.AppendUint32(append(s.out.part, directory...), uint32(len(directory)))
	var sum uint32
	for _, part := range append(s.out.parts, trailer) {
		sum = crc32.Update(sum, crc32.IEEETable, part)
	}
	return append(s.out.parts, binary.LittleEndian.AppendUint32(trailer, sum)), nil
}

// open checks a whole checkpoint, and returns its sections and their bytes.
func open(data []byte) (sections []section, body []byte, err error) {
	const trailerSize = 8
	if len(data) <= trailerSize || crc32.ChecksumIEEE(data[:len(data)-4]) != binary.LittleEndian.Uint32(data[len(data)-4:]) {
		return nil, nil, errors.New("the checkpoint is damaged")
	}
	if data[0] != version {
		return nil, nil, errors.New("another version of tabrepl saved them")
	}
	end := len(data) - trailerSize
	start := end - int(binary.LittleEndian.Uint32(data[end:]))
	err = msgpack.Unmarshal(data[start:end], &sections)
	return sections, data[1:start], err
}

// A writer appends to a list of parts, so that growing never copies much.
type writer struct {
	parts [][]byte
	part  []byte
	full  int // the size of parts
}

func (w *writer) size() int { return w.full + len(w.part) }

// rotate starts a new part if this one is full.
func (w *writer) rotate() {
	if len(w.part) >= partSize {
		w.parts, w.full = append(w.parts, w.part), w.size()
		w.part = make([]byte, 0, partSize+partSize/16)
	}
}

func (w *writer) truncate(size int) {
	for w.full > size {
		last := len(w.parts) - 1
		w.part, w.parts = w.parts[last], w.parts[:last]
		w.full -= len(w.part)
	}
	w.part = w.part[:size-w.full]
}

func (w *writer) byte(b byte) { w.part = append(w.part, b) }
func (w *writer) int(n int)   { w.part = binary.AppendVarint(w.part, int64(n)) }
func (w *writer) float(f float64) {
	w.part = binary.LittleEndian.AppendUint64(w.part, math.Float64bits(f))
}

func (w *writer) text(text string) {
	w.int(len(text))
	w.part = append(w.part, text...)
}

// A reader reads what the checksum has vouched for.
type reader struct{ data []byte }

func (r *reader) bytes(n int) []byte {
	taken := r.data[:n]
	r.data = r.data[n:]
	return taken
}

func (r *reader) byte() byte     { return r.bytes(1)[0] }
func (r *reader) float() float64 { return math.Float64frombits(binary.LittleEndian.Uint64(r.bytes(8))) }
func (r *reader) text() string   { return string(r.bytes(r.int())) }

func (r *reader) int() int {
	n, size := binary.Varint(r.data)
	r.data = r.data[size:]
	return int(n)
}
