//go:build interop

// Package widgets works components that others wrote, as an agent does: observe, take a ref, act.
//
// Each file in pages/ builds a page from an npm library, and publishes the component's own state as
// window.state(). The file of the same name in cells/ is run in tabrepl, with tab open on that page.
package widgets

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/tabrepl/tabrepl/internal/testbin"
	"github.com/tabrepl/tabrepl/internal/testsite"
)

func TestMain(m *testing.M) { os.Exit(testbin.Main(m)) }

func TestWidgets(t *testing.T) {
	pages, _ := filepath.Glob("pages/*")
	bundles := t.TempDir()
	result := api.Build(api.BuildOptions{
		EntryPoints: pages, Outdir: bundles, Bundle: true, Write: true, JSX: api.JSXAutomatic,
		Define: map[string]string{"process.env.NODE_ENV": `"production"`},
	})
	if len(result.Errors) > 0 {
		t.Fatal(api.FormatMessages(result.Errors, api.FormatMessagesOptions{}), "run npm ci in interop/")
	}
	site := testsite.New(bundles)
	defer site.Close()
	user := testbin.NewUser(t)
	user.OK("run", absolute(t, "helpers.js"))
	for _, page := range pages {
		name := strings.TrimSuffix(filepath.Base(page), filepath.Ext(page))
		t.Run(name, func(t *testing.T) {
			url := site.Handle(func(w http.ResponseWriter, _ *http.Request) {
				fmt.Fprintf(w, `<!doctype html><meta charset=utf-8><link rel=stylesheet href=/%s.css><main></main><script src=/%[1]s.js></script>`, name)
			})
			user := user.With(t)
			user.OK("-t", "2m", "-e", fmt.Sprintf("var tab = await browser.tabs.named('widget'); await tab.goto(%q, {waitUntil: 'load'})", url))
			user.OK("-t", "2m", "run", absolute(t, "cells/"+name+".js"))
		})
	}
}

func absolute(t *testing.T, path string) string {
	path, err := filepath.Abs(path)
	if err != nil {
		t.Fatal(err)
	}
	return path
}
