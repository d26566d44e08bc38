package mask

import (
	"bytes"
	"crypto/sha1" //nolint:gosec // git's own hash
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"paddock/backend/git/repo"
)

// indexes holds the index files of the checkouts that it has been asked about, by each one's top folder.
type indexes map[string][]byte

// hold reports whether git tracks a file with just this content. That git tracks its name proves nothing, since the
// agent can write the index. But it cannot put the hash of a file there that it has not read.
func (known indexes) hold(file *File) bool {
	top, found := repo.Top(filepath.Dir(file.path))
	if !found || len(file.content) == 0 {
		return false
	}
	if _, met := known[top]; !met {
		known[top] = nil
		gitDir := repo.GitDir(top)
		entries, _ := os.ReadDir(gitDir)
		for _, entry := range entries {
			if name := entry.Name(); name == "index" || strings.HasPrefix(name, "sharedindex.") {
				known[top] = append(known[top], repo.ReadPlain(filepath.Join(gitDir, name), int64(repo.MaxIndex-len(known[top])))...)
			}
		}
	}
	for _, content := range [][]byte{file.content, bytes.ReplaceAll(file.content, []byte("\r\n"), []byte("\n"))} {
		blob := fmt.Appendf(nil, "blob %d\x00%s", len(content), content)
		short, long := sha1.Sum(blob), sha256.Sum256(blob) //nolint:gosec // git's own hash
		if bytes.Contains(known[top], short[:]) || bytes.Contains(known[top], long[:]) {
			return true
		}
	}
	return false
}
