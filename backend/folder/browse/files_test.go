//go:build unix

package browse

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"paddock/backend/api"
	"paddock/backend/guest/files"
	"paddock/backend/link"
)

// linked returns the computer's end of a link to that guest, and a channel that tells of each request it has served.
func linked(t *testing.T, guest func(*link.Stream, link.FileRequest) error) (Remote, chan struct{}) {
	near, far := net.Pipe()
	service, err := link.ServiceEnd(near)
	inner, innerErr := link.GuestEnd(far)
	if err := errors.Join(err, innerErr); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(service.Close)
	served := make(chan struct{}, 1000)
	go inner.Serve(func(stream *link.Stream, request link.Request) error {
		defer func() { served <- struct{}{} }()
		var args link.FileRequest
		if err := json.Unmarshal(request.Args, &args); err != nil {
			return err
		}
		return guest(stream, args)
	})
	return Remote{Session: service}, served
}

// confined shares shop and, read-only, shop/specs. The script runs in shop.
func confined(t *testing.T, script string) (remote Remote, served chan struct{}, sh func(string) string) {
	top, err := filepath.EvalSymlinks(t.TempDir())
	shop := filepath.Join(top, "shop")
	if err := errors.Join(err, os.MkdirAll(shop+"/specs", 0o755)); err != nil {
		t.Fatal(err)
	}
	sh = func(script string) string {
		cmd := exec.Command("sh", "-ec", script)
		cmd.Dir = shop
		output, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatal(script, err, string(output))
		}
		return strings.Join(strings.Fields(string(output)), " ")
	}
	sh(script)
	shares := []api.Folder{{Path: shop, Mode: api.Live}, {Path: shop + "/specs", Mode: api.ReadOnly}}
	view := files.View{Workdir: shop, Shares: shares, Confined: true, Hide: []string{".env", "keys/"}}
	remote, served = linked(t, view.Serve)
	return remote, served, sh
}

func write(t *testing.T, remote Remote, path, text string, replace bool) error {
	return remote.Write(t.Context(), api.FileUpload{Path: path, Size: int64(len(text)), Replace: replace}, strings.NewReader(text))
}

func TestNothingEscapesOrShowsWhatIsHidden(t *testing.T) {
	remote, _, sh := confined(t, `echo s > ../secret; mkdir ../shop2 keys; echo k > .env; echo k > keys/id; echo a > a
		ln -s ../secret out; ln -s .. up; ln -s .env alias; ln -s keys door; ln -s specs ro; ln -s a fine`)
	for _, path := range []string{"../secret", "out", "up/secret", "../shop2", "/", ".env", "alias", "keys/id", "door/id", "specs/../.env"} {
		_, _, readErr := remote.Read(t.Context(), path, 0)
		if _, listErr := remote.List(t.Context(), path); !api.HasCode(readErr, api.CodeForbidden) || !api.HasCode(listErr, api.CodeForbidden) {
			t.Errorf("%s: %v, %v", path, readErr, listErr)
		}
	}
	for _, path := range []string{"../new", "up/new", "../shop2/new", ".env", "keys/new", "door/new", "specs/new", "ro/new"} {
		if err, dirErr := write(t, remote, path, "x", true), remote.MakeFolder(t.Context(), path); !api.HasCode(err, api.CodeForbidden) ||
			!api.HasCode(dirErr, api.CodeForbidden) {
			t.Errorf("%s: %v, %v", path, err, dirErr)
		}
	}
	if err := write(t, remote, "out", "x", true); err != nil || sh("cat out ../secret .env") != "xs k" {
		t.Error("replacing a link:", err, sh("cat out ../secret .env"))
	}
	listing, err := remote.List(t.Context(), "")
	var got []string
	for _, entry := range listing.Entries {
		got = append(got, entry.Name+":"+string(entry.Kind))
	}
	if want := strings.Fields("ro:folder specs:folder a:file alias:other door:other fine:file out:file up:other"); err != nil ||
		!slices.Equal(got, want) || listing.Parent != "" {
		t.Error(got, listing.Parent, err)
	}
}

// racing runs a step before its first read.
type racing struct {
	io.Reader
	step func()
}

func (r *racing) Read(data []byte) (int, error) {
	r.step()
	r.step = func() {}
	return r.Reader.Read(data)
}

func TestAnUploadLosesNothing(t *testing.T) {
	remote, served, sh := confined(t, "echo old > run; chmod 750 run")
	broken := io.MultiReader(strings.NewReader("half"), iotest.ErrReader(io.ErrUnexpectedEOF))
	if err := remote.Write(t.Context(), api.FileUpload{Path: "run", Size: 8, Replace: true}, broken); err == nil {
		t.Error("half an upload went through")
	}
	<-served
	late := &racing{strings.NewReader("mine"), func() { sh("echo theirs > late") }}
	for _, err := range []error{
		write(t, remote, "run", "new", false), remote.Write(t.Context(), api.FileUpload{Path: "late", Size: 4}, late),
	} {
		if !api.HasCode(err, api.CodeConflict) {
			t.Error("a name that is taken:", err)
		}
	}
	if got := sh("ls -A; cat run late"); got != "late run specs old theirs" {
		t.Error(got)
	}
	if err := write(t, remote, "run", "new", true); err != nil || sh("cat run; ls -l run | cut -c1-10") != "new-rwxr-x---" {
		t.Error(err, sh("ls -l run"))
	}
	if err := remote.Write(t.Context(), api.FileUpload{Path: "huge", Size: api.MaxTransfer + 1}, nil); !api.HasCode(err, api.CodeTooLarge) {
		t.Error(err)
	}
}

func TestADownloadThatIsLeftEndsInTheGuest(t *testing.T) {
	remote, served, _ := confined(t, "truncate -s 1G big")
	content, size, err := remote.Read(t.Context(), "big", 0)
	if err != nil || size != 1<<30 {
		t.Fatal(size, err)
	}
	content.Close()
	<-served
}

func TestAGuestIsNotBelieved(t *testing.T) {
	for _, name := range []string{"..", "a/b", "", "/etc"} {
		remote, _ := linked(t, func(stream *link.Stream, _ link.FileRequest) error {
			return stream.Reply(api.FileListing{Entries: []api.FileEntry{{Name: name}}})
		})
		if _, err := remote.List(t.Context(), ""); err == nil {
			t.Errorf("it may list %q", name)
		}
	}
	for size, want := range map[int64]string{2: "ab", 9: "error"} {
		remote, _ := linked(t, func(stream *link.Stream, _ link.FileRequest) error {
			return errors.Join(stream.Reply(size), stream.Send(api.ChannelStdout, []byte("abcd")))
		})
		content, _, err := remote.Read(t.Context(), "a", 0)
		if err != nil {
			t.Fatal(err)
		}
		got, err := io.ReadAll(content)
		if err != nil {
			got = []byte("error")
		}
		if !bytes.Equal(got, []byte(want)) {
			t.Errorf("4 bytes announced as %d: %q", size, got)
		}
	}
	endless, _ := linked(t, func(stream *link.Stream, _ link.FileRequest) error {
		return stream.Reply(api.FileListing{Entries: []api.FileEntry{{Name: strings.Repeat("d", 200), Kind: api.FolderFile}}})
	})
	top, _ := endless.List(t.Context(), "")
	if _, err := Walk(t.Context(), endless.List, top); err == nil {
		t.Error("an endless tree has an end")
	}
}
