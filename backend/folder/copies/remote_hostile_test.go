//go:build unix

package copies

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
	"paddock/backend/git/transfer"
	"paddock/tests/foldertest"
)

// forgery writes by hand what no Scan would store.
type forgery struct{ objects []byte }

func (g *forgery) object(data []byte) checkpoint.Hash {
	g.objects = append(append(binary.BigEndian.AppendUint32(g.objects, uint32(len(data)+1)), 0), data...)
	return sha256.Sum256(data)
}

func row(name string, kind checkpoint.Kind, mode uint64, size int64, hash checkpoint.Hash) []byte {
	data := append(append(binary.AppendUvarint(nil, uint64(len(name))), name...), byte(kind))
	return append(binary.AppendUvarint(binary.AppendUvarint(data, mode), uint64(size)), hash[:]...)
}

func (g *forgery) file(name, content string) []byte {
	return row(name, checkpoint.File, 0o644, int64(len(content)), g.object([]byte(content)))
}

func (g *forgery) link(name, target string) []byte {
	return row(name, checkpoint.Link, 0, int64(len(target)), g.object([]byte(target)))
}

func (g *forgery) tree(rows ...[]byte) checkpoint.Hash { return g.object(slices.Concat(rows...)) }

func (g *forgery) dir(name string, rows ...[]byte) []byte {
	return row(name, checkpoint.Dir, 0o755, 0, g.tree(rows...))
}

// claim has the server say that its copy is that tree.
func (f *remoteBench) claim(g *forgery, tree checkpoint.Hash) {
	must(f.t, f.server.Arrived().Put(bytes.NewReader(g.objects)))
	f.survey = func(survey *api.Survey) { survey.Tree = tree.String() }
}

// malformed are trees that neither side takes from the other. Outside is a folder that they must not reach.
var malformed = map[string]func(g *forgery, outside string) checkpoint.Hash{
	"a parent":    func(g *forgery, _ string) checkpoint.Hash { return g.tree(g.dir("..", g.file("evil", "x"))) },
	"a slash":     func(g *forgery, _ string) checkpoint.Hash { return g.tree(g.file("../evil", "x")) },
	"a full path": func(g *forgery, outside string) checkpoint.Hash { return g.tree(g.file(outside+"/evil", "x")) },
	"no name":     func(g *forgery, _ string) checkpoint.Hash { return g.tree(g.dir("", g.file("evil", "x"))) },
	"a link and a folder of one name": func(g *forgery, outside string) checkpoint.Hash {
		return g.tree(g.link("door", outside), g.dir("door", g.file("evil", "x")))
	},
	"a link and a path through it": func(g *forgery, outside string) checkpoint.Hash {
		return g.tree(g.link("door", outside), g.file("door/evil", "x"))
	},
	"a device": func(g *forgery, _ string) checkpoint.Hash {
		return g.tree(row("evil", 'b', 0o666, 0, checkpoint.Hash{}))
	},
	"a negative size": func(g *forgery, _ string) checkpoint.Hash {
		return g.tree(row("evil", checkpoint.File, 0o644, -1, g.object([]byte("x"))))
	},
	"a billion files": func(g *forgery, _ string) checkpoint.Hash {
		tree := g.tree(g.file("evil", "x"))
		for range 30 {
			tree = g.tree(row("a", checkpoint.Dir, 0o755, 0, tree), row("b", checkpoint.Dir, 0o755, 0, tree))
		}
		return tree
	},
	"no bottom": func(g *forgery, _ string) checkpoint.Hash {
		tree := g.tree(g.file("evil", "x"))
		for range 201 {
			tree = g.tree(row("a", checkpoint.Dir, 0o755, 0, tree))
		}
		return tree
	},
	"no tree": func(g *forgery, _ string) checkpoint.Hash { return g.object([]byte("\xff garbage")) },
}

func TestNeitherSideTakesAMalformedTree(t *testing.T) {
	t.Parallel()
	f, outside := newRemoteBench(t), foldertest.New(t, t.TempDir())
	f.original.Write(t, "file", "mine")
	f.send()
	before := f.original.State(t)
	for name, forge := range malformed {
		g := &forgery{}
		tree := forge(g, string(outside))
		f.claim(g, tree)
		var pending api.Pending
		equal(t, name+" is refused by the device", api.HasCode(f.List(ctx, true, &pending), api.CodeInvalid) && len(pending.Changes) == 0, true)
		must(t, f.inbox().Put(bytes.NewReader(g.objects)))
		for _, purpose := range []api.OfferPurpose{api.OfferFirst, api.OfferEdits, api.OfferBase} {
			_, err := f.Offer(ctx, api.Parcel{Purpose: purpose, Tree: tree.String()})
			equal(t, fmt.Sprint(name, " is refused by the server as ", purpose), api.HasCode(err, api.CodeInvalid), true)
		}
	}
	f.original.Expect(t, before)
	f.agent.Expect(t, before)
	outside.Expect(t, foldertest.State{})
}

