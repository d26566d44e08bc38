package server

import (
	"bytes"
	"context"
	"io"

	"github.com/danielgtaylor/huma/v2"

	"paddock/backend/api"
	"paddock/backend/git/transfer"
	"paddock/backend/sandbox/history"
)

const (
	transfers = local + "/transfers/{name}"
	// A request may name every object of a large folder.
	maxTransferRequest = 96 << 20
)

// SentFolder is exported so that huma reads its fields.
type SentFolder struct {
	Name   string `path:"name" maxLength:"63"`
	Folder string `query:"folder" required:"true" maxLength:"4096" doc:"Its path on the device."`
	Sent   string `query:"sent" required:"true" maxLength:"64" doc:"The id that the device gave the copy."`
}

func (in SentFolder) named() history.Sent {
	return history.Sent{Sandbox: in.Name, Folder: in.Folder, ID: in.Sent}
}

type sentWith[T any] struct {
	SentFolder
	Body T
}

type objectUpload struct {
	SentFolder
	Purpose api.OfferPurpose `query:"purpose" required:"true" enum:"first,edits,base"`

	objects io.Reader
}

// Resolve takes the body as a stream.
func (in *objectUpload) Resolve(ctx huma.Context) []error {
	in.objects = ctx.BodyReader()
	return nil
}

// A device's service calls these on a server, for the folders that it sends there.
func (s *Server) routeTransfers() {
	register(s, operation("offerParcel", "POST "+transfers+"/offer", maxTransferRequest),
		func(ctx context.Context, in *sentWith[api.Parcel]) (api.Wanted, error) {
			return s.Features.Receiver.Offer(ctx, in.named(), in.Body)
		})
	perform(s, "putObjects", "PUT "+transfers+"/objects", func(_ context.Context, in *objectUpload) error {
		return s.Features.Receiver.Put(in.named(), in.Purpose, in.objects)
	})
	s.api.OpenAPI().Paths[transfers+"/objects"].Put.RequestBody = &huma.RequestBody{Required: true, Content: binaryContent()}
	handle(s, "surveyCopy", "GET "+transfers+"/survey", func(ctx context.Context, in *SentFolder) (api.Survey, error) {
		c, err := s.Features.Receiver.Copy(in.named())
		if err != nil {
			return api.Survey{}, err
		}
		return c.Survey(ctx)
	})
	answerBytes(s, operation("fetchObjects", "POST "+transfers+"/fetch", maxTransferRequest),
		func(ctx context.Context, in *sentWith[api.Wanted]) (func(huma.Context) error, error) {
			c, err := s.Features.Receiver.Copy(in.named())
			if err != nil {
				return nil, err
			}
			objects, err := c.Get(ctx, in.Body.Objects)
			return func(response huma.Context) error {
				_, err := io.Copy(response.BodyWriter(), objects)
				return err
			}, err
		})
	answerBytes(s, operation("runGit", "POST "+transfers+"/git", maxTransferRequest),
		func(ctx context.Context, in *sentWith[api.GitCall]) (func(huma.Context) error, error) {
			return func(response huma.Context) error {
				return transfer.Relay(response.BodyWriter(), func(output io.Writer) error {
					c, err := s.Features.Receiver.Copy(in.named())
					if err != nil {
						return err
					}
					use := func(run transfer.Run) error {
						program := "git"
						if in.Body.Shell {
							program = "sh"
						}
						return run(ctx, bytes.NewReader(in.Body.Input), output, append([]string{program}, in.Body.Args...)...)
					}
					if in.Body.Write && c.Alter != nil {
						return c.Alter(ctx, use)
					}
					return c.Inside(ctx, in.Body.Outside, use)
				})
			}, nil
		})
}
