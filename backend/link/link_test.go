package link

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"os"
	"strings"
	"testing"
	"time"

	"paddock/backend/api"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// linked returns the service's end of a link whose guest serves with handle.
func linked(t *testing.T, handle Handler) *Session {
	outer, inner := net.Pipe()
	service, guest := must(ServiceEnd(outer)), must(GuestEnd(inner))
	guest.timeout = 10 * time.Millisecond
	t.Cleanup(service.Close)
	go guest.Serve(handle)
	return service
}

func TestCall(t *testing.T) {
	service := linked(t, func(stream *Stream, request Request) error {
		switch request.Op {
		case "echo":
			return stream.Reply(request.Args)
		case "refuse":
			return api.Errorf(api.CodeForbidden, "No.")
		}
		return nil
	})
	for range 2 * maxCalls {
		var got string
		if err := service.Call(t.Context(), "echo", "é", &got); err != nil || got != "é" {
			t.Fatalf("got %q, %v", got, err)
		}
	}
	for op, code := range map[Op]api.Code{"refuse": api.CodeForbidden, "say nothing": api.CodeLost} {
		if err := service.Call(t.Context(), op, nil, nil); !api.HasCode(err, code) {
			t.Errorf("%s: %v", op, err)
		}
	}
	if err := service.Call(t.Context(), "echo", strings.Repeat("x", api.MaxMessage), nil); !api.HasCode(err, api.CodeTooLarge) {
		t.Errorf("a large request: %v", err)
	}
}

func TestBadFrames(t *testing.T) {
	for frame, want := range map[string]error{
		"\x01\xff\xff\xff\xff": errOversize, "\x01\x00\x10\x00\x01": errOversize,
		"\x01\x00": ErrBroken, "\x01\x00\x00\x00\x09short": ErrBroken, "\x07\x00\x00\x00\x01{": ErrBroken,
	} {
		ours, theirs := net.Pipe()
		go func() {
			_, _ = io.WriteString(theirs, frame)
			theirs.Close()
		}()
		if _, _, err := NewStream(ours).Receive(); !errors.Is(err, want) {
			t.Errorf("%q: %v", frame, err)
		}
	}
}

func TestGarbageEndsTheLink(t *testing.T) {
	ours, theirs := net.Pipe()
	service := must(ServiceEnd(ours))
	go func() { _, _ = io.WriteString(theirs, "sh: guest: not found\n") }()
	<-service.Done()
	if err := service.Call(t.Context(), OpUsage, nil, nil); !errors.Is(err, ErrBroken) {
		t.Error(err)
	}
}

func TestCallerThatLeavesIsNoticed(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	noticed := make(chan struct{})
	service := linked(t, func(stream *Stream, _ Request) error {
		cancel()
		<-stream.UntilPeerLeaves(context.Background()).Done()
		close(noticed)
		return nil
	})
	if _, err := service.Script(ctx, Run{}, io.Discard); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
	<-noticed
}

func TestCallToAFrozenPeerCanBeCancelled(t *testing.T) {
	ours, theirs := net.Pipe()
	service := must(ServiceEnd(ours))
	defer service.Close()
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		must(theirs.Read(make([]byte, 1)))
		cancel()
	}()
	if err := service.Call(ctx, OpHello, Hello{}, nil); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestAbandonedDownloadIsGivenUp(t *testing.T) {
	ended := make(chan struct{})
	service := linked(t, func(stream *Stream, _ Request) error {
		defer close(ended)
		server, outside := net.Pipe()
		go func() {
			for err := error(nil); err == nil; {
				_, err = server.Write(make([]byte, 64<<10))
			}
		}()
		Splice(stream.Pipe(), deafToHalfClose{outside})
		return nil
	})
	pipe := must(service.Open(OpRelay, nil)).Pipe()
	must(pipe.Read(make([]byte, 1)))
	pipe.Close()
	<-ended
}

type deafToHalfClose struct{ net.Conn }

func (deafToHalfClose) CloseWrite() error { return nil }

func TestDeadlineIsASocketsOwn(t *testing.T) {
	service := linked(t, func(stream *Stream, _ Request) error { _, _, err := stream.Receive(); return err })
	conn := must(service.Open(OpRelay, nil)).Conn()
	_ = conn.SetReadDeadline(time.Unix(1, 0))
	if _, err := conn.Read(make([]byte, 1)); !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Error(err)
	}
}

func TestInputArrivesWholeAndInOrder(t *testing.T) {
	service := linked(t, func(stream *Stream, _ Request) error {
		Feed(stream, stream.Writer(api.ChannelStdout), func() { _ = stream.SendJSON(api.ChannelExit, api.Exit{}) }, nil)
		return nil
	})
	process := must(service.Start(OpRun, Run{}))
	defer process.Close()
	input := bytes.Repeat([]byte("0123456"), streamWindow/2)
	go func() { _ = errors.Join(process.Send(api.ChannelStdin, input), process.Send(api.ChannelEndInput, nil)) }()
	var output []byte
	for channel, payload, err := process.Receive(); channel != api.ChannelExit; channel, payload, err = process.Receive() {
		output = append(output, must(payload, err)...)
	}
	if !bytes.Equal(input, output) {
		t.Errorf("%d bytes in, %d others out", len(input), len(output))
	}
}

func TestProcessThatTakesNoInputHoldsUpOnlyInput(t *testing.T) {
	unread, stdin := io.Pipe()
	defer unread.Close()
	resized, left := make(chan api.Size), make(chan struct{})
	service := linked(t, func(stream *Stream, _ Request) error {
		Feed(stream, stdin, nil, func(size api.Size) { resized <- size })
		close(left)
		return nil
	})
	process := must(service.Start(OpRun, Run{}))
	if err := process.Send(api.ChannelStdin, make([]byte, inputFrames*inputFrameSize)); err != nil {
		t.Fatal(err)
	}
	sent := make(chan error)
	go func() { sent <- process.Send(api.ChannelStdin, []byte("one too many")) }()
	_ = process.Send(api.ChannelResize, []byte(`{"cols":9}`))
	if size := <-resized; size.Cols != 9 {
		t.Errorf("got %+v", size)
	}
	process.Close()
	<-left
	if err := <-sent; !errors.Is(err, ErrBroken) {
		t.Errorf("input beyond the limit: %v", err)
	}
}
