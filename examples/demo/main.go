// Command demo serves the shop on loopback and drives it with tabrepl, one process per cell.
//
//	go run ./examples/demo bin/tabrepl    the tour
//	go run ./examples/demo -serve         only the shop, to try by hand
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"

	"github.com/tabrepl/tabrepl/examples/shop"
)

type step struct {
	says  string
	flags []string
	code  string
	exit  int
}

func main() {
	serve := flag.Bool("serve", false, "only serve the shop")
	flag.Parse()
	server := httptest.NewServer(shop.Handler())
	if *serve {
		fmt.Println("The shop is at", server.URL)
		select {}
	}
	if err := tour(flag.Arg(0), server.URL); err != nil {
		log.Fatal(err)
	}
}

func tour(binary, url string) error {
	home, err := os.MkdirTemp("", "tabrepl-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	tabrepl := func(args ...string) *exec.Cmd {
		command := exec.Command(binary, args...)
		command.Env = append(os.Environ(), "TABREPL_HOME="+home)
		command.Stdout, command.Stderr = os.Stdout, os.Stdout
		return command
	}
	defer tabrepl("stop").Run() //nolint:errcheck // it prints its own failure

	for _, step := range []step{
		{says: "A binding. No browser starts for this.", code: `const a = await Promise.resolve(20)`},
		{says: "Looking: every word and control, with refs to act on.",
			code: `let tab = await browser.tabs.new("` + url + `"); await tab.expect({text: "Oak tray"}); await tab.observe()`},
		{says: "Acting: real input, read back. Then only what changed.",
			code: `await tab.fill({label: "Name"}, "Ada"); await tab.click({role: "button", name: "Place order"}); await tab.observe({diff: true})`},
		{says: "An endless loop meets its deadline.", flags: []string{"-t", "1"}, code: `for (;;) {}`, exit: 124},
		{says: "Nothing was lost.", code: `await tab.expect({text: "Thanks, Ada"}); ({answer: a + 22, title: await tab.title()})`},
	} {
		args := append(step.flags, "-e")
		fmt.Printf("\n# %s\n$ tabrepl %s '%s'\n", step.says, strings.Join(args, " "), step.code)
		command := tabrepl(append(args, step.code)...)
		if err := command.Run(); command.ProcessState.ExitCode() != step.exit {
			return errors.Join(fmt.Errorf("this step should have exited with %d", step.exit), err)
		}
	}
	return nil
}
