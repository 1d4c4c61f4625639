package supervisor

import (
	"os"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"

	"github.com/tabrepl/tabrepl/protocol"
)

const (
	inventoryFile    = "names.json"
	inventoryVersion = 1
)

// inventory keeps the names of the bindings on disk, so that the successor of a supervisor that was
// killed can say which are lost. It serves only that notice, and so ignores every failure.
type inventory struct {
	path string

	mu      sync.Mutex
	written []string
}

type inventoryRecord struct {
	Version int      `json:"version"`
	Names   []string `json:"names"`
}

// note writes only when a name has come or gone.
func (i *inventory) note(checkpoint *protocol.Checkpoint) {
	var names []string
	if checkpoint != nil {
		names = checkpoint.Names
	}
	i.mu.Lock()
	defer i.mu.Unlock()
	if !slices.Equal(names, i.written) {
		data, _ := json.Marshal(inventoryRecord{inventoryVersion, names}, protocol.JSONOptions())
		_ = os.WriteFile(i.path, data, 0o600)
		i.written = names
	}
}

// take returns what the last supervisor left, once.
func (i *inventory) take() []string {
	data, _ := os.ReadFile(i.path)
	_ = os.Remove(i.path)
	var left inventoryRecord
	if json.Unmarshal(data, &left) != nil || left.Version != inventoryVersion {
		return nil
	}
	return left.Names
}
