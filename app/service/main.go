// Command paddock-service is the part of Paddock that links the engines, the models and the database. It is a program of its own
// because starting those libraries takes longer than most commands do. paddock starts it, and no person needs to.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"paddock/backend/engine/host"
	"paddock/backend/guest"
	"paddock/backend/guest/sftp"
	"paddock/backend/home"
	"paddock/backend/link"
	"paddock/backend/sandbox/diskcap"
	"paddock/backend/service"
	"paddock/backend/service/program"
	"paddock/backend/text/visible"
	"paddock/frontend"
)

// The Makefile sets these.
var version, committed = "dev", ""

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends it at once
	if err := run(ctx, os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "paddock:", visible.Text(err.Error()))
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string) error {
	defer program.Hold()()
	is := func(command ...string) bool { return slices.Equal(args, command) }
	switch {
	case is(program.VersionCommand):
		_, err := fmt.Print(program.Stamp(home.ThisRelease(version, committed)))
		return err
	case is(diskcap.GaugeCommand):
		return diskcap.Gauge(ctx, os.Stdin, os.Stdout)
	case is(link.SFTPCommand): // for a guest with host isolation, which is this program
		return sftp.Serve(os.Stdin, os.Stdout)
	case len(args) == 2 && args[0] == host.GuestCommand:
		return guest.ServeHost(ctx, args[1])
	}
	request, found := program.TakeRequest()
	if !found {
		return errors.New("paddock starts this program by itself: run `paddock serve`")
	}
	h, err := home.Find()
	if err != nil {
		return err
	}
	return service.Run(ctx, service.Options{Request: request, Home: h, Frontend: frontend.Files()})
}
