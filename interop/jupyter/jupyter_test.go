//go:build interop

// Package jupyter tests the kernel and exported notebooks with Jupyter's own clients.
package jupyter

import (
	"cmp"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/tabrepl/tabrepl/examples/shop"
	"github.com/tabrepl/tabrepl/internal/testbin"
)

func TestMain(m *testing.M) { os.Exit(testbin.Main(m)) }

func TestWithJupyterClients(t *testing.T) {
	server := httptest.NewServer(shop.Handler())
	defer server.Close()
	user := testbin.NewUser(t)
	user.Env = []string{"JUPYTER_DATA_DIR=" + t.TempDir(), "TABREPL=" + testbin.Path, "SHOP=" + server.URL}
	user.OK("jupyter", "install")

	script, err := filepath.Abs("clients.py")
	if err != nil {
		t.Fatal(err)
	}
	python := exec.Command(cmp.Or(os.Getenv("PYTHON"), "python3"), script, "-v")
	python.Dir, python.Env = user.Dir, user.Command().Env
	if output, err := python.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}
