package server

import (
	"context"
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"paddock/backend/api"
)

type reply[T any] struct{ Body T }

type body[T any] struct{ Body T }

// named is the input of a route that concerns one sandbox.
type named struct {
	Name string `path:"name"`
}

func operation(id, route string, limit int64) huma.Operation {
	method, path, _ := strings.Cut(route, " ")
	// No read timeout: it would cancel a call that waits for an approval.
	return huma.Operation{OperationID: id, Method: method, Path: path, MaxBodyBytes: limit, BodyReadTimeout: -1}
}

// handle registers a route that answers with JSON, and takes up to 1 MB.
func handle[In, Out any](s *Server, id, route string, handler func(context.Context, *In) (Out, error)) {
	register(s, operation(id, route, api.MaxMessage), handler)
}

func register[In, Out any](s *Server, op huma.Operation, handler func(context.Context, *In) (Out, error)) {
	s.answers[op.Method+" "+op.Path] = reflect.TypeFor[Out]()
	huma.Register(s.api, op, func(ctx context.Context, in *In) (*reply[Out], error) {
		var out Out
		err := s.withRoom(op.OperationID, func() (err error) {
			out, err = handler(ctx, in)
			return err
		})
		if err != nil {
			return nil, worded(err)
		}
		return &reply[Out]{out}, nil
	})
}

// perform registers a route that answers with no content.
func perform[In any](s *Server, id, route string, handler func(context.Context, *In) error) {
	huma.Register(s.api, operation(id, route, api.MaxMessage), func(ctx context.Context, in *In) (*struct{}, error) {
		if err := s.withRoom(id, func() error { return handler(ctx, in) }); err != nil {
			return nil, worded(err)
		}
		return nil, nil
	})
}

type none struct{}

type byID struct {
	ID string `path:"id"`
}

type byIDWith[T any] struct {
	ID   string `path:"id"`
	Body T
}

type namedWith[T any] struct {
	Name   string `path:"name"`
	Client string `header:"X-Paddock-Client"`
	Body   T
}

func (in *namedWith[T]) requester() string {
	if clientKind(in.Client) == "mcp" {
		return "An MCP client"
	}
	return "A program"
}
