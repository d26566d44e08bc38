package foldertest

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"pgregory.net/rapid"
)

// Few names, so that changes meet; and awkward ones.
func names() []string {
	all := []string{"a", "b", "a.b", "a b", ".dot", "项目é", "new\nline", `back\x41`, "-rf"}
	if runtime.GOOS == "linux" {
		all = append(all, "latin\xe9", "A", strings.Repeat("n", 255))
	}
	return all
}

// Scramble makes random changes below a folder's path: files, folders and links come, go,
// move, swap types and change modes. Some links point to outside.
func (f Folder) Scramble(t *rapid.T, below string, outside Folder) {
	for range rapid.IntRange(1, 14).Draw(t, "changes") {
		state := Folder(f.At(below)).State(t)
		folders := []string{"."}
		paths := slices.Sorted(maps.Keys(state))
		for _, path := range paths {
			if state[path][0] == 'd' && strings.Count(path, "/") < 2 {
				folders = append(folders, path)
			}
		}
		path := filepath.Join(rapid.SampledFrom(folders).Draw(t, "folder"), rapid.SampledFrom(names()).Draw(t, "name"))
		if len(paths) > 0 && rapid.Bool().Draw(t, "existing") {
			path = rapid.SampledFrom(paths).Draw(t, "path")
		}
		Folder(f.At(below)).alter(t, path, state[path], outside)
	}
}

func (f Folder) alter(t *rapid.T, path, was string, outside Folder) {
	parent := filepath.Dir(f.At(path))
	info, err := os.Stat(parent)
	Must(t, err)
	Must(t, os.Chmod(parent, 0o700))
	defer os.Chmod(parent, info.Mode()) //nolint:errcheck // it has just worked

	action := rapid.SampledFrom([]string{"file", "file", "edit", "folder", "folder", "link", "remove", "mode", "move"}).Draw(t, "action")
	switch {
	case action == "mode" && strings.HasPrefix(was, "d"):
		Must(t, os.Chmod(f.At(path), rapid.SampledFrom([]fs.FileMode{0o755, 0o700, 0o555, 0o500, 0o777 | fs.ModeSticky}).Draw(t, "mode")))
	case action == "mode" && strings.HasPrefix(was, "-"):
		Must(t, os.Chmod(f.At(path), rapid.SampledFrom([]fs.FileMode{0o644, 0o755, 0o600, 0o444, 0o666}).Draw(t, "mode")))
	case action == "edit" && strings.HasPrefix(was, "-rw"):
		// In place and of the same size, which only a time stamp gives away.
		Must(t, os.WriteFile(f.At(path), []byte(strings.Repeat(rapid.StringMatching("[a-z]").Draw(t, "letter"), len(f.Text(path)))), 0))
	case action == "move" && was != "":
		_ = os.Rename(f.At(path), filepath.Join(parent, rapid.SampledFrom(names()).Draw(t, "to"))) // not onto everything
	case action == "folder" && strings.HasPrefix(was, "d"):
	default:
		f.Remove(t, path)
		switch action {
		case "folder":
			Must(t, os.Mkdir(f.At(path), 0o755))
		case "link":
			target := rapid.SampledFrom([]string{"a", ".", "..", "nowhere", string(outside), outside.At("a")}).Draw(t, "target")
			Must(t, os.Symlink(target, f.At(path)))
		case "remove":
		default:
			f.Write(t, path, rapid.SampledFrom([]string{"", "one\n", "two\r\n", "\x00\x01", strings.Repeat("text ", 500)}).Draw(t, "content"))
		}
	}
}
