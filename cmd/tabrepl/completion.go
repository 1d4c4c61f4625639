package main

import (
	"fmt"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/tabrepl/tabrepl/repl/display"
)

// bashCompletion offers flags after a dash, else the subcommands of what has been typed, else files.
const bashCompletion = `_tabrepl() {
	local word current=${COMP_WORDS[COMP_CWORD]} flags='%s' commands='%s'
	for word in "${COMP_WORDS[@]:1:$((COMP_CWORD - 1))}"; do
		case $word in
%s		esac
	done
	[[ $current == -* ]] && commands=$flags
	COMPREPLY=($(compgen -W "$commands" -- "$current"))
}
complete -o default -F _tabrepl tabrepl
`

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

func (c *completionCommand) run(a *app) int {
	root := grammar()
	if c.Shell == "fish" {
		fmt.Fprint(a.Stdout, fishCompletion(root, "__fish_use_subcommand", "true"))
		return display.ExitOK
	}
	if c.Shell == "zsh" {
		fmt.Fprintln(a.Stdout, "autoload -U +X bashcompinit && bashcompinit")
	}
	var cases strings.Builder
	for _, command := range root.Children {
		fmt.Fprintf(&cases, "\t\t%s) commands='%s' flags+=' %s' ;;\n", command.Name, strings.Join(commandNames(command), " "), flagNames(command))
	}
	fmt.Fprintf(a.Stdout, bashCompletion, flagNames(root), strings.Join(commandNames(root), " "), cases.String())
	return display.ExitOK
}

// fishCompletion offers a node's subcommands and flags, each where its condition holds.
func fishCompletion(node *kong.Node, commandsWhen, flagsWhen string) string {
	quote := strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace
	var script strings.Builder
	for _, flag := range node.Flags {
		fmt.Fprintf(&script, "complete -c tabrepl -n '%s' -l %s -d '%s'\n", flagsWhen, flag.Name, quote(flag.Help))
	}
	for _, command := range node.Children {
		if !command.Hidden {
			fmt.Fprintf(&script, "complete -c tabrepl -f -n '%s' -a %s -d '%s'\n", commandsWhen, command.Name, quote(command.Help))
			seen := "__fish_seen_subcommand_from " + command.Name
			script.WriteString(fishCompletion(command, seen, seen))
		}
	}
	return script.String()
}

func grammar() *kong.Node { return kong.Must(&commandLine{}, kong.Vars{"version": ""}).Model.Node }

func commandNames(node *kong.Node) (names []string) {
	for _, command := range node.Children {
		if !command.Hidden {
			names = append(names, command.Name)
		}
	}
	return names
}

func flagNames(node *kong.Node) string {
	var names []string
	for _, flag := range node.Flags {
		names = append(names, "--"+flag.Name)
	}
	return strings.Join(names, " ")
}
