//go:build unix

package guest

import (
	"context"
	"io"
	"net"
	"time"

	"paddock/backend/api"
	"paddock/backend/link"
)

const forwardTimeout = 30 * time.Second

// forward joins a stream to an address, which it reaches as any program in the sandbox would. Each direction ends by itself.
func forward(stream *link.Stream, login api.Login) error {
	conn, err := net.DialTimeout(string(login.Kind), login.Address, forwardTimeout)
	if err != nil {
		return api.Errorf(api.CodeUnavailable, "The sandbox cannot connect: %v.", err).Then("Check that a program listens there.")
	}
	defer conn.Close()
	if err := stream.Send(api.ChannelStarted, nil); err != nil {
		return err
	}
	input, endInput := context.WithCancel(context.Background())
	defer endInput()
	go func() {
		defer endInput()
		defer conn.Close()
		link.Feed(stream, failureWriter{conn, endInput}, func() {
			link.CloseWrite(conn)
			endInput()
		}, func(api.Size) {})
	}()
	if _, err := io.Copy(stream.Writer(api.ChannelStdout), conn); err == nil && stream.Send(api.ChannelEndOutput, nil) == nil {
		<-input.Done()
	}
	return stream.SendJSON(api.ChannelExit, api.Exit{})
}

// failureWriter tells of a write that fails.
type failureWriter struct {
	io.Writer
	failed func()
}

func (w failureWriter) Write(data []byte) (int, error) {
	n, err := w.Writer.Write(data)
	if err != nil {
		w.failed()
	}
	return n, err
}
