package home

import (
	"context"
	"errors"
	"net"
	"os"
	"syscall"

	"github.com/Microsoft/go-winio"
	"golang.org/x/sys/windows"
)

// Socket fails: nothing that Paddock starts on Windows listens on a socket.
func (h Home) Socket(string) (string, error) { return "", errors.ErrUnsupported }

func (h Home) socketFolders() []string { return nil }

func (h Home) pipe() string { return `\\.\pipe\paddock-` + h.Fingerprint() }

// Listen opens the service's named pipe, which only this user can open.
func (h Home) Listen() (net.Listener, error) {
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return nil, err
	}
	listener, err := winio.ListenPipe(h.pipe(), &winio.PipeConfig{SecurityDescriptor: "D:P(A;;GA;;;" + user.User.Sid.String() + ")"})
	if err != nil {
		return nil, err
	}
	// The listener holds the name with an instance that it never reads. Windows lets no client connect to that one, so this fails
	// there. Wine does, and the first client would wait for ever.
	if unread, err := os.OpenFile(h.pipe(), os.O_RDWR, 0); err == nil {
		unread.Close()
	}
	return listener, nil
}

// Dial connects to the service's socket.
func (h Home) Dial(ctx context.Context) (net.Conn, error) {
	return winio.DialPipeContext(ctx, h.pipe())
}

// detached gives a program a console that has no window. What it starts in turn, such as podman,
// git or ssh, inherits that and opens none. HideWindow would hide the window that the tray opens too.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW}
}
