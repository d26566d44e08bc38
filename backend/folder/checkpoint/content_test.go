//go:build unix

package checkpoint

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"pgregory.net/rapid"

	"paddock/backend/api"
)

// nameInVersion1 is how the first release named content.
func nameInVersion1(content string) Hash {
	if len(content) <= pieceSize {
		return sha256.Sum256([]byte(content))
	}
	var list []byte
	for piece := range slices.Chunk([]byte(content), pieceSize) {
		hash := sha256.Sum256(piece)
		list = append(list, hash[:]...)
	}
	return sha256.Sum256(list)
}

func (s *subject) pruneAll() {
	s.t.Helper()
	for _, record := range s.Records()[:len(s.Records())-1] {
		must(s.t, s.Delete(record.ID))
	}
	must(s.t, s.Prune(func(Record) bool { return false }))
}

// send moves a tree to another store as a transfer does.
func (s *subject) send(tree Hash, to *subject) {
	s.t.Helper()
	var entries []Entry
	must(s.t, s.Walk(tree, func(_ string, entry Entry) { entries = append(entries, entry) }))
	for {
		lacks, err := to.Outline(tree)
		if err == nil && len(lacks.Missing) == 0 {
			lacks, err = to.Content(entries)
		}
		if must(s.t, err); len(lacks.Missing) == 0 {
			return
		}
		data, _, err := s.Export(nil, lacks.Missing, pieceSize)
		must(s.t, err)
		batch, err := ReadBatch(bytes.NewReader(data), MaxExchange)
		if !errors.Is(err, io.EOF) || len(batch.Hashes) == 0 {
			s.t.Fatalf("%d objects came: %v", len(batch.Hashes), err)
		}
		must(s.t, to.Import(batch))
	}
}

func TestContentKeepsItsNameAndComesBackHoweverItIsChunked(t *testing.T) {
	parent := t.TempDir()
	long := noise(pieceSize)
	stretches := []string{
		long, long[:minChunk], long[7:], noise(pieceSize / 3), "x", string(zeros[:]), string(zeros[9:]), strings.Repeat("ab", pieceSize/2),
	}
	s := subjectIn(t, parent)
	defer s.close()
	rapid.Check(t, func(t *rapid.T) {
		s.t = t
		content := strings.Join(rapid.SliceOfN(rapid.SampledFrom(stretches), 0, 4).Draw(t, "content"), "")
		s.disk.Write(t, "file", content)
		tree := s.record().Tree
		if rapid.Bool().Draw(t, "prune") {
			s.pruneAll()
			s.reopen()
		}
		if s.entry(tree, "file").Hash != nameInVersion1(content) || s.text(tree, "file") != content {
			t.Fatal("it has another name, or other content")
		}
	})
	s.t = t
}

func TestShiftedContentIsNotStoredAgain(t *testing.T) {
	s, other := newSubject(t), newSubject(t)
	content := noise(12 << 20)
	s.disk.Write(t, "pack", content)
	first, before := s.record(), s.Used()
	shifted := "new commits" + content[:5<<20] + "a new blob" + content[5<<20:]
	s.disk.Write(t, "pack", shifted)
	second := s.record()
	if grown := s.Used() - before; grown > 4*maxChunk {
		t.Errorf("it stored %d bytes more", grown)
	}
	s.send(second.Tree, other)
	s.goBack(first.Tree)
	if s.disk.Text("pack") != content || other.text(second.Tree, "pack") != shifted {
		t.Error("other content came back")
	}
}

func TestADamagedChunkIsStoredAnew(t *testing.T) {
	s := newSubject(t)
	content := noise(3 * pieceSize)
	s.disk.Write(t, "file", content)
	tree := s.scan()
	pack, err := os.OpenFile(s.packs.path(1), os.O_WRONLY, 0)
	must(t, err)
	_, err = pack.WriteAt([]byte("damage"), 9000)
	must(t, errors.Join(err, pack.Close()))
	if err := s.Read(s.entry(tree, "file"), io.Discard); !errors.Is(err, errDamaged) {
		t.Fatal(err)
	}
	s.scan()
	if s.reopen(); s.text(tree, "file") != content {
		t.Error("other content came back")
	}
}

func TestAHugeSparseFileCostsLittleAndStaysSparse(t *testing.T) {
	s, server := newSubject(t), newSubject(t)
	const size = 1<<40 + 5
	marks := map[int64]string{0: "start", 5<<30 - 2: "across two lists", 700<<30 + 12345: "far"}
	file, err := os.Create(s.disk.At("disk.img"))
	must(t, err)
	for offset, mark := range marks {
		_, err := file.WriteAt([]byte(mark), offset)
		must(t, err)
	}
	must(t, errors.Join(file.Truncate(size), file.Close()))
	tree := s.record().Tree
	if s.pruneAll(); s.Used() > 1<<20 {
		t.Errorf("it takes %d bytes", s.Used())
	}
	must(t, os.Truncate(s.disk.At("disk.img"), 30<<30))
	s.goBack(tree)
	s.send(tree, server)
	server.disk.Remove(t, ".")
	must(t, server.Plant(context.Background(), tree))

	for _, at := range []*subject{s, server} {
		file, err := os.Open(at.disk.At("disk.img"))
		must(t, err)
		info, err := file.Stat()
		must(t, err)
		if taken := info.Sys().(*syscall.Stat_t).Blocks * 512; info.Size() != size || taken > 1<<20 {
			t.Errorf("%d bytes take %d", info.Size(), taken)
		}
		for offset, mark := range marks {
			got := make([]byte, len(mark)+1)
			if _, err := file.ReadAt(got, offset); err != nil || string(got) != mark+"\x00" {
				t.Errorf("at %d: %q, %v", offset, got, err)
			}
		}
		file.Close()
	}
}

func TestListsThatStandForTooMuchAreRefused(t *testing.T) {
	s := newSubject(t)
	writer, b := &packer{packs: s.packs}, &buffers{}
	hash, err := writer.put(bytes.Repeat([]byte("a"), pieceSize), b)
	for range 2 {
		must(t, err)
		hash, err = writer.put(bytes.Repeat(hash[:], listLength), b)
	}
	must(t, writer.finish(err))
	if _, err := s.Content([]Entry{{Kind: File, Hash: hash, Size: pieceSize * listLength * listLength}}); !api.HasCode(err, api.CodeTooLarge) {
		t.Error(err)
	}
	if _, err := s.Content([]Entry{{Kind: File, Hash: hash, Size: 3 * pieceSize}}); !api.HasCode(err, api.CodeInvalid) {
		t.Error(err)
	}
}

// With TMPDIR on XFS or Btrfs, this and the others go through clones.
func TestALargeFileComesFromAnotherFolderAsItWasScanned(t *testing.T) {
	home, private := newSubject(t), newSubject(t)
	content := noise(2*pieceSize + 5)
	home.disk.Write(t, "same", content, "rewritten", content, "longer", content, "gone", content)
	want := home.disk.State(t)
	changes, err := home.Compare(Hash{}, home.scan())
	must(t, err)
	home.disk.Write(t, "rewritten", noise(len(content)), "longer", content+"more")
	home.disk.Remove(t, "gone")
	if kept, err := private.Restore(context.Background(), changes, home.Folder); err != nil || len(kept) > 0 {
		t.Fatal(kept, err)
	}
	private.disk.Expect(t, want)
}
