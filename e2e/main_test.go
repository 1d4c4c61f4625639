// Package e2e tests tabrepl from outside: the built binary, real processes and real Chromium.
package e2e

import (
	"net/http/httptest"
	"os"
	"testing"

	"github.com/tabrepl/tabrepl/examples/shop"
	"github.com/tabrepl/tabrepl/internal/testbin"
)

func TestMain(m *testing.M) { os.Exit(testbin.Main(m)) }

// shopURL serves the demo shop for the length of a test.
func shopURL(t *testing.T) string {
	server := httptest.NewServer(shop.Handler())
	t.Cleanup(server.Close)
	return server.URL
}
