package checkpoint

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"sync"
	"syscall"
)

// Up to this many files are synced each on its own, which does not wait for what other programs have written.
const fewFiles = 32

// syncer makes many files and folders durable at about the cost of a few. Several goroutines may add to it.
type syncer struct {
	syncing sync.WaitGroup
	slots   chan struct{}

	mu    sync.Mutex // guards the rest
	count int
	disks map[uint64]*os.File // one file of each that is to be synced as a whole
	err   error
}

func newSyncer() *syncer {
	return &syncer{slots: make(chan struct{}, fewFiles), disks: map[uint64]*os.File{}}
}

// add takes over a file, and closes it. It is durable after the next wait.
func (s *syncer) add(file *os.File) {
	s.mu.Lock()
	s.count++
	many := s.count > fewFiles
	s.mu.Unlock()
	if many {
		if disk, joins := joinDiskSync(file); joins {
			s.mu.Lock()
			file, s.disks[disk] = s.disks[disk], file
			s.mu.Unlock()
			if file != nil {
				s.note(file.Close())
			}
			return
		}
	}
	s.slots <- struct{}{}
	s.syncing.Go(func() {
		s.note(file.Sync())
		s.note(file.Close())
		<-s.slots
	})
}

// note passes over what a system cannot sync at all, such as a folder on Windows.
func (s *syncer) note(err error) {
	if err == nil || errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EINVAL) || errors.Is(err, fs.ErrPermission) {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.err = cmp.Or(s.err, err)
}

// wait returns once all that was added is durable. Nothing may be added meanwhile.
func (s *syncer) wait() (err error) {
	s.syncing.Wait()
	for _, file := range s.disks {
		s.note(syncDisk(file))
		s.note(file.Close())
	}
	clear(s.disks)
	err, s.err, s.count = s.err, nil, 0
	return err
}
