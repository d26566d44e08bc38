package server

import (
	"context"
	"encoding/json"
	"net/http"
	"time"

	"github.com/coder/websocket"

	"paddock/backend/api"
	"paddock/backend/link"
	"paddock/backend/remote/resumable"
)

// processSocket joins a WebSocket to a process, which its first message describes.
func processSocket[Open any](start func(*http.Request, Open) (*link.Process, error)) http.HandlerFunc {
	return socket(func(request *http.Request, conn *websocket.Conn) {
		ctx := request.Context()
		send := func(channel api.Channel, payload []byte) error {
			return conn.Write(ctx, websocket.MessageBinary, append([]byte{byte(channel)}, payload...))
		}
		fail := func(err error) {
			payload, _ := json.Marshal(worded(err))
			_ = send(api.ChannelError, payload) // the client may be gone
		}
		var open Open
		first, err := firstMessage(request, conn)
		if err != nil || len(first) == 0 || api.Channel(first[0]) != api.ChannelOpen || json.Unmarshal(first[1:], &open) != nil {
			fail(api.Errorf(api.CodeInvalid, "The first message must say what to run.").Then("Send JSON on channel %d.", api.ChannelOpen))
			return
		}
		process, err := start(request, open)
		if err != nil {
			fail(err)
			return
		}
		defer process.Close()
		defer context.AfterFunc(ctx, func() { process.Close() })()
		sent := func(int) {}
		if attach, is := any(open).(api.Attach); is && attach.Paced {
			pace := newPacer()
			sent = pace.sent
			go func() {
				if err := pace.feed(ctx, conn, process); err != nil {
					fail(err)
				}
				process.Close()
				close(pace.left)
			}()
		} else {
			go feed(ctx, conn, process)
		}
		for {
			channel, payload, err := process.Receive()
			if err != nil {
				fail(err)
				return
			}
			if send(channel, payload) != nil && !resumable.Orphaned(ctx) || channel == api.ChannelExit {
				return
			}
			sent(len(payload))
		}
	})
}

// feed passes a client's messages to a process, and closes that when the client leaves.
// A command whose device has only lost its connection runs to its end.
func feed(ctx context.Context, conn *websocket.Conn, process *link.Process) {
	leave := func() {
		if !resumable.Orphaned(ctx) {
			process.Close()
		}
	}
	for {
		_, message, err := conn.Read(ctx)
		if err != nil {
			leave()
			return
		}
		if len(message) == 0 {
			continue
		}
		// While a process takes no input nothing is read here, so only a write shows that the client has left.
		stop := every(time.Second, func() {
			if conn.Write(ctx, websocket.MessageBinary, []byte{byte(api.ChannelStdout)}) != nil {
				leave()
			}
		})
		_ = process.Send(api.Channel(message[0]), message[1:]) // Receive reports a broken link
		stop()
	}
}

// every calls do at each interval until it is stopped.
func every(interval time.Duration, do func()) (stop func()) {
	stopped := make(chan struct{})
	timer := time.AfterFunc(interval, func() {
		for {
			do()
			select {
			case <-stopped:
				return
			case <-time.After(interval):
			}
		}
	})
	return func() {
		timer.Stop()
		close(stopped)
	}
}
