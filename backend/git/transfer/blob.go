package transfer

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"hash"
	"io"
)

// A larger file is not held in memory to have its line ends converted.
const maxConverted = 16 << 20

// blobHash is ready for the content of a blob of that size, in the format of that id.
func blobHash(id string, size int64) hash.Hash {
	sum := sha256.New()
	if len(id) == 2*sha1.Size {
		sum = sha1.New()
	}
	fmt.Fprintf(sum, "blob %d\x00", size)
	return sum
}

// IsBlob reports whether git gives the content that id.
func IsBlob(id string, content []byte) bool {
	sum := blobHash(id, int64(len(content)))
	sum.Write(content)
	return fmt.Sprintf("%x", sum.Sum(nil)) == id
}

// IsStoredAs reports whether a blob is the file that write writes: as it is, with Unix line ends, or as a Git LFS pointer.
func IsStoredAs(id string, size int64, write func(io.Writer) error) bool {
	var content bytes.Buffer
	plain, lfs := blobHash(id, size), sha256.New()
	writers := []io.Writer{plain, lfs}
	if size <= maxConverted {
		writers = append(writers, &content)
	}
	if write(io.MultiWriter(writers...)) != nil {
		return false
	}
	return fmt.Sprintf("%x", plain.Sum(nil)) == id ||
		size <= maxConverted && IsBlob(id, bytes.ReplaceAll(content.Bytes(), []byte("\r\n"), []byte("\n"))) ||
		IsBlob(id, fmt.Appendf(nil, "version https://git-lfs.github.com/spec/v1\noid sha256:%x\nsize %d\n", lfs.Sum(nil), size))
}
