//go:build unix

package bounded

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"syscall"
	"testing"
)

func TestReadAllTakesTheLimitAndNoMore(t *testing.T) {
	if content, err := ReadAll(strings.NewReader("1234"), 4); string(content) != "1234" || err != nil {
		t.Errorf("%q, %v", content, err)
	}
	if content, err := ReadAll(strings.NewReader("12345"), 4); content != nil || !errors.Is(err, ErrTooLarge) {
		t.Errorf("%q, %v", content, err)
	}
}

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

func TestWriterLeavesNoGapInWhatItPassesOn(t *testing.T) {
	var passed strings.Builder
	limited := Writer(&passed, 4, ErrTooLarge)
	for i, text := range []string{"12", "3", "45", "6"} {
		if _, err := io.WriteString(limited, text); errors.Is(err, ErrTooLarge) != (i >= 2) {
			t.Errorf("%s: %v", text, err)
		}
	}
	if passed.String() != "123" {
		t.Error(passed.String())
	}
}

func TestHeadAndTailKeepTheirEnds(t *testing.T) {
	var head Head
	var tail Tail
	for _, text := range []string{"first\n\xff ", strings.Repeat("x", 2*tailSize), "last"} {
		if _, err := fmt.Fprint(io.MultiWriter(&head, &tail), text); err != nil {
			t.Fatal(err)
		}
	}
	if head.String() != "first ? "+strings.Repeat("x", headSize-8) || tail.String() != strings.Repeat("x", tailSize-4)+"last" {
		t.Errorf("%q, %q", &head, &tail)
	}
}
