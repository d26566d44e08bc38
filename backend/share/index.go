package share

import (
	"bytes"
	"encoding/binary"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

const maxIndex = 256 << 20

// tracker tells what git tracks, from index files alone: git itself would obey
// settings that an agent can write. It holds the paths of each repository that it has met.
type tracker map[string][]string

// tracks reports whether git tracks a file, or any file in a folder.
func (t tracker) tracks(path string) bool {
	for top := filepath.Dir(path); top != filepath.Dir(top); top = filepath.Dir(top) {
		if _, err := os.Lstat(filepath.Join(top, ".git")); err != nil {
			continue
		}
		if _, met := t[top]; !met {
			t[top] = indexPaths(readPlain(filepath.Join(gitDir(top), "index"), maxIndex))
		}
		name, paths := filepath.ToSlash(path[len(top)+1:]), t[top]
		_, isFile := slices.BinarySearch(paths, name)
		below, _ := slices.BinarySearch(paths, name+"/")
		return isFile || below < len(paths) && strings.HasPrefix(paths[below], name+"/")
	}
	return false
}

// indexPaths lists the paths in a git index, in order; none if it cannot be read.
func indexPaths(index []byte) []string {
	// The index does not say how long its hashes are.
	for _, hashSize := range []int{20, 32} {
		if paths, ok := parseIndex(index, hashSize); ok {
			return paths
		}
	}
	return nil
}

// parseIndex follows gitformat-index(5), versions 2 to 4.
func parseIndex(index []byte, hashSize int) (paths []string, ok bool) {
	const statSize, extended, lengthMask = 40, 0x4000, 0xfff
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
		if total += len(path); int(flags&lengthMask) != min(len(path), lengthMask) || total > maxIndex {
			return nil, false
		}
		if at += length + 1; !compressed {
			at = (at + 7) &^ 7
		}
		paths, previous, rest = append(paths, path), path, rest[min(at, len(rest)):]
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

// readPlain returns the start of a regular file, and nothing for a link, a pipe or anything else.
func readPlain(path string, limit int64) []byte {
	named, err := os.Lstat(path)
	if err != nil || !named.Mode().IsRegular() {
		return nil
	}
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil
	}
	defer file.Close()
	if opened, err := file.Stat(); err != nil || !os.SameFile(named, opened) {
		return nil
	}
	content, _ := io.ReadAll(io.LimitReader(file, limit))
	return content
}
