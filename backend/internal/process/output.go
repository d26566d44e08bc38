//go:build unix

package process

import (
	"errors"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"paddock/backend/api"
)

// copyBuffer is as large as a pipe, so that one read empties it.
type copyBuffer [64 << 10]byte

var copyBuffers = sync.Pool{New: func() any { return new(copyBuffer) }}

// Output is a pipe for a program's output. A background job that keeps the
// pipe open neither holds up the reader nor dies of SIGPIPE.
type Output struct {
	ours, childs *os.File
	copied       chan struct{} // closed once the writer is no longer used
}

// NewOutput makes the pipe. Follow it with CopyTo and Finish, or with Close.
func NewOutput() (*Output, error) {
	ours, childs, err := os.Pipe()
	if err != nil {
		return nil, api.Errorf(api.CodeUnavailable, "No pipe for the output could be made: %v.", err).
			Then("End some processes and try again.")
	}
	return &Output{ours: ours, childs: childs, copied: make(chan struct{})}, nil
}

// File is the child's end, for Spec.Stdout or Spec.Stderr.
func (o *Output) File() *os.File { return o.childs }

// CopyTo closes our copy of the child's end and copies the output to w in the
// background. Call it once, after Start. If w fails, the rest is discarded.
func (o *Output) CopyTo(w io.Writer) {
	o.childs.Close()
	go func() {
		defer o.ours.Close()
		ended := o.copyUntilFinish(w)
		close(o.copied)
		if !ended {
			o.discardRest()
		}
	}()
}

// Finish returns once all that was written up to now has reached the writer.
// Later output is discarded. Call it after CopyTo and the tree's Wait.
func (o *Output) Finish() {
	// A deadline in the past wakes the copier. It fails if that is done already.
	_ = o.ours.SetReadDeadline(time.Unix(1, 0))
	<-o.copied
}

// Close releases an Output whose program did not start.
func (o *Output) Close() {
	o.childs.Close()
	o.ours.Close()
}

// copyUntilFinish reports whether it saw the end of the pipe.
func (o *Output) copyUntilFinish(w io.Writer) (ended bool) {
	buffer := copyBuffers.Get().(*copyBuffer)
	defer copyBuffers.Put(buffer)
	for {
		n, err := o.ours.Read(buffer[:])
		if errors.Is(err, os.ErrDeadlineExceeded) {
			break
		}
		if err != nil {
			return true
		}
		if _, err := w.Write(buffer[:n]); err != nil {
			return false
		}
	}
	// Take just what is in the pipe now: a background job may never let it run dry.
	_ = o.ours.SetReadDeadline(time.Time{})
	_, _ = io.CopyBuffer(struct{ io.Writer }{w}, io.LimitReader(o.ours, o.pendingBytes()), buffer[:])
	return false
}

func (o *Output) pendingBytes() int64 {
	conn, err := o.ours.SyscallConn()
	if err != nil {
		return 0
	}
	var pending int
	_ = conn.Control(func(fd uintptr) { pending, _ = unix.IoctlGetInt(int(fd), ioctlPendingBytes) })
	return int64(pending)
}

func (o *Output) discardRest() {
	for {
		_, err := io.Copy(io.Discard, o.ours)
		if !errors.Is(err, os.ErrDeadlineExceeded) {
			return
		}
		_ = o.ours.SetReadDeadline(time.Time{}) // Finish came after the copying had stopped
	}
}
