package scenario

import (
	"archive/zip"
	"bytes"
	"context"
	"path/filepath"
	"strings"
	"testing"

	"paddock/backend/api"
)

func TestFilesAreCopiedInAndOut(t *testing.T) {
	p := on(t, "rootless")
	folder, specs, outside := p.folder("shop"), p.folder("specs"), p.folder("desk")
	p.inOwnShell(outside, `echo private > secret; mkdir -p 'My App/项目é' 'My App/none'; head -c 5000000 /dev/urandom > 'My App/项目é/a&b #1'
		: > 'My App/run'; chmod +x 'My App/run'`)
	name := p.create(folder, specs+":ro")
	files := func(args ...string) []string { return append([]string{"files", args[0], name}, args[1:]...) }

	contains(t, p.paddock(files("put", outside+"/My App", "~")...), "Copied 2 files", "/home/agent/My App")
	p.paddock(files("get", "~/My App", outside+"/back/")...)
	p.inOwnShell(outside, `diff -r 'My App' 'back/My App'; test -x 'back/My App/run'`)
	p.fails(1, files("get", "~/My App", outside+"/back"), "exists already", "--force")
	p.fails(1, files("put", outside+"/My App/项目é/a&b #1", specs), "read-only")
	p.fails(1, files("put", outside+"/nothing"), "cannot be used on this computer")
	contains(t, p.paddock(files("get", "/proc/self/status", "-")...), "Pid:")

	p.sh(name, "mkdir out; cd out; echo a > a; ln -s '"+outside+
		"/secret' link; ln -s / root; mkfifo pipe; git init -q; echo b > '..\\b'; echo kept > ../old; ln -s old ../alias")
	p.fails(1, files("get", "out/link", "-"), "does not exist in the sandbox")
	p.fails(1, files("get", "out/pipe", "-"), "is a pipe")
	p.fails(1, files("put", outside+"/secret", "alias"), "exists already")
	p.paddock(files("put", outside+"/secret", "alias", "--force")...)
	equal(t, "a link and its target", p.inOwnShell(folder, "cat alias old"), "private\nkept")
	equal(t, "the upload's owner", owner(t, filepath.Join(folder, "alias")), owner(t, folder))
	equal(t, "entries", len(data[[]api.FileEntry](p, files("ls", "out")...)), 6)
	equal(t, "skipped", len(data[struct{ Skipped []string }](p, files("get", "out", outside)...).Skipped), 5)
	equal(t, "copied", p.inOwnShell(outside, "ls -A out"), "a")

	var packed bytes.Buffer
	p.check(p.client().DownloadZip(context.Background(), name, "out", &packed))
	archive, err := zip.NewReader(bytes.NewReader(packed.Bytes()), int64(packed.Len()))
	p.check(err)
	if len(archive.File) != 1 || archive.File[0].Name != "a" {
		t.Errorf("the archive holds %+v", archive.File)
	}
	err = p.client().Upload(context.Background(), name, api.FileUpload{Path: "old", Size: 1 << 20, Replace: true}, strings.NewReader("short"))
	equal(t, "a short upload failed", err != nil, true)
	eventually(t, "its draft to go", func() bool { return p.inOwnShell(folder, "ls -A; cat old") == "alias\nold\nout\nkept" })
}
