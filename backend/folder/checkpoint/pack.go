package checkpoint

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

const (
	// The newest pack is added to until it has this size.
	packSize = 4 << 20
	maxOpen  = 32
)

// place is where an object lies.
type place struct {
	offset int64
	length uint32
	pack   uint32
	joined bool
}

// packs are the files that hold a folder's objects. What is in one never changes.
type packs struct {
	dir     string
	index   map[Hash]place
	sizes   map[uint32]int64
	last    uint32
	open    uint32    // the one that may be added to, if it is the last
	damaged bool      // a pack or an object could not be read
	touched time.Time // the folder's, after our last change

	mu    sync.Mutex // guards files
	files map[uint32]*os.File
}

func openPacks(dir string) (*packs, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	p := &packs{dir: dir, index: map[Hash]place{}, sizes: map[uint32]int64{}, files: map[uint32]*os.File{}}
	listed, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var numbers []uint32
	for _, entry := range listed {
		if strings.HasSuffix(entry.Name(), ".tmp") {
			os.Remove(filepath.Join(dir, entry.Name())) // left by a crash of version 1
		}
		if number, err := strconv.ParseUint(strings.TrimSuffix(entry.Name(), ".pack"), 10, 32); err == nil {
			numbers, p.last = append(numbers, uint32(number)), max(p.last, uint32(number))
		}
	}
	// Of an object that was stored twice, the later counts.
	slices.Sort(numbers)
	for _, pack := range numbers {
		if err := p.readPack(pack, pack == p.last); errors.Is(err, errDamaged) {
			slog.Warn("a pack of checkpoints is damaged", "path", p.path(pack))
			delete(p.sizes, pack)
			p.damaged = true
		} else if err != nil {
			return nil, err
		}
	}
	p.noteChange()
	return p, nil
}

func (p *packs) path(pack uint32) string {
	return filepath.Join(p.dir, fmt.Sprintf("%010d.pack", pack))
}

func (p *packs) noteChange() {
	if info, err := os.Stat(p.dir); err == nil {
		p.touched = info.ModTime()
	}
}

func (p *packs) intact() bool {
	info, err := os.Stat(p.dir)
	return err == nil && info.ModTime().Equal(p.touched)
}

// cut drops the end of a pack, or all of it.
func (p *packs) cut(pack uint32, size int64) error {
	if size == 0 {
		delete(p.sizes, pack)
		return os.Remove(p.path(pack))
	}
	file, err := os.OpenFile(p.path(pack), os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	p.sizes[pack] = size
	return errors.Join(file.Truncate(size), file.Sync(), file.Close())
}

// read returns an object as it is stored.
func (p *packs) read(at place) ([]byte, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	file := p.files[at.pack]
	if file == nil {
		if len(p.files) >= maxOpen {
			p.closeFiles()
		}
		var err error
		if file, err = os.Open(p.path(at.pack)); err != nil {
			return nil, err
		}
		p.files[at.pack] = file
	}
	stored := make([]byte, at.length)
	_, err := file.ReadAt(stored, at.offset)
	return stored, err
}

func (p *packs) closeFiles() {
	for _, file := range p.files {
		file.Close()
	}
	clear(p.files)
}

func (p *packs) used() (total int64) {
	for _, size := range p.sizes {
		total += size
	}
	return total
}
