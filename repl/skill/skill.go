// Package skill installs the SKILL.md that teaches a coding agent to use tabrepl from its shell.
package skill

import (
	_ "embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tabrepl/tabrepl/protocol/help"
)

//go:embed skill.md
var template string

// Agent is the name of the folder in which a kind of agent looks for skills.
type Agent string

// The agents. Agents is the folder that many share.
const (
	Claude Agent = ".claude"
	Codex  Agent = ".codex"
	Agents Agent = ".agents"
)

// File is an installed skill. Backup holds what was at Path before, if that was something else.
type File struct{ Path, Backup string }

// Text is SKILL.md. Its list of errors is that of help('errors').
func Text() string {
	errorList, _, _ := strings.Cut(help.Guide("errors"), "\n```")
	return strings.Replace(template, "{{errors}}", errorList, 1)
}

// Install writes the skill for the chosen agents, in the user's home or else the current folder.
// If none is chosen, it takes those that have a folder there, or else Agents.
func Install(chosen map[Agent]bool, inProject bool) (files []File, err error) {
	base := os.UserHomeDir
	if inProject {
		base = os.Getwd
	}
	root, err := base()
	if err != nil {
		return nil, err
	}
	folder := func(agent Agent) string {
		moved := os.Getenv(map[Agent]string{Claude: "CLAUDE_CONFIG_DIR", Codex: "CODEX_HOME"}[agent])
		if moved != "" && !inProject {
			return moved
		}
		return filepath.Join(root, string(agent))
	}
	agents := slices.DeleteFunc([]Agent{Claude, Codex, Agents}, func(agent Agent) bool { return !chosen[agent] })
	if len(agents) == 0 {
		agents = slices.DeleteFunc([]Agent{Claude, Codex, Agents}, func(agent Agent) bool {
			_, err := os.Stat(folder(agent))
			return err != nil
		})
	}
	if len(agents) == 0 {
		agents = []Agent{Agents}
	}
	for _, agent := range agents {
		file, err := write(filepath.Join(folder(agent), "skills", "tabrepl"))
		if err != nil {
			return files, err
		}
		files = append(files, file)
	}
	return files, nil
}

func write(folder string) (File, error) {
	file := File{Path: filepath.Join(folder, "SKILL.md")}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return file, err
	}
	switch old, err := os.ReadFile(file.Path); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil || string(old) == Text():
		return file, err
	default: // the user may have edited it
		backup, err := os.CreateTemp(folder, "SKILL.*.bak")
		if err != nil {
			return file, err
		}
		_, err = backup.Write(old)
		if err := errors.Join(err, backup.Close()); err != nil {
			return file, err
		}
		file.Backup = backup.Name()
	}
	return file, os.WriteFile(file.Path, []byte(Text()), 0o644)
}
