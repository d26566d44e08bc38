package podman

import (
	"io"
	"strings"
)

const storeTries = 4

// despiteRemovals stores an image, and does so again if another one's removal got in the way. Podman reuses any layer with the
// same content, such as an empty one, and takes no hold on it. Whoever removes that image meanwhile, in any process, fails the call.
//
// The input may be nil. One that cannot be read a second time gets one try.
func despiteRemovals(input io.Reader, store func(io.Reader) error) (err error) {
	again, canRepeat := input.(io.ReaderAt)
	if input != nil && !canRepeat {
		return store(input)
	}
	for range storeTries {
		// A reader of its own, as a request closes its body, and may read on after it has failed.
		if canRepeat {
			input = io.NewSectionReader(again, 0, 1<<63-1)
		}
		// Podman's answer has no code for it.
		if err = store(input); err == nil || !strings.Contains(err.Error(), "layer not known") {
			break
		}
	}
	return err
}
