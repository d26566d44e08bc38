//go:build unix

package sftp

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/pkg/sftp"
)

func TestAnotherClientUsesEveryRequest(t *testing.T) {
	folder, _ := filepath.EvalSymlinks(t.TempDir())
	t.Chdir(folder)
	ours, theirs := net.Pipe()
	go func() {
		defer theirs.Close()
		_ = Serve(theirs, theirs)
	}()
	check := func(errs ...error) {
		t.Helper()
		if err := errors.Join(errs...); err != nil {
			t.Fatal(err)
		}
	}
	expect := func(what string, got, want any) {
		t.Helper()
		if got != want {
			t.Errorf("%s: %v, want %v", what, got, want)
		}
	}
	c, err := sftp.NewClientPipe(ours, ours)
	check(err)
	defer c.Close()
	write := func(path string, flags int, content string) error {
		file, err := c.OpenFile(path, os.O_WRONLY|flags)
		if err != nil {
			return err
		}
		_, err = file.Write([]byte(content))
		return errors.Join(err, file.Sync(), file.Close())
	}
	read := func(path string) string {
		file, err := c.Open(path)
		check(err)
		content, err := io.ReadAll(file)
		check(err, file.Close())
		return string(content)
	}

	long, then := strings.Repeat("0123456789", 20_000), time.Unix(1_700_000_000, 0)
	check(c.MkdirAll("a/b"), write("a/é f", os.O_CREATE, long), write("a/é f", os.O_APPEND, "end"))
	expect("what was appended to", read("a/é f") == long+"end", true)
	expect("a second exclusive create fails", write("a/é f", os.O_CREATE|os.O_EXCL, "") != nil, true)
	check(c.Rename("a/é f", "f"), c.Truncate("f", 4), c.Chmod("f", 0o751), c.Chtimes("f", then, then), c.Chown("f", os.Getuid(), os.Getgid()),
		c.Symlink("../f", "a/soft"), c.Link("f", "hard"), c.Symlink("a/b", "deep"))
	info, err := c.Stat("a/soft")
	check(err)
	expect("mode", info.Mode(), fs.FileMode(0o751))
	expect("time", info.ModTime().Equal(then), true)
	expect("through a hard link", read("hard"), "0123")
	info, err = c.Lstat("a/soft")
	target, _ := c.ReadLink("a/soft")
	check(err)
	expect("a symlink", info.Mode().Type().String()[:1]+target, "L../f")
	for path, want := range map[string]string{".": "", "": "", "deep/..": "/a", "deep/new": "/a/b/new"} {
		got, _ := c.RealPath(path)
		expect("the real path of "+path, got, folder+want)
	}

	check(write("other", os.O_CREATE, "a longer one"), write("other", os.O_TRUNC, "new"))
	expect("a plain rename replaces nothing", c.Rename("other", "f") != nil && read("f") == "0123", true)
	check(c.PosixRename("other", "f"))
	expect("after a POSIX rename", read("f"), "new")
	file, err := c.OpenFile("f", os.O_RDWR)
	check(err)
	check(file.Chmod(0o400), file.Truncate(1))
	info, err = file.Stat()
	check(err, file.Close())
	expect("changed while open", info.Mode() == 0o400 && info.Size() == 1, true)

	for i := range 2*namesAtOnce + 1 {
		check(os.WriteFile("a/b/"+strconv.Itoa(i), nil, 0o600))
	}
	entries, err := c.ReadDir("a/b")
	check(err)
	expect("entries", len(entries), 2*namesAtOnce+1)
	expect("a full folder stays", c.RemoveDirectory("a/b") != nil, true)
	check(c.RemoveAll("a"))
	_, err = c.Stat("a")
	expect("what is gone", errors.Is(err, fs.ErrNotExist), true)
	_, err = c.StatVFS(".")
	expect("an unknown extension is refused", err != nil && read("f") == "n", true)
}

func TestABrokenRequestChangesNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "kept")
	if err := os.WriteFile(path, []byte("work"), 0o600); err != nil {
		t.Fatal(err)
	}
	noSize := reply{body: []byte{fxpSetstat}}.uint32(7).text(path).uint32(hasSize)
	packets := reply{}.text(string(noSize.body)).uint32(maxPacket + 1)
	var out bytes.Buffer
	err := Serve(bytes.NewReader(packets.body), &out)
	if content, _ := os.ReadFile(path); string(content) != "work" || !strings.Contains(out.String(), "cut short") || err == nil {
		t.Errorf("the file holds %q after %q, %v", content, out.String(), err)
	}
}
