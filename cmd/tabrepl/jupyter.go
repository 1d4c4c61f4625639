package main

import (
	"fmt"
	"os"

	"github.com/tabrepl/tabrepl/kernel/cell"
	"github.com/tabrepl/tabrepl/protocol"
	"github.com/tabrepl/tabrepl/repl/jupyter"
)

type jupyterCommand struct {
	Install jupyterInstall `cmd:"" help:"Register tabrepl as a Jupyter kernel. With -s, notebooks join that session."`
	Kernel  jupyterKernel  `cmd:"" hidden:""`
}

type jupyterInstall struct{}

func (*jupyterInstall) run(a *app) int {
	binary, err := os.Executable()
	if err != nil {
		return a.Report(nil, err)
	}
	command := []string{binary, "jupyter", "kernel"}
	if a.flags.SessionName != "" {
		command = append(command, "--session", a.flags.SessionName)
	}
	folder, err := jupyter.Install(command)
	if err == nil && !a.JSON {
		fmt.Fprintf(a.Stdout, "The kernel \"tabrepl\" is installed in %s\n", folder)
	}
	return a.finish(err)
}

type jupyterKernel struct {
	ConnectionFile string `arg:""`
}

func (c *jupyterKernel) run(a *app) int {
	kernel := jupyter.Kernel{
		Session: a.Session, Shared: a.flags.SessionName != "", Cell: a.flags.cell("jupyter", 0, defaultMaxOutput),
		Version: versionText(), Incomplete: cell.Incomplete, Help: a.help,
	}
	if !kernel.Shared {
		session, claim, err := protocol.Claim(a.Session.Home, "jupyter")
		if err != nil {
			return a.Report(nil, err)
		}
		defer claim.Close()
		kernel.Session = session
	}
	return a.finish(kernel.Run(c.ConnectionFile))
}
