package repo

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// MaxIndex is the size of the largest index that is read.
const MaxIndex = 256 << 20

// Index is the paths that git tracks in one checkout, in order, with slashes.
type Index []string

// Tracks reports whether it has that file, or any file in that folder.
func (index Index) Tracks(relative string) bool {
	_, isFile := slices.BinarySearch(index, relative)
	below, _ := slices.BinarySearch(index, relative+"/")
	return isFile || below < len(index) && strings.HasPrefix(index[below], relative+"/")
}

// Indexes holds the Index of each checkout that it has been asked about, by its top folder.
type Indexes map[string]Index

// Tracks reports whether git tracks a file on disk, or any file in a folder.
func (known Indexes) Tracks(path string) bool {
	top, found := Top(filepath.Dir(path))
	if !found {
		return false
	}
	if _, met := known[top]; !met {
		known[top] = readIndex(GitDir(top), 0)
	}
	return known[top].Tracks(filepath.ToSlash(path[len(top)+1:]))
}

// readIndex lists the files whose modes have those bits. It adds what a split index keeps in its shared parts, which may be a few too many.
func readIndex(gitDir string, bits uint32) Index {
	index := pathsIn(ReadPlain(filepath.Join(gitDir, "index"), MaxIndex), bits)
	beside, _ := os.ReadDir(gitDir)
	for _, entry := range beside {
		if strings.HasPrefix(entry.Name(), "sharedindex.") {
			index = append(index, pathsIn(ReadPlain(filepath.Join(gitDir, entry.Name()), MaxIndex), bits)...)
			slices.Sort(index)
		}
	}
	return index
}

// ParseIndex reads an index file. One that is broken tracks nothing.
func ParseIndex(index []byte) Index { return pathsIn(index, 0) }

func pathsIn(index []byte, bits uint32) Index {
	// The index does not say how long its hashes are.
	for _, hashSize := range []int{20, 32} {
		if paths, ok := parseIndex(index, hashSize, bits); ok {
			return paths
		}
	}
	return nil
}

// parseIndex follows gitformat-index(5), versions 2 to 4.
func parseIndex(index []byte, hashSize int, bits uint32) (paths []string, ok bool) {
	const modeAt, statSize, extended, lengthMask = 24, 40, 0x4000, 0xfff
	if len(index) < 12 || string(index[:4]) != "DIRC" {
		return nil, false
	}
	compressed, rest, previous, total := binary.BigEndian.Uint32(index[4:]) == 4, index[12:], "", 0
	for range binary.BigEndian.Uint32(index[8:]) {
		at := statSize + hashSize + 2
		if len(rest) < at+2 {
			return nil, false
		}
		flags := binary.BigEndian.Uint16(rest[at-2:])
		if flags&extended != 0 {
			at += 2
		}
		dropped := len(previous)
		if compressed {
			dropped, at = offsetNumber(rest, at)
		}
		length := bytes.IndexByte(rest[at:], 0)
		if length < 0 || dropped > len(previous) {
			return nil, false
		}
		path := previous[:len(previous)-dropped] + string(rest[at:at+length])
		if total += len(path); int(flags&lengthMask) != min(len(path), lengthMask) || total > MaxIndex {
			return nil, false
		}
		if at += length + 1; !compressed {
			at = (at + 7) &^ 7
		}
		if binary.BigEndian.Uint32(rest[modeAt:])&bits == bits {
			paths = append(paths, path)
		}
		previous, rest = path, rest[min(at, len(rest)):]
	}
	return paths, true
}

// offsetNumber reads git's number of varying width at a position, and returns the next position too.
func offsetNumber(data []byte, at int) (value, next int) {
	for next = at; next < min(len(data), at+4); value = (value + 1) << 7 {
		value |= int(data[next] & 0x7f)
		if next++; data[next-1] < 0x80 {
			break
		}
	}
	return value, next
}
