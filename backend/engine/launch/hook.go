package launch

import (
	"os"
	"path"
	"path/filepath"

	"paddock/backend/link"
)

// PlaceHook puts this service's link.HookPath into a boot folder, also that of a running guest. It may be repeated.
func (l *Loader) PlaceHook(dir, arch string) error {
	guest, err := l.unpack(arch)
	if err != nil {
		return err
	}
	placed := filepath.Join(dir, path.Base(link.HookPath))
	current, _ := os.Stat(guest) // without one they differ
	if old, err := os.Stat(placed); err == nil && os.SameFile(old, current) {
		return nil
	}
	draft := placed + ".new"
	_ = os.Remove(draft) // left by a service that was killed
	if err := os.Link(guest, draft); err != nil {
		return err
	}
	return os.Rename(draft, placed) // an agent may be starting it just now
}
