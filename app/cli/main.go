// Command paddock is Paddock's command line, its MCP server and its service.
// Each folder beside this file holds one family of commands, and internal holds what they share.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"paddock/app/cli/internal/exit"
	"paddock/app/cli/internal/session"
	"paddock/backend/client"
	"paddock/backend/home"
)

// The Makefile sets these.
var version, committed = "dev", ""

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends it at once
	service, err := client.Open("cli")
	if err != nil {
		fmt.Fprintln(os.Stderr, "paddock:", err)
		os.Exit(exit.Failed)
	}
	service.Program, _ = os.Executable() // else it looks on the PATH
	service.Release = home.ThisRelease(version, committed)
	c := session.New(service, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
	c.Version = version
	os.Exit(execute(ctx, c))
}
