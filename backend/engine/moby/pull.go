package moby

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/docker/docker/api/types/image"
	"github.com/docker/docker/client"

	"paddock/backend/api"
	"paddock/backend/engine"
)

// Message is one line of an engine's report on a long task.
type Message struct {
	ID, Status, Stream, Error string
	ErrorDetail               struct{ Message string }
	ProgressDetail            struct{ Current, Total int64 }
}

// Follow reads a report to its end and closes it. The task's own failure arrives inside it, as text.
func Follow(messages io.ReadCloser, each func(Message)) (failure string, err error) {
	defer messages.Close()
	for decoder := json.NewDecoder(messages); ; {
		var message Message
		if err := decoder.Decode(&message); errors.Is(err, io.EOF) {
			return "", nil
		} else if err != nil {
			return "", err
		}
		if failure := cmp.Or(message.Error, message.ErrorDetail.Message); failure != "" {
			return failure, nil
		}
		each(message)
	}
}

// Pull downloads an image. Layers that are complete are kept when it fails.
func (a API) Pull(ctx context.Context, ref string, report func(engine.Progress)) error {
	messages, err := a.ImagePull(ctx, ref, image.PullOptions{})
	if err != nil {
		if ctx.Err() != nil || client.IsErrConnectionFailed(err) {
			return a.Explain(ctx, "download "+ref, err)
		}
		return a.pullFailure(ref, err.Error(), false)
	}
	begun := false
	failure, err := Follow(messages, func(message Message) {
		complete := slices.Contains([]string{"Download complete", "Pull complete", "Already exists"}, message.Status)
		if complete || message.Status == "Downloading" || message.Status == "Pulling fs layer" {
			begun = true
			report(engine.Progress{
				Layer: message.ID, Bytes: message.ProgressDetail.Current, Total: message.ProgressDetail.Total, Complete: complete,
			})
		}
	})
	switch {
	case err == nil && failure == "":
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil:
		return a.Stopped
	}
	return a.pullFailure(ref, failure, begun)
}

// pullFailure sorts a pull's error, which the engine gives as text alone.
func (a API) pullFailure(ref, text string, begun bool) error {
	says := func(phrases ...string) bool {
		for _, phrase := range phrases {
			if strings.Contains(strings.ToLower(text), phrase) {
				return true
			}
		}
		return false
	}
	cause := strings.TrimSpace(text[strings.LastIndex(text, ": ")+1:])
	switch {
	case says("no space left"):
		return api.Errorf(api.CodeUnavailable, "The disk filled up while %s was downloading.", ref).Then("Free some space, and try again.")
	case begun:
		return api.Errorf(api.CodeUnavailable, "The download of %s was cut off (%s).", ref, cause).Then("Check your connection, and try again.")
	case says("manifest unknown", "name unknown", "not found", "denied", "unauthorized", "short-name", "no basic auth"):
		return api.Errorf(api.CodeNoImage, "The image %s does not exist, or needs a login.", ref).
			Then("Check its name and tag, or fetch it yourself with `%s pull`.", a.program())
	case says("invalid reference", "must be lowercase"):
		return api.Errorf(api.CodeInvalid, "%q is not an image's name.", ref).Then("Write one like docker.io/library/node:24-trixie.")
	default:
		return api.Errorf(api.CodeNoRegistry, "No registry answers for %s (%s).", ref, cause).
			Then("Check your connection, or use an image from another source.")
	}
}
