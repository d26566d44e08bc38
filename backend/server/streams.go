package server

import (
	"net/http"
	"reflect"
	"strings"

	"github.com/coder/websocket"
	"github.com/danielgtaylor/huma/v2"

	"paddock/backend/api"
	"paddock/backend/link"
	"paddock/backend/sandbox"
	"paddock/backend/sandbox/commands"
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
	s.stream(sandboxes+"/{name}/login", []any{api.Login{}, api.Exit{}},
		processSocket(func(request *http.Request, login api.Login) (*link.Process, error) {
			f, err := sandbox.Find[*commands.Feature](s.Sandboxes, request.PathValue("name"))
			if err != nil {
				return nil, err
			}
			return f.Login(request.Context(), login)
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
		// The web listener has checked the origin already.
		conn, err := websocket.Accept(w, request, &websocket.AcceptOptions{Subprotocols: []string{"paddock"}, InsecureSkipVerify: true})
		if err != nil {
			return
		}
		conn.SetReadLimit(api.MaxMessage)
		serve(request, conn)
		_ = conn.Close(websocket.StatusNormalClosure, "") // the client may be gone
	}
}
