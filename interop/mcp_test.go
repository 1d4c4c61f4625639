//go:build interop

package interop

import (
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/tabrepl/tabrepl/examples/shop"
	"github.com/tabrepl/tabrepl/internal/testbin"
)

// The two generations of the client speak the protocol with a handshake and without one.
func TestTypeScriptMCPClients(t *testing.T) {
	server := httptest.NewServer(shop.Handler())
	defer server.Close()
	script, _ := filepath.Abs("mcp-client.js")
	for _, client := range []string{"sdk", "client"} {
		t.Run(client, func(t *testing.T) {
			u := testbin.NewUser(t)
			command := exec.Command("node", script, client, testbin.Path, server.URL)
			command.Dir, command.Env = u.Dir, append(os.Environ(), "TABREPL_HOME="+u.Home)
			output, err := command.CombinedOutput()
			if t.Logf("%s", output); err != nil {
				t.Fatal(err)
			}
			testbin.Eventually(t, "the session has ended", func() bool { return !u.Status("-s", "mcp").Running })
		})
	}
}
