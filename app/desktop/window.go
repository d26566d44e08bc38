package desktop

import (
	"context"
	"os"
	goruntime "runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"paddock/app/desktop/place"
)

const (
	// Wails tells of no move or resize, and a logout leaves no time to look then.
	lookEvery = 2 * time.Second
	// At login the panel may start after Paddock.
	panelPatience = 15 * time.Second
)

// window shows, hides, places and ends the one window.
type window struct {
	started  chan struct{} // closed once ctx is set and the window is in its place
	ctx      context.Context
	memory   *memory
	requests requests
	ending   atomic.Bool
	atEnd    atomic.Pointer[func()]

	mu     sync.Mutex // guards hidden, and keeps a look from falling between a move and a show
	hidden bool
}

func (w *window) context() context.Context {
	<-w.started
	return w.ctx
}

// start puts the window where it was, and keeps track of where it goes.
func (w *window) start(ctx context.Context) {
	w.ctx = ctx
	w.restore()
	if !w.hidden && w.memory.get().Maximised {
		runtime.WindowMaximise(ctx)
	}
	close(w.started)
	go func() {
		for range time.Tick(lookEvery) {
			w.look()
		}
	}()
}

func (w *window) restore() { moveTo(w.ctx, w.memory.get().Fit(screens(w.ctx))) }

func (w *window) look() {
	ctx := w.context()
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.hidden || runtime.WindowIsMinimised(ctx) || runtime.WindowIsFullscreen(ctx) {
		return
	}
	var now place.Rect
	maximised := runtime.WindowIsMaximised(ctx)
	now.X, now.Y = runtime.WindowGetPosition(ctx)
	now.Width, now.Height = runtime.WindowGetSize(ctx)
	maximised = maximised || runtime.WindowIsMaximised(ctx) // it may have changed meanwhile
	w.memory.change(func(saved *remembered) {
		if saved.Maximised = maximised; !maximised {
			saved.Rect = now
		}
	})
}

func (w *window) raise() {
	ctx := w.context()
	w.mu.Lock()
	defer w.mu.Unlock()
	// X11 forgets the place of a hidden window, and its screen may have gone since.
	misplaced := w.hidden && !runtime.WindowIsMaximised(ctx)
	if misplaced {
		w.restore()
	}
	bringForward(ctx)
	if w.hidden = false; misplaced {
		w.restore() // again, for a window manager that has placed it by its own rule
		if w.memory.get().Maximised {
			runtime.WindowMaximise(ctx)
		}
	}
}

func (w *window) hide() {
	w.look()
	if goruntime.GOOS == "darwin" {
		runtime.Hide(w.ctx) // the app, as its close button does, so that the Dock brings it back
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.hidden = true
	runtime.WindowHide(w.ctx)
}

// stayInTray follows a hidden start. With no tray nothing would show that Paddock runs, so the window does.
func (w *window) stayInTray() {
	if goruntime.GOOS == "darwin" {
		w.hide() // a window that was never shown would not come back from the Dock
	}
	for began := time.Now(); !hasTray() && !w.memory.get().ClosesQuietly; time.Sleep(time.Second) {
		if time.Since(began) > panelPatience {
			w.raise()
			return
		}
	}
}

// closeButton hides the window, or asks where there is no tray to bring it back from.
func (w *window) closeButton() {
	if w.context(); w.memory.get().ClosesQuietly || hasTray() {
		w.hide()
	} else {
		w.ask("close")
	}
}

// ask has the page put a question. If the page no longer can, the window alone ends.
func (w *window) ask(question string) {
	if w.requests.ignored() {
		w.end()
		return
	}
	w.raise()
	w.tell(Request{Kind: question})
}

// beforeClose is Wails' one hook for the close button and for every way to quit. It reports whether to stay.
func (w *window) beforeClose(context.Context) bool {
	switch {
	case w.ending.Load():
		return false
	case goruntime.GOOS == "darwin": // where Wails handles the close button itself
		go w.ask("quit")
	default:
		go w.closeButton()
	}
	return true
}

// end ends this program, and nothing else.
func (w *window) end() {
	if w.ending.Swap(true) {
		return
	}
	// An open picker runs a loop of its own, which Quit does not end.
	time.AfterFunc(2*time.Second, func() { os.Exit(0) })
	if last := w.atEnd.Load(); last != nil {
		(*last)()
	}
	w.look()
	runtime.Quit(w.ctx)
}
