package tabs

import (
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/tabrepl/tabrepl/observe"
)

//go:embed page/*.js
var scripts embed.FS

// pageGlobal holds the exports of page/main.js in the isolated world.
const pageGlobal = "__tabrepl"

var bundle struct {
	once   sync.Once
	source string
}

// pageScript returns our page modules as one script. They are embedded, so a failure to bundle
// them is a fault of the build.
func pageScript() string {
	bundle.once.Do(func() {
		result := api.Build(api.BuildOptions{
			EntryPoints:      []string{"tabs/page/main.js"},
			Bundle:           true,
			Format:           api.FormatIIFE,
			GlobalName:       pageGlobal,
			MinifyWhitespace: true,
			AbsWorkingDir:    os.TempDir(), // never read, but the working folder may be gone,
			Plugins:          []api.Plugin{{Name: "embedded", Setup: loadEmbedded}},
		})
		if len(result.Errors) > 0 {
			panic(fmt.Sprint(api.FormatMessages(result.Errors, api.FormatMessagesOptions{})))
		}
		// Chrome may run it twice in one document, which must not lose the first run's state.
		bundle.source = fmt.Sprintf("if (!Object.hasOwn(globalThis, %q) || !%s) {%s}", pageGlobal, pageGlobal, result.OutputFiles[0].Contents)
	})
	return bundle.source
}

func loadEmbedded(build api.PluginBuild) {
	folders := map[string]fs.FS{"tabs": scripts, "observe": observe.Scripts}
	build.OnResolve(api.OnResolveOptions{Filter: "."}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		return api.OnResolveResult{Path: path.Join(path.Dir(args.Importer), args.Path), Namespace: "embedded"}, nil
	})
	build.OnLoad(api.OnLoadOptions{Filter: "."}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		folder, name, _ := strings.Cut(strings.TrimPrefix(args.Path, "./"), "/")
		data, err := fs.ReadFile(folders[folder], name)
		return api.OnLoadResult{Contents: new(string(data))}, err
	})
}
