// Command startapp starts a built app on a computer that has a screen, waits for its window's page and its tray, and quits it.
// Its argument is the path of paddock-desktop.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"paddock/backend/client"
	"paddock/backend/home"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: startapp PADDOCK-DESKTOP")
		os.Exit(2)
	}
	if err := run(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "startapp:", err)
		os.Exit(1)
	}
	fmt.Println("The window and the tray have started, and the window has ended with the service.")
}

func run(program string) (err error) {
	folder, err := os.MkdirTemp("", "paddock")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	own := home.At(folder)
	defer func() {
		if err != nil {
			showLogs(own)
		}
	}()
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	defer cancel()
	window, err := own.Spawn("window", exec.CommandContext(ctx, program))
	if err != nil {
		return err
	}
	service := client.New(own, "api")
	var watchers []string
	// Only the page, with the token that Wails handed it, connects as "window".
	err = window.Await(ctx, func() bool {
		if service.Serving(ctx) {
			state, _ := service.State(ctx) // it is asked again
			watchers = state.Service.Watchers
		}
		return slices.Contains(watchers, "window") && slices.Contains(watchers, "tray")
	})
	if err != nil {
		return fmt.Errorf("of the window and the tray, %q have connected, and %w", watchers, err)
	}
	if err := service.Quit(ctx); err != nil {
		return err
	}
	if _ = window.Await(ctx, func() bool { return false }); ctx.Err() != nil { // which returns when it ends
		return errors.New("the window has outlived the service")
	}
	return nil
}

func showLogs(own home.Home) {
	logs, _ := filepath.Glob(own.Log("*")) // the pattern is valid
	for _, log := range logs {
		content, _ := os.ReadFile(log)
		fmt.Fprintf(os.Stderr, "%s:\n%s\n", filepath.Base(log), content)
	}
}
