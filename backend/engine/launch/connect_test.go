package launch

import (
	"context"
	"io"
	"net"
	"testing"
	"time"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/link"
)

// silentAtFirst is an engine whose first streams reach no guest.
type silentAtFirst struct {
	engine.Runner
	silent int
}

func (r *silentAtFirst) Dial(context.Context, string) (io.ReadWriteCloser, error) {
	ours, theirs := net.Pipe()
	if r.silent--; r.silent >= 0 {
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

func answerNothing(*link.Stream, link.Request) error { return nil }

func TestAGuestThatStaysSilentIsReportedInWords(t *testing.T) {
	defer func(first, last time.Duration) { firstPatience, lastPatience = first, last }(firstPatience, lastPatience)
	firstPatience, lastPatience = time.Millisecond, time.Millisecond
	_, _, err := Connect(t.Context(), &silentAtFirst{silent: 2}, "shop", "", link.Hello{}, answerNothing)
	if !api.HasCode(err, api.CodeUnavailable) {
		t.Errorf("got %v", err)
	}
}

func TestAGuestThatIsSilentIsDialledAgain(t *testing.T) {
	defer func(usual time.Duration) { firstPatience = usual }(firstPatience)
	firstPatience = time.Millisecond
	session, _, err := Connect(t.Context(), &silentAtFirst{silent: 1}, "shop", "", link.Hello{}, answerNothing)
	if err != nil {
		t.Fatal(err)
	}
	session.Close()
}
