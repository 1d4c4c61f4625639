package cdp

import (
	"bytes"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"
)

const (
	// maxCommandSize is below the 100 MiB at which Chrome drops the connection.
	maxCommandSize = 96 << 20
	// maxCommandDepth is below the 300 levels past which Chrome never answers.
	maxCommandDepth = 250
)

// checkLimits refuses a command that Chrome would not answer.
func checkLimits(command []byte) error {
	if len(command) > maxCommandSize {
		return fmt.Errorf("it is %d MiB, and Chrome takes at most %d", len(command)>>20, maxCommandSize>>20)
	}
	if bytes.Count(command, []byte("{"))+bytes.Count(command, []byte("[")) <= maxCommandDepth {
		return nil
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(command), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	for decoder.StackDepth() <= maxCommandDepth {
		if _, err := decoder.ReadToken(); err != nil {
			return nil //nolint:nilerr // the end, as we wrote it
		}
	}
	return fmt.Errorf("it nests more than %d levels deep", maxCommandDepth)
}
