// Command stage sets up a computer, a registry and a model for the browser
// tests. It prints their description as one line of JSON, sets the registry's
// line to each word on its standard input, and cleans up when that ends.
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
	err = json.NewEncoder(os.Stdout).Encode(map[string]any{
		"dir": computer.Dir, "env": computer.Env, "image": registry.Image, "modelUrl": model.URL, "modelKey": rig.ModelKey,
	})
	for words := bufio.NewScanner(os.Stdin); err == nil && words.Scan(); {
		registry.Set(rig.Line(words.Text()))
		_, err = fmt.Println("ok")
	}
	return err
}
