package transfer

import (
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"io"
)

// IsBlob reports whether git gives that id to the content, of that size, which write writes.
func IsBlob(id string, size int64, write func(io.Writer) error) bool {
	sum := sha256.New()
	if len(id) == 2*sha1.Size {
		sum = sha1.New()
	}
	fmt.Fprintf(sum, "blob %d\x00", size)
	return write(sum) == nil && fmt.Sprintf("%x", sum.Sum(nil)) == id
}
