package api

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/natefinch/atomic"

	"github.com/tabrepl/tabrepl/kernel/artifact"
	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/protocol/schema"
)

func fileMethods() []method {
	return []method{
		{
			Name: "artifact", Params: "name, data", Sync: true, Handler: saveArtifact,
			Doc: "Saves data in a new file and gives its path; it never overwrites. Rows go to .csv, .json or .jsonl by the name, " +
				"and text and bytes go as they are. A bare name is kept with the session's files, and './name' in the current folder.",
			Example: `artifact('orders.csv', [{customer: 'Ada', total: 12.5}])`,
		},
		{
			Name: "checkpoint", Params: "name, value", Sync: true, Handler: saveCheckpoint,
			Doc:     "Saves data on disk under a name, atomically, replacing what the name held. It outlasts reset and stop.",
			Example: `checkpoint('progress', {page: 3, seen: new Set(['a'])})`,
		},
		{
			Name: "loadCheckpoint", Params: "name", Sync: true, Handler: loadCheckpoint, Verbatim: true,
			Doc:     "Gives the data that checkpoint saved under a name in this session, or undefined.",
			Example: `let {page} = loadCheckpoint('progress') ?? {page: 1}`,
		},
	}
}

// sessionFile is the path of a file in one of the session's folders.
func (c *Call) sessionFile(folder, name string) (string, error) {
	if !filepath.IsLocal(name) || name == "." || strings.ContainsAny(name, `/\`) || strings.ContainsFunc(name, unicode.IsControl) {
		return "", protocol.Errorf(protocol.CodeInvalidArgument, "%s: %q cannot name a file", c.Method, name).WithHint("use a plain name, with no slash")
	}
	return c.Session.Files(folder, name), nil
}

func saveArtifact(c *Call, name string, data schema.Value) (path string, err error) {
	if filepath.Base(name) == name || name == "" {
		path, err = c.sessionFile("artifacts", name)
	} else {
		path, err = c.Cell.Fence.Resolve(name)
	}
	if err != nil {
		return "", err
	}
	data.Raw = c.Session.Secrets.JSON(data.Raw)
	content, err := artifact.Encode(name, data)
	if err != nil {
		return "", err
	}
	file, err := createNumbered(path)
	if err != nil {
		return "", err
	}
	_, err = file.Write(content)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return "", errors.Join(err, os.Remove(file.Name()))
	}
	return file.Name(), nil
}

// createNumbered creates a.csv or, if that is taken, the first free of a-2.csv, a-3.csv and so on.
func createNumbered(path string) (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	extension := filepath.Ext(path)
	stem := strings.TrimSuffix(path, extension)
	for n := 2; ; n++ {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if !errors.Is(err, fs.ErrExist) {
			return file, err
		}
		path = fmt.Sprintf("%s-%d%s", stem, n, extension)
	}
}

const checkpointVersion = 1

// A checkpointFile holds its value as wire JSON, so that a Date or a Set comes back as one.
type checkpointFile struct {
	Version int            `json:"version"`
	Value   jsontext.Value `json:"value"`
}

func saveCheckpoint(c *Call, name string, value schema.Value) (string, error) {
	path, err := c.sessionFile("checkpoints", name)
	if err != nil {
		return "", err
	}
	if err := artifact.CheckData(value); err != nil {
		return "", err
	}
	content, err := json.Marshal(checkpointFile{checkpointVersion, c.Session.Secrets.JSON(value.Raw)}, protocol.JSONOptions(), jsontext.PreserveRawStrings(true))
	if err != nil {
		return "", err
	}
	path += ".json"
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return "", err
	}
	return path, atomic.WriteFile(path, bytes.NewReader(content))
}

func loadCheckpoint(c *Call, name string) (jsontext.Value, error) {
	path, err := c.sessionFile("checkpoints", name)
	if err != nil {
		return nil, err
	}
	path += ".json"
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var saved checkpointFile
	if err := json.Unmarshal(content, &saved, protocol.JSONOptions()); err != nil {
		return nil, fmt.Errorf("the checkpoint %s is damaged: %w", path, err)
	}
	if saved.Version != checkpointVersion {
		return nil, fmt.Errorf("the checkpoint %s has version %d, and this tabrepl reads version %d", path, saved.Version, checkpointVersion)
	}
	err = saved.Value.Compact(protocol.JSONOptions())
	return saved.Value, err
}
