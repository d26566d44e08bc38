package podman

import (
	"io"
	"slices"
	"strings"
)

const raceTries = 4

// races are Podman's words, since it has no codes for them, when one call has got in another's way and nothing was made.
var races = []string{
	// It reuses any layer with the same content, and takes no hold on it. So whoever removes that image meanwhile fails the call.
	"layer not known",
	// Rootless, it now and then finds no subordinate ids for an account that has them, while it serves several calls.
	"keep-id requires additional UIDs",
}

// despiteRaces stores an image or a container, and does so again if another call got in the way.
// The input may be nil. One that cannot be read a second time gets one try.
func despiteRaces(input io.Reader, store func(io.Reader) error) (err error) {
	again, canRepeat := input.(io.ReaderAt)
	if input != nil && !canRepeat {
		return store(input)
	}
	for range raceTries {
		// A reader of its own, as a request closes its body, and may read on after it has failed.
		if canRepeat {
			input = io.NewSectionReader(again, 0, 1<<63-1)
		}
		err = store(input)
		if err == nil || !slices.ContainsFunc(races, func(race string) bool { return strings.Contains(err.Error(), race) }) {
			break
		}
	}
	return err
}
