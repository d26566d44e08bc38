package link

import (
	"io"
	"net"
	"time"
)

// Splice copies between two connections until both directions have ended,
// passing a half-close on, and then closes them.
func Splice(a, b net.Conn) {
	done := make(chan struct{})
	go func() {
		pour(a, b)
		close(done)
	}()
	pour(b, a)
	<-done
	a.Close()
	b.Close()
}

func pour(to, from net.Conn) {
	if _, err := io.Copy(to, from); err != nil {
		// One side is gone, so the other direction must not wait for it.
		_ = to.SetDeadline(time.Unix(1, 0))
		_ = from.SetDeadline(time.Unix(1, 0))
	}
	if half, ok := to.(interface{ CloseWrite() error }); ok {
		_ = half.CloseWrite()
	} else {
		to.Close() // a half-close, on a link's stream
	}
}
