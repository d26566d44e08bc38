package podman

import (
	"archive/tar"
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"

	"github.com/containers/podman/v5/pkg/bindings"
	"github.com/containers/podman/v5/pkg/bindings/images"
	"github.com/containers/podman/v5/pkg/domain/entities/types"

	"paddock/backend/engine/recreate"
)

// steps are Podman's part in recreating a container.
type steps struct{ *Engine }

func (s steps) Image(ctx context.Context, ref string) (recreate.Image, error) {
	found, err := retryOnChange(func() (*types.ImageInspectReport, error) { return images.GetImage(s.with(ctx), ref, nil) })
	switch {
	case missing(err):
		return recreate.Image{}, nil
	case err != nil:
		return recreate.Image{}, s.explain(ctx, "look up the image "+ref, err)
	}
	image := recreate.Image{ID: found.ID, Labels: found.Labels}
	if found.RootFS != nil {
		for _, layer := range found.RootFS.Layers {
			image.Layers = append(image.Layers, layer.String())
		}
	}
	return image, nil
}

func (s steps) Discard(ctx context.Context, name string) error {
	return s.explain(ctx, "remove the old container", s.removeContainer(ctx, name))
}

// Detach replaces a saved image by one of the same files that Podman does not
// take for the child of any other. It keeps a parent while a child exists, and
// rootless each one holds a whole copy of its files, made for the user's ids.
func (s steps) Detach(ctx context.Context, ref string) error {
	// A child's history is one step longer than its parent's. This one's is two.
	recipe := "FROM " + ref + "\nWORKDIR /\nUSER 0:0\n"
	var archive bytes.Buffer
	files := tar.NewWriter(&archive)
	err := files.WriteHeader(&tar.Header{Name: "Dockerfile", Mode: 0o644, Size: int64(len(recipe))})
	_, writeErr := files.Write([]byte(recipe))
	connection, clientErr := bindings.GetClient(s.with(ctx))
	if err := errors.Join(err, writeErr, files.Close(), clientErr); err != nil {
		return err
	}
	query := url.Values{"t": {ref}, "layers": {"false"}, "forcerm": {"true"}, "pullpolicy": {"never"}}
	response, err := connection.DoRequest(ctx, &archive, http.MethodPost, "/build", query, http.Header{"Content-Type": {"application/x-tar"}})
	if err != nil {
		return err
	}
	defer response.Body.Close()
	_, err = io.Copy(io.Discard, response.Body)
	return err
}
