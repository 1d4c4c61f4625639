//go:build interop

// Package interop tests tabrepl against programs that others wrote. Run it with "make test-interop".
package interop

import (
	"os"
	"testing"

	"github.com/tabrepl/tabrepl/internal/testbin"
)

func TestMain(m *testing.M) { os.Exit(testbin.Main(m)) }
