//go:build unix

package bounded

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
	"testing"
)

func TestReadFileReadsOnlySmallRegularFilesInTheRoot(t *testing.T) {
	t.Chdir(t.TempDir())
	err := errors.Join(os.MkdirAll("root/folder", 0o700), syscall.Mkfifo("root/pipe", 0o600),
		os.WriteFile("root/small", []byte("1234"), 0o600), os.WriteFile("root/large", []byte("12345"), 0o600),
		os.WriteFile("outside", []byte("1"), 0o600), os.Symlink("small", "root/in"), os.Symlink("../outside", "root/out"))
	if err != nil {
		t.Fatal(err)
	}
	root, err := os.OpenRoot("root")
	if err != nil {
		t.Fatal(err)
	}
	defer root.Close()
	for name, want := range map[string]error{
		"small": nil, "in": nil, "large": ErrTooLarge, "pipe": ErrNotRegular, "folder": ErrNotRegular, "missing": fs.ErrNotExist,
	} {
		if content, err := ReadFile(root, name, 4); !errors.Is(err, want) || (string(content) == "1234") != (want == nil) {
			t.Errorf("%s: %q, %v", name, content, err)
		}
	}
	if _, err := ReadFile(root, "out", 4); err == nil {
		t.Error("a link out of the root was followed")
	}
}
