// Package guest embeds the builds of paddock-guest that make puts beside this file.
package guest

import (
	"compress/gzip"
	"embed"
	"io/fs"

	"paddock/backend/api"
)

// The pattern also matches this file, so a fresh clone compiles.
//
//go:embed *guest*
var builds embed.FS

// Open returns the guest for a container's architecture, such as amd64.
func Open(arch string) (fs.File, error) {
	build, err := OpenPacked(arch)
	if err != nil {
		return nil, err
	}
	content, err := gzip.NewReader(build)
	return unzipped{build, content}, err
}

// OpenPacked returns it compressed with gzip.
func OpenPacked(arch string) (fs.File, error) {
	build, err := builds.Open("paddock-guest-" + arch + ".gz")
	if err != nil {
		return nil, api.Errorf(api.CodeUnavailable, "This build of Paddock carries no guest for %s.", arch).
			Then("Run `make build`, which builds one for amd64 and arm64.")
	}
	return build, nil
}

// The builds are compressed, since the pages that the service has read stay in its memory.
type unzipped struct {
	fs.File
	content *gzip.Reader
}

func (u unzipped) Read(buffer []byte) (int, error) { return u.content.Read(buffer) }
