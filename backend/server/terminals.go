package server

import (
	"context"
	"errors"
	"io"

	"github.com/danielgtaylor/huma/v2"

	"paddock/backend/api"
	"paddock/backend/internal/bounded"
	"paddock/backend/sandbox/commands"
)

type imageUpload struct {
	Name string `path:"name"`

	content io.Reader
}

// Resolve takes the body itself, so that one that is too large is refused in Paddock's words.
func (in *imageUpload) Resolve(ctx huma.Context) []error {
	in.content = ctx.BodyReader()
	return nil
}

func (s *Server) routeTerminals() {
	type terminal struct {
		Name string `path:"name"`
		ID   string `path:"id"`
	}
	handle(s, "listTerminals", "GET "+inSandbox+"/terminals",
		on(s, func(ctx context.Context, f *commands.Feature, _ *named) ([]api.Terminal, error) {
			return f.Terminals(ctx)
		}))
	perform(s, "closeTerminal", "DELETE "+inSandbox+"/terminals/{id}",
		do(s, func(ctx context.Context, f *commands.Feature, in *terminal) error {
			return f.CloseTerminal(ctx, in.ID)
		}))
	const pasted = inSandbox + "/pasted-images"
	handle(s, "pasteImage", "POST "+pasted,
		on(s, func(ctx context.Context, f *commands.Feature, in *imageUpload) (api.PastedImage, error) {
			image, err := bounded.ReadAll(in.content, api.MaxPastedImage)
			if errors.Is(err, bounded.ErrTooLarge) {
				return api.PastedImage{}, api.Errorf(api.CodeTooLarge, "A pasted image can hold %d MB at most.", api.MaxPastedImage>>20).
					Then("Add it in the Files tab.")
			} else if err != nil {
				return api.PastedImage{}, err
			}
			return f.PasteImage(ctx, image)
		}))
	s.api.OpenAPI().Paths[pasted].Post.RequestBody = &huma.RequestBody{Required: true, Content: binaryContent()}
}
