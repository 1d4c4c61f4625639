// Command reference writes tabrepl.d.ts and docs/reference.md, under the folder that it is given.
package main

import (
	"errors"
	"log"
	"os"
	"path/filepath"

	"github.com/tabrepl/tabrepl/kernel/api"
	"github.com/tabrepl/tabrepl/protocol/help"
)

//go:generate go run . ../..

func main() {
	var err error
	for path, text := range files() {
		err = errors.Join(err, os.WriteFile(filepath.Join(os.Args[1], path), []byte(text), 0o644))
	}
	if err != nil {
		log.Fatal(err)
	}
}

func files() map[string]string {
	manual := help.New(api.Table())
	return map[string]string{"tabrepl.d.ts": manual.Declarations(), "docs/reference.md": manual.Reference()}
}
