// Command stage sets up a computer, a registry and a model for the browser
// tests, and an SSH login to that computer. It prints their description as one
// line of JSON, obeys each line on its standard input, and cleans up when that ends.
package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"

	"paddock/tests/rig"
)

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() (err error) {
	registry, err := rig.StartRegistry()
	if err != nil {
		return err
	}
	defer registry.Close()
	model := rig.StartModel()
	defer model.Close()
	computer, err := rig.NewComputer(os.Geteuid() != 0)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, computer.Close()) }()
	if err := computer.AllowRegistry(registry.Address); err != nil {
		return err
	}
	sshd, err := computer.StartSSHD()
	if err != nil {
		return err
	}
	defer sshd.Close()
	device := *computer
	wire, err := device.ConfigureSSH("tower", sshd)
	if err != nil {
		return err
	}
	defer wire.Close()
	err = json.NewEncoder(os.Stdout).Encode(map[string]any{
		"dir": computer.Dir, "env": computer.Env, "image": registry.Image, "modelUrl": model.URL, "modelKey": rig.ModelKey,
	})
	for orders := bufio.NewScanner(os.Stdin); err == nil && orders.Scan(); {
		switch order := orders.Text(); order {
		case "ssh cut":
			wire.Cut()
		case "ssh unstable":
			wire.CutAfter(1 << 20)
		case "ssh restored":
			wire.Restore()
		default:
			registry.Set(rig.Line(order))
		}
		_, err = fmt.Println("ok")
	}
	return err
}
