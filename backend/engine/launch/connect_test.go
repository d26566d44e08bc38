package launch

import (
	"context"
	"io"
	"net"
	"testing"
	"time"

	"paddock/backend/engine"
	"paddock/backend/link"
)

// silentAtFirst is an engine whose first stream reaches no guest.
type silentAtFirst struct {
	engine.Runner
	dials int
}

func (r *silentAtFirst) Dial(context.Context, string) (io.ReadWriteCloser, error) {
	ours, theirs := net.Pipe()
	if r.dials++; r.dials == 1 {
		go func() { _, _ = io.Copy(io.Discard, theirs) }() // until it is closed
		return ours, nil
	}
	guest, err := link.GuestEnd(theirs)
	if err == nil {
		go guest.Serve(func(stream *link.Stream, _ link.Request) error {
			return stream.Reply(link.Welcome{Version: link.Version})
		})
	}
	return ours, err
}

func TestAGuestThatIsSilentIsDialledAgain(t *testing.T) {
	defer func(usual time.Duration) { firstPatience = usual }(firstPatience)
	firstPatience = time.Millisecond
	session, _, err := Connect(t.Context(), &silentAtFirst{}, "shop", "", link.Hello{}, func(*link.Stream, link.Request) error { return nil })
	if err != nil {
		t.Fatal(err)
	}
	session.Close()
}
