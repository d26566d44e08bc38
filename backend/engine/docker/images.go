package docker

import (
	"context"
	"errors"
	"io"
	"strings"

	"github.com/containerd/errdefs"
	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/image"

	"paddock/backend/engine"
	"paddock/backend/engine/moby"
	"paddock/backend/engine/recreate"
)

// bareID writes an image's id as Podman does.
func bareID(id string) string { return strings.TrimPrefix(id, "sha256:") }

// ImageID returns the image's id, or "" if it is missing.
func (e *Engine) ImageID(ctx context.Context, ref string) (string, error) {
	found, err := steps{e}.Image(ctx, ref)
	return found.ID, err
}

// Pull downloads an image.
func (e *Engine) Pull(ctx context.Context, ref string, report func(engine.Progress)) error {
	return e.api.Pull(ctx, ref, report)
}

// Load stores a saved image under ref.
func (e *Engine) Load(ctx context.Context, archive io.Reader, ref string) error {
	return e.api.Explain(ctx, "load the image file", e.load(ctx, archive, ref))
}

func (e *Engine) load(ctx context.Context, archive io.Reader, ref string) error {
	response, err := e.api.ImageLoad(ctx, io.NopCloser(archive))
	if err != nil {
		return err
	}
	var loaded string
	err = follow(response.Body, func(message moby.Message) {
		if words := strings.Fields(message.Stream); loaded == "" && strings.HasPrefix(message.Stream, "Loaded image") {
			loaded = words[len(words)-1]
		}
	})
	switch {
	case err != nil:
		return err
	case loaded == "":
		return errors.New("it holds no image")
	}
	return e.api.ImageTag(ctx, loaded, ref)
}

// Import stores a root file system under ref.
func (e *Engine) Import(ctx context.Context, rootfs io.Reader, ref string, labels map[string]string) error {
	return e.api.Explain(ctx, "import the image", e.importWith(ctx, rootfs, ref, changes("LABEL", labels)))
}

func (e *Engine) importWith(ctx context.Context, rootfs io.Reader, ref string, changes []string) error {
	source := image.ImportSource{Source: io.NopCloser(rootfs), SourceName: "-"}
	messages, err := e.api.ImageImport(ctx, source, ref, image.ImportOptions{Changes: changes})
	if err != nil {
		return err
	}
	return follow(messages, func(moby.Message) {})
}

var quoted = strings.NewReplacer(`\`, `\\`, `"`, `\"`, `$`, `\$`, "\n", " ")

// changes words values as the lines of a Dockerfile.
func changes(instruction string, values map[string]string) (lines []string) {
	for key, value := range values {
		lines = append(lines, instruction+` "`+quoted.Replace(key)+`"="`+quoted.Replace(value)+`"`)
	}
	return lines
}

func follow(messages io.ReadCloser, each func(moby.Message)) error {
	failure, err := moby.Follow(messages, each)
	if failure != "" {
		return errors.New(failure)
	}
	return err
}

// Commit stores a container's files under ref.
func (e *Engine) Commit(ctx context.Context, name, ref string) error {
	_, err := e.api.ContainerCommit(ctx, name, container.CommitOptions{Reference: ref})
	return e.api.Explain(ctx, "save the image", err)
}

// Snapshot stores a container's files under ref, for other containers to start from.
func (e *Engine) Snapshot(ctx context.Context, name, ref string, labels map[string]string) error {
	if err := recreate.CheckRoom(ctx, e, name); err != nil {
		return err
	}
	options := container.CommitOptions{Reference: ref, Changes: recreate.Disown(labels), Pause: e.facts.Load().hasCgroups()}
	_, err := e.api.ContainerCommit(ctx, name, options)
	return e.api.Explain(ctx, "save the image", err)
}

// RemoveImage deletes an image, or one name of it, and leaves its parents.
func (e *Engine) RemoveImage(ctx context.Context, ref string) error {
	if _, err := e.api.ImageRemove(ctx, ref, image.RemoveOptions{}); !errdefs.IsNotFound(err) {
		return e.api.Explain(ctx, "remove the image "+ref, err)
	}
	return nil
}
