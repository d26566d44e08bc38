package desktop

import (
	"context"
	"os"
	"sync/atomic"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"paddock/backend/api"
	"paddock/backend/client"
)

// Bridge is all that the page can call.
type Bridge struct {
	service *client.Client
	frame   *window
	drops   drops
	inFront atomic.Bool
}

func (b *Bridge) window() context.Context { return b.frame.context() }

// Connect returns the service's address and token, and starts it if need be.
func (b *Bridge) Connect() (api.WebDoor, error) { return b.service.WebAccess(b.window()) }

// PickFolder shows the system's folder picker. It returns "" when that is cancelled.
func (b *Bridge) PickFolder() (string, error) {
	return runtime.OpenDirectoryDialog(b.window(), runtime.OpenDialogOptions{
		Title: "Share a folder", DefaultDirectory: userHome(), CanCreateDirectories: true,
	})
}

// PickFile shows the system's file picker. It returns "" when that is cancelled.
func (b *Bridge) PickFile() (string, error) {
	return runtime.OpenFileDialog(b.window(), runtime.OpenDialogOptions{Title: "Import an image", DefaultDirectory: userHome()})
}

// userHome is where pickers start. GTK's would start in "Recent", where no typed folder can be opened.
func userHome() string {
	home, _ := os.UserHomeDir() // empty leaves it to the system
	return home
}
