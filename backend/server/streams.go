package server

import (
	"context"
	"encoding/json"
	"net/http"
	"reflect"
	"strings"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/danielgtaylor/huma/v2"

	"paddock/backend/api"
	"paddock/backend/link"
	"paddock/backend/remote/resumable"
	"paddock/backend/sandbox"
	"paddock/backend/sandbox/commands"
)

const (
	// A watcher gets at most one state in this time.
	eventSpacing = 40 * time.Millisecond
	// A watcher that takes no event for this long is dropped.
	eventTimeout = 30 * time.Second
)

func (s *Server) routeStreams() {
	s.stream("/v1/events", []any{api.Event{}}, socket(s.streamEvents))
	s.stream(sandboxes+"/{name}/exec", []any{api.Command{}, api.Exit{}},
		processSocket(func(request *http.Request, command api.Command) (*link.Process, error) {
			f, err := sandbox.Find[*commands.Feature](s.Sandboxes, request.PathValue("name"))
			if err != nil {
				return nil, err
			}
			return f.Exec(request.Context(), command)
		}))
	s.stream(sandboxes+"/{name}/terminals/{id}", []any{api.Attach{}, api.Exit{}},
		processSocket(func(request *http.Request, attach api.Attach) (*link.Process, error) {
			f, err := sandbox.Find[*commands.Feature](s.Sandboxes, request.PathValue("name"))
			if err != nil {
				return nil, err
			}
			return f.Attach(request.Context(), request.PathValue("id"), attach)
		}))
}

// stream registers a WebSocket route, and describes its JSON messages so that clients can generate their types.
func (s *Server) stream(path string, messages []any, handler http.HandlerFunc) {
	s.mux.HandleFunc("GET "+path, handler)
	document, schema := s.api.OpenAPI(), &huma.Schema{}
	for _, message := range messages {
		schema.OneOf = append(schema.OneOf, document.Components.Schemas.Schema(reflect.TypeOf(message), true, ""))
	}
	op := &huma.Operation{Method: http.MethodGet, Path: path, Responses: map[string]*huma.Response{
		"101": {Description: "A WebSocket", Content: map[string]*huma.MediaType{"application/json": {Schema: schema}}},
	}}
	for step := range strings.SplitSeq(path, "/") {
		if name := strings.Trim(step, "{}"); name != step {
			op.Parameters = append(op.Parameters, &huma.Param{Name: name, In: "path", Required: true, Schema: &huma.Schema{Type: huma.TypeString}})
		}
	}
	document.AddOperation(op)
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
	location := request.URL.Query().Get("location")
	_ = s.catchUp(ctx, location) // the state says if it is down
	wake, leave := s.News.watch(clientKind(request.URL.Query().Get("client")))
	defer leave()
	if request.URL.Query().Get("usage") == "true" {
		defer s.Features.Usage.Watch()()
		defer s.Remotes.WatchUsage()()
	}
	for {
		select {
		case <-wake:
		case <-ctx.Done():
			return
		}
		event := api.Event{Type: api.EventQuit}
		if !s.News.quitting() {
			state, err := s.stateAt(location)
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
		if first, err := firstMessage(request, conn); err != nil || len(first) == 0 || api.Channel(first[0]) != api.ChannelOpen || json.Unmarshal(first[1:], &open) != nil {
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
