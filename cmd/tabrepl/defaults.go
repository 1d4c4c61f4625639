package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
	"github.com/pelletier/go-toml/v2"

	"github.com/tabrepl/tabrepl/protocol"
)

const configVersion = 1

// defaults gives a flag that was left out its TABREPL_ variable, or else its line in config.toml.
type defaults struct {
	home   string
	config map[string]any
	// used collects the flags that took their value from the file.
	used *[]string
}

// Validate implements kong.Resolver. The file is checked as it is read.
func (*defaults) Validate(*kong.Application) error { return nil }

// Resolve implements kong.Resolver.
func (d *defaults) Resolve(ctx *kong.Context, _ *kong.Path, flag *kong.Flag) (any, error) {
	if flag.Group == nil {
		return nil, nil
	}
	if d.config == nil {
		if err := d.read(ctx.Model.Flags); err != nil {
			return nil, err
		}
	}
	// Of --headless and --headed, the one from the stronger source silences the other.
	rival := map[string]string{"headless": "headed", "headed": "headless"}[flag.Name]
	if slices.ContainsFunc(ctx.Path, func(p *kong.Path) bool { return p.Flag != nil && !p.Resolved && p.Flag.Name == rival }) {
		return nil, nil
	}
	if value := variable(flag.Name); value != "" {
		if flag.Name == "allow-path" {
			return filepath.SplitList(value), nil
		}
		return value, nil
	}
	if rival != "" && variable(rival) != "" {
		return nil, nil
	}
	if d.config[flag.Name] != nil {
		*d.used = append(*d.used, strings.Replace(flag.Name, "headed", "headless", 1))
	}
	switch value := d.config[flag.Name].(type) {
	case nil, []any:
		return value, nil
	default:
		return fmt.Sprint(value), nil
	}
}

func variable(flag string) string {
	return os.Getenv("TABREPL_" + strings.ToUpper(strings.ReplaceAll(flag, "-", "_")))
}

func (d *defaults) read(flags []*kong.Flag) error {
	d.config = map[string]any{}
	path := filepath.Join(d.home, "config.toml")
	text, err := protocol.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var written map[string]any
	if err == nil {
		err = toml.Unmarshal([]byte(text), &written)
	}
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		return fmt.Errorf("%s, line %d: %w", path, line, err)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	names := []string{"version"}
	for _, flag := range flags {
		if flag.Group != nil {
			names = append(names, flag.Name)
		}
	}
	for key, value := range written {
		name := strings.ReplaceAll(strings.ToLower(key), "_", "-")
		if !slices.Contains(names, name) {
			return fmt.Errorf("%s: there is no setting %q; %s", path, key, protocol.Suggest(name, names))
		}
		d.config[name] = value
	}
	if version, given := d.config["version"]; given && version != int64(configVersion) {
		return fmt.Errorf("%s is of version %v, and this tabrepl reads version %d", path, version, configVersion)
	}
	return nil
}