func TestAServerWritesNothingOutsideTheFolder(t *testing.T) {
	t.Parallel()
	f, outside := newRemoteBench(t, ".env", "keys"), foldertest.New(t, t.TempDir())
	outside.Write(t, "target", "untouched")
	before := outside.State(t)
	f.sh(f.original, "git init -q; mkdir lied; echo mine > lied/file; ln -s "+string(outside)+" mine")
	f.send()
	git := f.sh(f.original, "find .git -type f | sort | xargs cat | cksum")

	// It first gets a symlink applied, and then claims a folder in its place, and in that of the person's own symlink.
	g := &forgery{}
	keep := g.dir("lied", g.file("file", "mine\n"))
	f.claim(g, g.tree(g.link("door", string(outside)), g.link("file", outside.At("target")), keep, g.link("mine", string(outside))))
	f.applyAll()
	f.claim(g, g.tree(
		g.dir(".GIT", g.file("config", "evil")), g.file(".env", "evil"), g.dir(".git", g.dir("hooks", g.file("post-merge", "evil"))),
		g.dir("door", g.file("evil", "x"), g.file("target", "evil")), g.file("file", "evil"), g.dir("keys", g.file("id", "evil")),
		row("lied", checkpoint.File, 0o644, 3, g.object([]byte("more than it says"))), g.dir("mine", g.file("target", "evil")),
		row("root", checkpoint.File, 0o6755, 1, g.object([]byte("x"))),
	))
	// What lies in a folder, without the folder itself.
	inside := slices.DeleteFunc(f.pending().Changes, func(c api.PendingChange) bool { return !strings.HasSuffix(c.Path, "/target") })
	must(t, f.tryApply(inside))
	equal(t, "a file that is larger than it says is refused", api.HasCode(f.tryApply(f.pending().Changes), api.CodeInvalid), true)
	rest := slices.DeleteFunc(f.pending().Changes, func(c api.PendingChange) bool { return strings.HasPrefix(c.Path, "lied") })
	must(t, f.tryApply(rest))

	outside.Expect(t, before)
	equal(t, "in the original", f.sh(f.original, "ls -A; cat lied/file door/target; stat -c %a root"),
		".git\ndoor\nfile\nlied\nmine\nroot\nmine\nevil755")
	equal(t, "the .git", f.sh(f.original, "find .git -type f | sort | xargs cat | cksum"), git)
}

func TestAServerReadsNothingThatWasNotOffered(t *testing.T) {
	t.Parallel()
	f, outside := newRemoteBench(t, ".env"), foldertest.New(t, t.TempDir())
	secret := noise(300)
	outside.Write(t, "key", secret)
	f.original.Write(t, "file", "mine")
	f.original.Write(t, ".env", secret)
	f.original.Write(t, "node_modules/left", secret) // so the folder's checkpoints hold it
	hash := checkpoint.Hash(sha256.Sum256([]byte(secret)))
	f.wanted = func(wanted *api.Wanted) error {
		*wanted = api.Wanted{Objects: hash[:]}
		return nil
	}
	equal(t, "asking for it by its hash is refused", api.HasCode(f.Remote().Send(ctx), api.CodeForbidden), true)
	f.wanted = func(wanted *api.Wanted) error {
		*wanted = api.Wanted{All: true}
		return nil
	}
	contains(t, api.AsError(f.Remote().Send(ctx)).Message, "gets no further")
	f.wanted = nil
	f.send()

	// It plants symlinks and has them sent back, and names content that it does not have.
	g := &forgery{}
	stolen := row("stolen", checkpoint.File, 0o644, 300, hash)
	f.claim(g, g.tree(g.link("door", string(outside)), g.file("file", "mine"), g.link("key", outside.At("key")), stolen))
	contains(t, f.applyAll()["stolen"].Refusal, "did not send it")
	f.survey = nil
	f.sh(f.original, "mv door door2; mv key key2")
	f.sendEdits()
	equal(t, "the links went as links", f.sh(f.agent, "readlink key2"), outside.At("key"))
	equal(t, "the secret travelled", strings.Contains(f.carried.String(), secret), false)
}

