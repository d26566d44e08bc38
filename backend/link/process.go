package link

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"sync"

	"paddock/backend/api"
)

// How many frames of input may be on their way, and the size of each.
const (
	inputFrames    = 6
	inputFrameSize = 32 << 10
)

// Process is the service's end of an OpRun, OpTerminal or OpLogin stream.
type Process struct {
	op      Op
	stream  *Stream
	pending chan struct{}
	closed  chan struct{}
	once    sync.Once
	// Ended, if set, is called before the exit is received, and when the Process is closed.
	Ended func()
	// Typed, if set, is called when input is sent.
	Typed func()
}

// Start opens a stream to a process.
func (s *Session) Start(op Op, args any) (*Process, error) {
	stream, err := s.Open(op, args)
	if err != nil {
		return nil, err
	}
	return &Process{op: op, stream: stream, pending: make(chan struct{}, inputFrames), closed: make(chan struct{})}, nil
}

// Send passes on input, its end, or a new size. Input waits for the process to
// take what came before, so somebody must be calling Receive.
func (p *Process) Send(channel api.Channel, payload []byte) error {
	if channel != api.ChannelStdin {
		return p.stream.Send(channel, payload)
	}
	if p.Typed != nil {
		p.Typed()
	}
	for len(payload) > 0 {
		select {
		case p.pending <- struct{}{}:
		case <-p.closed:
			return ErrBroken
		}
		size := min(len(payload), inputFrameSize)
		if err := p.stream.Send(channel, payload[:size]); err != nil {
			return err
		}
		payload = payload[size:]
	}
	return nil
}

// Receive returns the next output or exit frame.
func (p *Process) Receive() (api.Channel, []byte, error) {
	for {
		channel, payload, err := p.stream.Receive()
		if err == nil && channel == api.ChannelExit && p.Ended != nil {
			p.Ended()
		}
		if err != nil || channel == api.ChannelStdout || channel == api.ChannelStderr || channel == api.ChannelExit ||
			p.op == OpLogin && (channel == api.ChannelStarted || channel == api.ChannelEndOutput) {
			return channel, payload, err
		}
		if channel == ChannelTaken {
			select {
			case <-p.pending:
			default:
			}
		}
	}
}

// Script runs a process that takes no input, copies all its output to w, and returns its exit code.
func (s *Session) Script(ctx context.Context, run Run, w io.Writer) (int, error) {
	return s.Collect(ctx, run, nil, w, w)
}

// Collect runs a process to its end, and returns its exit code. The input may be nil.
func (s *Session) Collect(ctx context.Context, run Run, input io.Reader, stdout, stderr io.Writer) (int, error) {
	run.Stdin = input != nil
	p, err := s.Start(OpRun, run)
	if err != nil {
		return 0, err
	}
	defer p.Close()
	defer context.AfterFunc(ctx, p.Close)()
	if input != nil {
		go func() {
			for data := make([]byte, inputFrameSize); ; {
				size, err := input.Read(data)
				switch {
				case p.Send(api.ChannelStdin, data[:size]) != nil: // Receive reports a broken link
				case err == nil:
					continue
				case errors.Is(err, io.EOF):
					_ = p.Send(api.ChannelEndInput, nil)
				default:
					p.Close() // or it would wait for the rest
				}
				return
			}
		}()
	}
	for {
		channel, payload, err := p.Receive()
		switch {
		case err != nil:
		case channel == api.ChannelStdout:
			_, err = stdout.Write(payload)
		case channel == api.ChannelStderr:
			_, err = stderr.Write(payload)
		default:
			var exit api.Exit
			err := json.Unmarshal(payload, &exit)
			return exit.Code, err
		}
		if err != nil {
			return 0, cmp.Or(ctx.Err(), err)
		}
	}
}

// Close leaves a terminal, or ends a run.
func (p *Process) Close() {
	p.once.Do(func() { close(p.closed) })
	p.stream.Close()
	if p.Ended != nil {
		p.Ended()
	}
}

// Feed is the guest's end of a process's input: it writes input frames to
// stdin, and returns when the service leaves.
func Feed(stream *Stream, stdin io.Writer, endInput func(), resize func(api.Size)) {
	FeedWithSignals(stream, stdin, endInput, resize, func(string) {})
}

// FeedWithSignals is Feed for a process that its caller may signal.
func FeedWithSignals(stream *Stream, stdin io.Writer, endInput func(), resize func(api.Size), signal func(name string)) {
	queue := make(chan []byte, inputFrames+1)
	defer close(queue)
	go func() {
		for data := range queue {
			if data == nil {
				endInput()
				continue
			}
			_, _ = stdin.Write(data) // a process that has closed its input is no failure
			_ = stream.Send(ChannelTaken, nil)
		}
	}()
	for {
		channel, payload, err := stream.Receive()
		var size api.Size
		switch {
		case err != nil:
			return
		case channel == api.ChannelStdin:
			queue <- payload
		case channel == api.ChannelEndInput:
			queue <- nil
		case channel == api.ChannelResize && json.Unmarshal(payload, &size) == nil:
			resize(size)
		case channel == api.ChannelSignal:
			signal(string(payload))
		}
	}
}
