package link

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"net"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/time/rate"

	"paddock/backend/api"
)

func muxFrame(kind byte, flags uint16, id, length uint32) []byte {
	return binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint16([]byte{0, kind}, flags), id), length)
}

// served returns both ends of a link whose service serves with handle.
func served(t *testing.T, handle Handler) (service, guest *Session) {
	outer, inner := net.Pipe()
	service, guest = must(ServiceEnd(outer)), must(GuestEnd(inner))
	t.Cleanup(service.Close)
	go service.Serve(handle)
	return service, guest
}

func TestACostlyGuestLosesItsLink(t *testing.T) {
	for want, frame := range map[error]func(id uint32) []byte{
		errPing:     func(id uint32) []byte { return muxFrame(muxPing, muxSYN, 0, id) },
		errStreams:  func(id uint32) []byte { return muxFrame(muxWindow, muxSYN, id, 0) },
		errStreamID: func(id uint32) []byte { return muxFrame(muxWindow, muxSYN, id+1, 0) },
		errBacklog:  func(id uint32) []byte { return append(muxFrame(muxData, muxSYN, id, 64<<10), make([]byte, 64<<10)...) },
	} {
		ours, theirs := net.Pipe()
		service := must(ServiceEnd(ours))
		service.meter.limit = 1 << 20
		go service.Serve(func(*Stream, Request) error { return nil })
		go func() { _, _ = io.Copy(io.Discard, theirs) }()
		for id := uint32(2); id < 4*maxStreams; id += 2 {
			if _, err := theirs.Write(frame(id)); err != nil {
				break
			}
		}
		if service.Close(); !errors.Is(service.Fault(), want) {
			t.Errorf("got %v, want: %v", service.Fault(), want)
		}
	}
}

func TestAnHonestGuestRunsUpNoBacklog(t *testing.T) {
	service, guest := served(t, func(stream *Stream, _ Request) error {
		_, _, err := stream.Receive()
		return errors.Join(err, stream.Reply(nil))
	})
	for range 50 {
		stream := must(guest.Open(OpRelay, nil))
		must(stream.Writer(api.ChannelStdin).Write(make([]byte, 200<<10))) // of which the service reads a third
		must(0, stream.Await(t.Context(), nil, nil))
		stream.Close()
	}
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(time.Millisecond) {
		service.meter.mu.Lock()
		backlog, streams := service.meter.backlog, len(service.meter.streams)
		service.meter.mu.Unlock()
		if backlog == 0 && streams == 0 {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("%d bytes on %d streams are still counted", backlog, streams)
		}
	}
}

func TestAbortDoesNotWaitForAGuestThatReadsNothing(t *testing.T) {
	ours, theirs := net.Pipe()
	defer theirs.Close()
	service := must(ServiceEnd(ours))
	defer service.Close()
	// The first byte is read so that the batcher has taken all that it will. One write then fills it, and jams the link.
	jam := must(service.Open(OpDial, 80))
	must(theirs.Read(make([]byte, 1)))
	pipe := must(service.Open(OpDial, 80)).Pipe()
	must(jam.Conn().Write(make([]byte, maxBatch)))
	aborted := make(chan struct{})
	go func() {
		pipe.Abort()
		close(aborted)
	}()
	select {
	case <-aborted:
	case <-time.After(time.Minute):
		t.Error("it waits")
	}
}

func TestCrowdsAreRefusedInWords(t *testing.T) {
	for _, c := range []struct {
		room int
		args string
		want *api.Error
	}{{maxAccepted, "", errTooManyStreams}, {maxLarge, strings.Repeat("x", largeRequest), errManyLarge}} {
		entered := make(chan struct{})
		_, guest := served(t, func(*Stream, Request) error {
			entered <- struct{}{}
			<-t.Context().Done()
			return nil
		})
		for range c.room {
			must(guest.Open(OpRelay, c.args))
			<-entered
		}
		if err := guest.Call(t.Context(), OpRelay, c.args, nil); err == nil || err.Error() != c.want.Error() {
			t.Errorf("got %v, want: %v", err, c.want)
		}
	}
}

func TestRequestsWaitForTheirPace(t *testing.T) {
	var gates atomic.Int32
	service, guest := served(t, func(stream *Stream, request Request) error {
		if request.Op == OpGate {
			gates.Add(1)
		}
		return stream.Reply(nil)
	})
	limiter := service.limits.ops[OpGate]
	limiter.SetLimit(rate.Every(time.Hour))
	must(0, guest.Call(t.Context(), OpGate, strings.Repeat("x", limiter.Burst()<<10), nil))
	must(guest.Open(OpGate, nil))
	for limiter.Tokens() > -0.5 && gates.Load() == 1 {
		time.Sleep(time.Millisecond)
	}
	if must(0, guest.Call(t.Context(), OpLookup, nil, nil)); gates.Load() != 1 {
		t.Error("a command was served beyond the rate limit")
	}
}

func TestRepliesAreBounded(t *testing.T) {
	many := slices.Concat([]byte("["), bytes.Repeat([]byte("{},"), maxValues+1), []byte("{}]"))
	service := linked(t, func(stream *Stream, request Request) error {
		switch request.Op {
		case "many":
			return stream.Send(channelResult, many)
		case "quote":
			return stream.Reply(`"` + string(many))
		case "shout":
			return stream.Send(api.ChannelStdout, many)
		}
		return api.Errorf(api.CodeUnauthorized, "%s", many[:100<<10])
	})
	call := func(op Op) error {
		stream := must(service.Open(op, nil))
		defer stream.Close()
		stream.Limit = MaxToolFrame
		return stream.Await(t.Context(), new(json.RawMessage), nil)
	}
	for op, want := range map[Op]error{"many": errOversize, "shout": errOversize, "quote": nil} {
		if err := call(op); !errors.Is(err, want) {
			t.Errorf("%s: %v", op, err)
		}
	}
	if err := call("fail"); !api.HasCode(err, api.CodeUnavailable) || len(err.Error()) != maxErrorText {
		t.Errorf("an error of %d bytes with the code %s", len(err.Error()), api.AsError(err).Code)
	}
}
