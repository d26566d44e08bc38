// Command paddock-tray is Paddock's tray icon. It is a program of its own,
// since it cannot be linked with Wails on macOS.
package main

import (
	"context"
	"fmt"
	"os"
	"runtime"

	"github.com/getlantern/systray"
	"github.com/gofrs/flock"

	"paddock/backend/client"
)

func main() {
	runtime.LockOSThread() // the native loop must stay on one thread
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "paddock-tray:", err)
		os.Exit(1)
	}
}

func run() error {
	service, err := client.Open("tray")
	if err == nil {
		err = service.Home().Create()
	}
	if err != nil {
		return err
	}
	only := flock.New(service.Home().Lock("tray"))
	if first, err := only.TryLock(); !first {
		return err
	}
	defer only.Close()
	systray.Run(func() {
		m := newMenu(service)
		service.Follow(context.Background(), m.show, m.showLost)
		systray.Quit()
	}, nil)
	return nil
}
