package launch

import (
	"path/filepath"

	"paddock/backend/link"
)

// WriteMaskSources puts what masks are made of beside the guest.
func WriteMaskSources(bootDir string) error {
	if err := WriteFiles(bootDir, map[string]string{link.MaskFile: ""}); err != nil {
		return err
	}
	return WriteFiles(filepath.Join(bootDir, link.MaskFolder), nil)
}

// MounterImage is the empty image that mounters run in. The first one makes it.
func (l *Loader) MounterImage() string { return l.ImageRef("empty") }
