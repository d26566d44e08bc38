//go:build unix

package guest

import (
	"io"
	"net"
	"path"
	"runtime/debug"

	"paddock/backend/link"
)

// linkDirectly serves link.OpDirect.
func (g *guest) linkDirectly(stream *link.Stream, token string) error {
	carrier, err := dialService(token)
	if err != nil {
		return err
	}
	go g.serveLink(carrier)
	crashes, err := dialService(token)
	if err != nil {
		return err
	}
	defer crashes.Close()
	if file, err := crashes.File(); err == nil {
		_ = debug.SetCrashOutput(file, debug.CrashOptions{}) // it is only for the log
		file.Close()
	}
	return stream.Reply(nil)
}

func dialService(token string) (*net.UnixConn, error) {
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: path.Join(link.BootDir, link.DirectSocket)})
	if err == nil {
		_, _ = io.WriteString(conn, token) // the service misses it
	}
	return conn, err
}
