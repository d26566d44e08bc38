// Command paddock-guest is the helper that Paddock puts into every container.
package main

import (
	"errors"
	"fmt"
	"os"

	"paddock/backend/guest"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "paddock-guest:", err)
		os.Exit(2) // the status at which a failing hook blocks the command
	}
}

func run(args []string) error {
	if len(args) == 1 {
		switch args[0] {
		case "serve":
			return guest.ServeContainer()
		case "bridge":
			return guest.Bridge()
		case "hook":
			return guest.Hook(os.Stdin, os.Stdout)
		}
	}
	return errors.New("usage: paddock-guest serve|bridge|hook (Paddock starts it for you)")
}
