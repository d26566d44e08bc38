package server

import (
	"context"

	"github.com/danielgtaylor/huma/v2"

	"paddock/backend/sandbox"
)

type nameKey struct{}

// noteName puts the {name} of a route where on and do find it.
func noteName(ctx huma.Context, next func(huma.Context)) {
	next(huma.WithValue(ctx, nameKey{}, ctx.Param("name")))
}

// on makes a handler of one that works on a feature of the sandbox that the route names.
func on[F sandbox.Feature, In, Out any](s *Server, use func(context.Context, F, *In) (Out, error)) func(context.Context, *In) (Out, error) {
	return func(ctx context.Context, in *In) (out Out, err error) {
		name, _ := ctx.Value(nameKey{}).(string)
		feature, err := sandbox.Find[F](s.Sandboxes, name)
		if err != nil {
			return out, err
		}
		return use(ctx, feature, in)
	}
}

// do is on for a route that answers with no content.
func do[F sandbox.Feature, In any](s *Server, use func(context.Context, F, *In) error) func(context.Context, *In) error {
	handler := on(s, func(ctx context.Context, feature F, in *In) (any, error) { return nil, use(ctx, feature, in) })
	return func(ctx context.Context, in *In) error {
		_, err := handler(ctx, in)
		return err
	}
}
