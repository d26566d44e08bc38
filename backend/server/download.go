package server

import (
	"context"
	"log/slog"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"paddock/backend/api"
)

func binaryContent() map[string]*huma.MediaType {
	return map[string]*huma.MediaType{octetStream: {Schema: &huma.Schema{Type: huma.TypeString, Format: "binary"}}}
}

// download registers a route that answers with bytes that an agent may have written. No browser takes them for a page.
func download[In any](s *Server, id, route string, prepare func(context.Context, *In) (send func(huma.Context) error, err error)) {
	answerBytes(s, operation(id, route, api.MaxMessage), prepare)
}

func answerBytes[In any](s *Server, op huma.Operation, prepare func(context.Context, *In) (send func(huma.Context) error, err error)) {
	op.Responses = map[string]*huma.Response{"200": {Description: "OK", Content: binaryContent()}}
	huma.Register(s.api, op, func(ctx context.Context, in *In) (*huma.StreamResponse, error) {
		send, err := prepare(ctx, in)
		if err != nil {
			return nil, worded(err)
		}
		return &huma.StreamResponse{Body: func(response huma.Context) {
			response.SetHeader("Content-Type", octetStream)
			response.SetHeader("Content-Disposition", "attachment")
			response.SetHeader("Content-Security-Policy", "sandbox; default-src 'none'")
			if err := send(response); err != nil {
				slog.Warn("a download broke off", "error", err)
				panic(http.ErrAbortHandler) // or half of it would look whole
			}
		}}, nil
	})
}
