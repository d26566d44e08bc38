package server

import (
	"context"
	"encoding/json"
	"net/http"
	"reflect"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"paddock/backend/api"
	"paddock/backend/link"
)

const (
	// A watcher gets at most one state in this time.
	eventSpacing = 40 * time.Millisecond
	// A watcher that takes no event for this long is dropped.
	eventTimeout = 30 * time.Second
)

func (s *Server) routeStreams() {
	s.mux.HandleFunc("GET /v1/events", socket(s.streamEvents))
	s.mux.HandleFunc("GET "+local+"/sandboxes/{name}/exec", processSocket(func(request *http.Request, command api.Command) (*link.Process, error) {
		return s.Sandboxes.Exec(request.Context(), request.PathValue("name"), command)
	}))
	s.mux.HandleFunc("GET "+local+"/sandboxes/{name}/terminals/{id}", processSocket(func(request *http.Request, attach api.Attach) (*link.Process, error) {
		return s.Sandboxes.Attach(request.Context(), request.PathValue("name"), request.PathValue("id"), attach)
	}))
	// OpenAPI cannot describe a WebSocket, but clients generate its messages' types from it.
	for _, message := range []any{api.Event{}, api.Command{}, api.Attach{}, api.Exit{}} {
		s.api.OpenAPI().Components.Schemas.Schema(reflect.TypeOf(message), true, "")
	}
}

func socket(serve func(*http.Request, *websocket.Conn)) http.HandlerFunc {
	return func(w http.ResponseWriter, request *http.Request) {
		// The web door has checked the origin already.
		conn, err := websocket.Accept(w, request, &websocket.AcceptOptions{Subprotocols: []string{"paddock"}, InsecureSkipVerify: true})
		if err != nil {
			return
		}
		conn.SetReadLimit(api.MaxMessage)
		serve(request, conn)
		_ = conn.Close(websocket.StatusNormalClosure, "") // the client may be gone
	}
}

func (s *Server) streamEvents(request *http.Request, conn *websocket.Conn) {
	ctx := conn.CloseRead(request.Context())
	wake, leave := s.News.watch(clientKind(request.URL.Query().Get("client")))
	defer leave()
	if request.URL.Query().Get("usage") == "true" {
		defer s.Sandboxes.WatchUsage()()
	}
	for {
		select {
		case <-wake:
		case <-ctx.Done():
			return
		}
		event := api.Event{Type: api.EventQuit}
		if !s.News.quitting() {
			state, err := s.state()
			if err != nil {
				return
			}
			event = api.Event{Type: api.EventState, State: &state}
		}
		sending, cancel := context.WithTimeout(ctx, eventTimeout)
		err := wsjson.Write(sending, conn, event)
		cancel()
		if err != nil || event.Type == api.EventQuit {
			return
		}
		time.Sleep(eventSpacing)
	}
}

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
		if _, first, err := conn.Read(ctx); err != nil || len(first) == 0 || api.Channel(first[0]) != api.ChannelOpen || json.Unmarshal(first[1:], &open) != nil {
			fail(api.Errorf(api.CodeInvalid, "The first message must say what to run.").Then("Send JSON on channel %d.", api.ChannelOpen))
			return
		}
		process, err := start(request, open)
		if err != nil {
			fail(err)
			return
		}
		defer process.Close()
		go feed(ctx, conn, process)
		for {
			channel, payload, err := process.Receive()
			if err != nil {
				fail(err)
				return
			}
			if send(channel, payload) != nil || channel == api.ChannelExit {
				return
			}
		}
	})
}

// feed passes a client's messages to a process, and closes that when the client leaves.
func feed(ctx context.Context, conn *websocket.Conn, process *link.Process) {
	for {
		_, message, err := conn.Read(ctx)
		if err != nil {
			process.Close()
			return
		}
		if len(message) == 0 {
			continue
		}
		// While a process takes no input nothing is read here, so only a write shows that the client has left.
		stop := every(time.Second, func() {
			if conn.Write(ctx, websocket.MessageBinary, []byte{byte(api.ChannelStdout)}) != nil {
				process.Close()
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
