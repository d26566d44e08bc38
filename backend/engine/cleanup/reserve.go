package cleanup

import (
	"crypto/rand"
	"io"
	"os"
	"path/filepath"
	"sync"

	"github.com/shirou/gopsutil/v4/disk"

	"paddock/backend/folder/checkpoint"
	"paddock/backend/store"
)

const reserveSize = 8 << 20

// DiskFull reports whether that is why a write to a file or to the database failed.
func DiskFull(err error) bool { return checkpoint.DiskFull(err) || store.DiskFull(err) }

// Reserve is a file that holds a little of the data folder's disk, since even a removal begins with a write.
type Reserve struct {
	// Dir is the data folder.
	Dir string

	mu    sync.Mutex // guards users and the file
	users int
}

// Full reports whether the disk has next to no room.
func (r *Reserve) Full() bool { return r.free() < 64<<10 }

func (r *Reserve) path() string { return filepath.Join(r.Dir, "reserve") }

func (r *Reserve) free() int64 {
	usage, err := disk.Usage(r.Dir)
	if err != nil {
		return 2 * reserveSize // a write will tell
	}
	return int64(usage.Free)
}

// Lend frees it, if the disk is nearly full, until done is called.
func (r *Reserve) Lend() (done func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.users++; r.free() < reserveSize {
		_ = os.Remove(r.path()) // it may be lent already
	}
	return func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		if r.users--; r.users == 0 {
			r.fill()
		}
	}
}

// fill takes at most half of what is free.
func (r *Reserve) fill() {
	file, err := os.OpenFile(r.path(), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return // the next call tries again
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() < reserveSize {
		_, _ = io.CopyN(file, rand.Reader, min(reserveSize-info.Size(), r.free()/2)) // random, since a file system may compress
	}
}
