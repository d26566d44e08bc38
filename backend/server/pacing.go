package server

import (
	"context"
	"strconv"
	"sync/atomic"

	"github.com/coder/websocket"

	"paddock/backend/api"
	"paddock/backend/link"
)

const (
	// Output stops while this much is on its way to a paced client or waits there to be drawn.
	maxUnshown = 256 << 10
	// How much input may wait for a program that does not read it.
	maxWaitingInput    = 16 << 20
	maxWaitingMessages = 8192
)

// pacer holds output back for a client that cannot do so by not reading, as a web page cannot.
type pacer struct {
	unshown atomic.Int64
	wake    chan struct{}
	left    chan struct{}
}

func newPacer() *pacer { return &pacer{wake: make(chan struct{}, 1), left: make(chan struct{})} }

// sent counts output, and waits until there is room for more.
func (p *pacer) sent(count int) {
	for p.unshown.Add(int64(count)); p.unshown.Load() >= maxUnshown; {
		select {
		case <-p.wake:
		case <-p.left:
			return
		}
	}
}

// feed reads all that a client sends at once, and returns when it leaves. Were it to wait for the
// program to take input, a program that waits to write would never hear that there is room.
func (p *pacer) feed(ctx context.Context, conn *websocket.Conn, process *link.Process) error {
	var waiting atomic.Int64
	input := make(chan []byte, maxWaitingMessages)
	defer close(input)
	go func() {
		for data := range input {
			_ = process.Send(api.ChannelStdin, data) // Receive reports a broken link
			waiting.Add(-int64(len(data)))
		}
	}()
	for {
		_, message, err := conn.Read(ctx)
		if err != nil {
			return nil //nolint:nilerr // the client has left
		}
		if len(message) == 0 {
			continue
		}
		switch payload := message[1:]; api.Channel(message[0]) {
		case api.ChannelShown:
			count, _ := strconv.ParseInt(string(payload), 10, 32)
			p.unshown.Add(-count)
			select {
			case p.wake <- struct{}{}:
			default:
			}
		case api.ChannelResize:
			_ = process.Send(api.ChannelResize, payload)
		case api.ChannelStdin:
			if waiting.Add(int64(len(payload))) > maxWaitingInput || len(input) == cap(input) {
				return api.Errorf(api.CodeTooLarge, "The program is not reading its input, so what was waiting for it is dropped.").
					Then("Put long text into a file.")
			}
			input <- payload
		}
	}
}
