package launch

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"paddock/backend/link"
)

// preferDirect replaces a link that the engine carries with a socket of the service's own, where the guest can reach one. That spares
// each message two or three processes on its way, and the link outlives the engine's service. A guest in a VM keeps the first.
func preferDirect(ctx context.Context, carried *link.Session, name, bootDir string) *link.Session {
	if bootDir == "" || runtime.GOOS != "linux" {
		return carried
	}
	listener, stop, err := listenIn(bootDir)
	if err != nil {
		return carried
	}
	defer stop()
	// An agent that is running can connect too.
	token := rand.Text()
	if carried.Call(ctx, link.OpDirect, token, nil) != nil {
		return carried
	}
	carrier, err := accept(listener, token)
	if err != nil {
		return carried
	}
	session, err := link.ServiceEnd(carrier)
	if err != nil {
		carrier.Close()
		return carried
	}
	if crashes, err := accept(listener, token); err == nil {
		go logCrash(name, crashes, session)
	}
	carried.Close()
	session.Direct = true
	return session
}

// listenIn opens the socket by way of a descriptor, since the folder's path may be too long for a socket's.
func listenIn(bootDir string) (listener *net.UnixListener, stop func(), err error) {
	folder, err := os.Open(bootDir)
	if err != nil {
		return nil, nil, err
	}
	path := filepath.Join(fmt.Sprint("/proc/self/fd/", folder.Fd()), link.DirectSocket)
	_ = os.Remove(path) // left by a service that was killed
	if listener, err = net.ListenUnix("unix", &net.UnixAddr{Name: path}); err != nil {
		folder.Close()
		return nil, nil, err
	}
	_ = os.Chmod(path, 0o666) // else the guest is refused; on the computer, the folders above are private
	return listener, func() {
		listener.Close()
		folder.Close()
	}, nil
}

// accept returns the next connection that begins with the token. The guest has sent that already.
func accept(listener *net.UnixListener, token string) (net.Conn, error) {
	deadline := time.Now().Add(2 * time.Second)
	_ = listener.SetDeadline(deadline) // Accept fails on a closed one
	for {
		conn, err := listener.Accept()
		if err != nil {
			return nil, err
		}
		said := make([]byte, len(token))
		_ = conn.SetDeadline(deadline)
		if _, err := io.ReadFull(conn, said); err == nil && string(said) == token {
			return conn, conn.SetDeadline(time.Time{})
		}
		conn.Close()
	}
}

func logCrash(name string, crashes net.Conn, session *link.Session) {
	defer crashes.Close()
	<-session.Done()
	_ = crashes.SetDeadline(time.Now().Add(100 * time.Millisecond)) // a guest that lives keeps it open
	if said, _ := io.ReadAll(io.LimitReader(crashes, 4<<10)); len(said) > 0 {
		slog.Warn("a sandbox's guest has crashed", "container", name, "said", string(said))
	}
}
