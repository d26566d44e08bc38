//go:build unix

package checkpoint

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"log/slog"
	"os"
	"runtime/metrics"
	"slices"
	"testing"

	"github.com/klauspost/compress/snappy"
)

// frugally fails if do allocates far more than a small input can account for.
func frugally(t *testing.T, do func()) {
	allocated := func() uint64 {
		sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
		metrics.Read(sample)
		return sample[0].Value.Uint64()
	}
	before := allocated()
	if do(); allocated()-before > 2*maxObject {
		t.Errorf("it took %d MB", (allocated()-before)>>20)
	}
}

// Whatever a pack holds, each object in it reads as what its hash names or as damaged, which the next scan repairs.
func FuzzPack(f *testing.F) {
	content := bytes.Repeat([]byte("content "), 9)
	hash, stored := sha256.Sum256(content), append([]byte{compressed}, snappy.Encode(nil, content)...)
	record := func(offset int64, length int) []byte {
		return binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint64(hash[:], uint64(offset)), uint32(length))
	}
	start := int64(len(packMagic))
	f.Add(stored, record(start, len(stored)))
	f.Add(stored, record(start, 0))
	f.Add(stored, record(-1, 1))
	f.Add(stored, record(start, 1<<30))
	f.Add([]byte{compressed, 0xff, 0xff, 0xff, 0xff, 0x03}, record(start, 6))
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.DiscardHandler))
	sample := &packs{dir: f.TempDir()}
	f.Fuzz(func(t *testing.T, objects, index []byte) {
		// With a checksum that fits, or the fuzzer would never get past it.
		footer := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(len(index)/indexRecord)), crc32.ChecksumIEEE(index))
		must(t, os.WriteFile(sample.path(1), slices.Concat([]byte("paddock pack 1\n"), objects, index, footer), 0o600))
		opened, err := openPacks(sample.dir)
		must(t, err)
		defer opened.closeFiles()
		folder := &Folder{packs: opened}
		for hash := range opened.index {
			frugally(t, func() {
				data, err := folder.object(hash)
				if err == nil && sha256.Sum256(data) != hash || err != nil && (!errors.Is(err, errDamaged) || !opened.damaged) {
					t.Errorf("got %q, %v", data, err)
				}
			})
		}
	})
}

// Whatever a log holds, it opens, and a checkpoint that is added is there after a restart, behind those that were read.
func FuzzLog(f *testing.F) {
	line := encodeLog(Record{ID: "one", Label: "é\n", Tree: Hash{1}, Worked: true})
	f.Add(line)
	f.Add(slices.Concat(line, []byte("null\n\x00\x00\n"), line[:40]))
	f.Add([]byte(`{"time":"2020-01-01T00:00:00+24:00"}` + "\n"))
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, log []byte) {
		folder := &Folder{dir: dir}
		reread := func() (ids []string) {
			must(t, folder.readLog())
			for _, record := range folder.records {
				ids = append(ids, record.ID)
			}
			return ids
		}
		must(t, os.WriteFile(folder.file("log"), log, 0o600))
		want := append(reread(), "added")
		must(t, folder.appendLog(encodeLog(Record{ID: "added"}), false))
		if got := reread(); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
		must(t, os.WriteFile(folder.file("log"), encodeLog(folder.records...), 0o600))
		if got := reread(); !slices.Equal(got, want) {
			t.Errorf("written anew: got %q, want %q", got, want)
		}
	})
}

// A tree's entries read back from how they are written, and no part of one reads as whole.
func FuzzTree(f *testing.F) {
	f.Add(named{"é", Entry{Hash: Hash{1}, Size: 1 << 40, Mode: 0o4755, Kind: File}}.appendTo(nil))
	f.Add([]byte("\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01"))
	f.Add(append([]byte("\x01a\xe6\x01\x00\x00"), make([]byte, sha256.Size)...))
	f.Fuzz(func(t *testing.T, data []byte) {
		first := decoder{data: data}
		entry := first.named()
		if first.broken {
			return
		}
		written := entry.appendTo(nil)
		whole, cut := decoder{data: written}, decoder{data: written[:len(written)-1]}
		if cut.named(); whole.named() != entry || whole.broken || len(whole.data) > 0 || !cut.broken {
			t.Errorf("%q gives %+v, which does not read back from %q", data, entry, written)
		}
	})
}

// Objects from another machine stay within the room that they were given, are named by their content,
// and end cleanly only after a whole one.
func FuzzReadBatch(f *testing.F) {
	object := func(kind byte, data []byte) []byte {
		return append(append(binary.BigEndian.AppendUint32(nil, uint32(1+len(data))), kind), data...)
	}
	f.Add(slices.Concat(object(plain, []byte("a")), object(plain, nil), object(compressed, snappy.Encode(nil, make([]byte, 900)))),
		uint16(901))
	f.Add(object(compressed, []byte{0xff, 0xff, 0xff, 0xff, 0x07}), uint16(9))
	f.Add([]byte("\xff\xff\xff\xff"), uint16(0))
	f.Fuzz(func(t *testing.T, data []byte, room uint16) {
		var batch Batch
		var err error
		frugally(t, func() { batch, err = ReadBatch(bytes.NewReader(data), int64(room)) })
		held, taken := 0, 0
		for i, stored := range batch.stored {
			content := stored[1:]
			if stored[0] == compressed {
				content, _ = snappy.Decode(nil, content) // the hash tells
			}
			if held, taken = held+len(content), taken+lengthSize+len(stored); sha256.Sum256(content) != batch.Hashes[i] {
				t.Errorf("object %d has another's name", i)
			}
		}
		if int64(held) != batch.Size || held > int(room) || errors.Is(err, io.EOF) != (taken == len(data)) {
			t.Errorf("%d bytes, counted as %d, in a room of %d; %d of %d taken: %v", held, batch.Size, room, taken, len(data), err)
		}
	})
}