func TestADeviceTakesOnlyTheObjectsThatItAskedFor(t *testing.T) {
	t.Parallel()
	f := newRemoteBench(t)
	f.original.Write(t, "file", "mine")
	f.send()
	f.agent.Write(t, "file", strings.Repeat("agent ", 100))
	listed, before := f.pending().Changes, f.original.State(t)
	g := &forgery{}
	g.object([]byte("extra"))
	for name, answer := range map[string]func([]byte) []byte{
		"another":     func([]byte) []byte { return g.objects },
		"altered":     func(honest []byte) []byte { return bytes.Replace(honest, []byte("agent"), []byte("evil!"), 1) },
		"4 GB":        func([]byte) []byte { return []byte{0xff, 0xff, 0xff, 0xff, 0} },
		"4 GB packed": func([]byte) []byte { return []byte{0, 0, 0, 7, 1, 0xff, 0xff, 0xff, 0xff, 0x0f, 0} },
	} {
		f.objects = answer
		equal(t, name+" is refused", api.HasCode(f.tryApply(listed), api.CodeInvalid), true)
		f.original.Expect(t, before)
	}
	f.objects = nil
	f.sh(f.agent, "git init -q; git commit -q --allow-empty -m one")
	f.Inside = func(_ context.Context, _ bool, use func(transfer.Run) error) error {
		return use(func(_ context.Context, _ io.Reader, output io.Writer, _ ...string) error {
			_, err := io.WriteString(output, "tag --output=file refs/tags/evil\n")
			return err
		})
	}
	equal(t, "tips that are no ids", len(f.pending().Commits), 0)
}

func TestAServerPlantsNoSetUserIDAndNoLie(t *testing.T) {
	t.Parallel()
	f := newRemoteBench(t)
	g := &forgery{}
	must(t, f.inbox().open())
	for _, bad := range [][]byte{
		row("root", checkpoint.File, 0o4755, 1, g.object([]byte("x"))), row("lie", checkpoint.File, 0o644, 1, g.object([]byte("more"))),
		row("pipe", checkpoint.Special, 0, 0, checkpoint.Hash{}),
	} {
		tree := g.tree(bad)
		must(t, f.inbox().Put(bytes.NewReader(g.objects)))
		_, err := f.Offer(ctx, api.Parcel{Purpose: api.OfferFirst, Tree: tree.String()})
		must(t, err)
		equal(t, "it is refused", api.HasCode(f.server.Ensure(ctx), api.CodeInvalid), true)
		equal(t, "a part of the copy is left", f.server.exists(), false)
	}
}

// FuzzObjects gives a store any bytes, and takes the last object among them for a tree.
func FuzzObjects(f *testing.F) {
	for _, forge := range malformed {
		g := &forgery{}
		if forge(g, "/outside"); len(g.objects) < 1000 {
			f.Add(g.objects)
		}
	}
	g := &forgery{}
	g.tree(g.dir("a", g.file("b", "content"), g.link("c", "../..")), g.file("d", ""))
	f.Add(g.objects)
	f.Fuzz(func(t *testing.T, objects []byte) {
		batch, _ := checkpoint.ReadBatch(bytes.NewReader(objects), 1<<20)
		if len(batch.Hashes) == 0 {
			return
		}
		data, tree := foldertest.New(t, t.TempDir()), batch.Hashes[len(batch.Hashes)-1]
		defer data.Remove(t, ".")
		must(t, with(checkpoint.Open(data.At("store")), data.At("planted"), func(work *checkpoint.Folder) error {
			must(t, work.Import(batch))
			if outline, err := work.Outline(tree); err != nil || len(outline.Missing) > 0 {
				return nil //nolint:nilerr // refusing is right
			}
			must(t, work.Walk(tree, func(at string, _ checkpoint.Entry) {
				equal(t, "the path "+at+" is local and clean", filepath.IsLocal(at) && path.Clean(at) == at, true)
			}))
			_ = work.Plant(ctx, tree) // it may refuse too
			beside, err := os.ReadDir(string(data))
			equal(t, "something was written beside the folder", len(beside) > 2, false)
			return err
		}))
	})
}
