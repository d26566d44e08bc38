// Package desktop is the Wails window. It holds none of Paddock's state: the page
// in it talks to the service, and comes here only for what a page cannot do.
package desktop

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"syscall"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/options/linux"
	"github.com/wailsapp/wails/v2/pkg/options/mac"

	_ "paddock/app/desktop/logout" // mends Wails on macOS
	"paddock/app/desktop/place"
	"paddock/assets/icons"
	"paddock/backend/client"
)

// Run shows the window until Paddock quits. It starts nothing before
// wails.Run, since generating the bindings runs main too.
func Run(frontend fs.FS) error {
	if generatingBindings {
		return wails.Run(&options.App{Bind: []any{&Bridge{}}})
	}
	folder, _ := os.Getwd() // needed only for relative paths
	first, err := parseLaunch(os.Args[1:], folder)
	if err != nil {
		return err
	}
	if _, err := fs.Stat(frontend, "index.html"); err != nil {
		return errors.New("this build carries no frontend: run `make build`")
	}
	if runtime.GOOS == "linux" && os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY") == "" {
		return errors.New("there is no display: `paddock ui` prints an address for a browser")
	}
	if first.home != "" {
		_ = os.Setenv("PADDOCK_HOME", first.home) // an argument holds no NUL
	}
	service, err := client.Open("desktop")
	if err != nil {
		return err
	}
	instance := "paddock_" + service.Home().Fingerprint()
	if handOver(instance) {
		return nil
	}

	onMac := runtime.GOOS == "darwin"
	w := &window{
		started: make(chan struct{}), memory: recall(filepath.Join(service.Home().State, "window.json")), hidden: first.hidden && !onMac,
	}
	bridge := &Bridge{service: service, frame: w}
	width, height := w.memory.get().Size()
	return wails.Run(&options.App{
		Title: "Paddock", Width: width, Height: height, MinWidth: place.MinWidth, MinHeight: place.MinHeight,
		AssetServer:       &assetserver.Options{Assets: frontend},
		Menu:              bridge.menus(runtime.GOOS),
		StartHidden:       w.hidden,
		HideWindowOnClose: onMac,
		OnBeforeClose:     w.beforeClose,
		DragAndDrop:       dropOptions,
		Bind:              []any{bridge},
		Linux:             &linux.Options{Icon: icons.App, ProgramName: "paddock", WebviewGpuPolicy: linux.WebviewGpuPolicyNever},
		Mac:               &mac.Options{OnFileOpen: func(path string) { w.relaunch([]string{path}, "") }},
		SingleInstanceLock: &options.SingleInstanceLock{
			UniqueId:               instance,
			OnSecondInstanceLaunch: func(second options.SecondInstanceData) { w.relaunch(second.Args, second.WorkingDirectory) },
		},
		OnStartup: func(ctx context.Context) {
			bridge.drops.listen(ctx)
			w.start(ctx)
			w.follow(first)
			if first.hidden {
				go w.stayInTray()
			}
			go bridge.accompany()
		},
	})
}

// accompany keeps the tray and the notifications going, and ends the window when Paddock quits.
func (b *Bridge) accompany() {
	// Wails takes these signals for the close button, which would only hide the window.
	running, stop := signal.NotifyContext(b.window(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err := b.service.Launch("paddock-tray"); err != nil {
		slog.Warn("there is no tray icon", "error", err)
	}
	notifier := newNotifier(b.frame, b.service.As("notification"), &b.inFront)
	b.frame.atEnd.Store(new(notifier.withdrawAll))
	b.service.Follow(running, notifier.show, func(err error) { slog.Warn("the service is away", "error", err) })
	b.frame.end()
}
