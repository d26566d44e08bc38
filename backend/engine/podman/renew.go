package podman

import (
	"archive/tar"
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"slices"

	"github.com/containers/podman/v5/pkg/bindings"
	"github.com/containers/podman/v5/pkg/bindings/containers"
	"github.com/containers/podman/v5/pkg/bindings/images"
	"github.com/containers/podman/v5/pkg/domain/entities/types"

	"paddock/backend/engine"
)

const (
	// labelMounts holds the fingerprint of the mounts that a container was made with.
	labelMounts = "paddock.mounts"
	// labelContainer holds a container's name, and passes to the images that are saved of it.
	labelContainer = "paddock.container"
)

func fingerprint(mounts []engine.Mount) string {
	var lines []string
	for _, mount := range mounts {
		lines = append(lines, fmt.Sprintf("%q %q %t", mount.Source, mount.Target, mount.ReadOnly))
	}
	slices.Sort(lines)
	return fmt.Sprintf("%.12x", sha256.Sum256(fmt.Append(nil, lines)))
}

// savedRef names the image that carries a container's files over to its successor.
func savedRef(name string) string { return "localhost/paddock-saved:" + name }

// retire saves and removes a container whose mounts are not the spec's. The
// engine alone knows how far this got, so it can be cut off anywhere and repeated.
func (e *Engine) retire(ctx context.Context, spec engine.Spec) error {
	found, err := containers.Inspect(e.with(ctx), spec.Name, nil)
	switch {
	case missing(err):
		return nil
	case err != nil:
		return e.explain(ctx, "look the container up", err)
	case found.Config.Labels[labelMounts] == fingerprint(spec.Mounts):
		return nil
	}
	if err := e.Stop(ctx, spec.Name); err != nil {
		return err
	}
	if err := e.Commit(ctx, spec.Name, savedRef(spec.Name)); err != nil {
		return err
	}
	if err := e.removeContainer(ctx, spec.Name); err != nil {
		return e.explain(ctx, "remove the old container", err)
	}
	if err := cmp.Or(e.detach(ctx, savedRef(spec.Name)), e.removeSaved(ctx, spec.Name, false)); err != nil {
		slog.Warn("a sandbox's earlier images take space until it is removed", "container", spec.Name, "error", err)
	}
	return nil
}

// imageFor is what an earlier container of that name left, or else the spec's image.
func (e *Engine) imageFor(ctx context.Context, spec engine.Spec) (string, error) {
	if !spec.Keep {
		return spec.Image, nil
	}
	saved, err := e.ImageID(ctx, savedRef(spec.Name))
	return cmp.Or(saved, spec.Image), err
}

// detach replaces a saved image by one of the same files that Podman does not
// take for the child of any other. It keeps a parent while a child exists, and
// rootless each one holds a whole copy of its files, made for the user's ids.
func (e *Engine) detach(ctx context.Context, ref string) error {
	// A child's history is one step longer than its parent's. This one's is two.
	recipe := "FROM " + ref + "\nWORKDIR /\nUSER 0:0\n"
	var archive bytes.Buffer
	files := tar.NewWriter(&archive)
	err := files.WriteHeader(&tar.Header{Name: "Dockerfile", Mode: 0o644, Size: int64(len(recipe))})
	_, writeErr := files.Write([]byte(recipe))
	connection, clientErr := bindings.GetClient(e.with(ctx))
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

// removeSaved deletes the images that a container's predecessors have left. With all, the newest goes too.
func (e *Engine) removeSaved(ctx context.Context, name string, all bool) error {
	if newest, err := e.ImageID(ctx, savedRef(name)); newest == "" {
		return err
	}
	filters := map[string][]string{"label": {labelContainer + "=" + name}}
	saved, err := images.List(e.with(ctx), new(images.ListOptions).WithAll(true).WithFilters(filters))
	// Children before their parents.
	slices.SortFunc(saved, func(a, b *types.ImageSummary) int { return cmp.Compare(b.Created, a.Created) })
	for _, image := range saved {
		// One with another name is the person's own commit.
		if len(image.Names) == 0 || all && slices.Equal(image.Names, []string{savedRef(name)}) {
			_, errs := images.Remove(e.with(ctx), []string{image.ID}, new(images.RemoveOptions).WithNoPrune(true))
			err = cmp.Or(err, errors.Join(errs...))
		}
	}
	return e.explain(ctx, "remove the sandbox's saved images", err)
}
