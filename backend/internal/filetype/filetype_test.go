package filetype

import (
	"io/fs"
	"testing"
)

// reparsePoint is what Go knows of one on Windows.
type reparsePoint struct {
	fs.FileInfo
	mode       fs.FileMode
	ReparseTag uint32
}

func (r *reparsePoint) Mode() fs.FileMode { return r.mode }

func TestWhatOneDriveKeepsIsOrdinary(t *testing.T) {
	const file, folder = fs.ModeIrregular | 0o666, fs.ModeIrregular | fs.ModeDir | 0o777
	for name, c := range map[string]struct {
		goos       string
		mode, want fs.FileMode
		tag        uint32
	}{
		"a file in OneDrive":   {"windows", file, 0o666, 0x9000601A},
		"a folder in OneDrive": {"windows", folder, fs.ModeDir | 0o777, 0x9000E01A},
		"a compressed file":    {"windows", file, 0o666, 0x80000017},
		"a junction":           {"windows", file, file, 0xA0000003},
		"a symlink of WSL's":   {"windows", file, file, 0xA000001D},
		"a pipe of WSL's":      {"windows", file, file, 0x80000024},
		"an app's alias":       {"windows", file, file, 0x8000001B},
		"a symlink":            {"windows", fs.ModeSymlink, fs.ModeSymlink, 0xA000000C},
		"another system":       {"linux", file, file, 0x9000601A},
	} {
		if got := mode(c.goos, &reparsePoint{mode: c.mode, ReparseTag: c.tag}); got != c.want {
			t.Errorf("%s is %v, not %v", name, got, c.want)
		}
	}
}
