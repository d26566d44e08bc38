package program

import (
	"compress/gzip"
	"context"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"paddock/backend/home"
	"paddock/backend/internal/atomicfile"
)

// folder holds a folder for each program that was unpacked.
func (s Service) folder() string { return filepath.Join(s.Home.Data, "programs") }

// checksum is gzip's own, of the content, with its length. Reading it costs one page.
func (s Service) checksum() string {
	return hex.EncodeToString([]byte(s.Packed[max(0, len(s.Packed)-8):]))
}

// unpacked returns the path of the program that paddock carries, once it has been seen to run from there.
func (s Service) unpacked(ctx context.Context) (string, error) {
	if err := s.Home.Create(); err != nil {
		return "", err
	}
	turn := flock.New(s.Home.Lock("unpack"))
	defer turn.Close()
	if _, err := turn.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return "", err
	}
	s.removeOthers()
	path := filepath.Join(s.folder(), s.checksum(), home.ProgramFile(name))
	// Unpacking again mends a damaged file, but not a disk that runs no programs.
	if _, err := askStamp(ctx, path); err == nil || errors.Is(err, fs.ErrPermission) || ctx.Err() != nil {
		return path, err
	}
	if err := s.unpack(path); err != nil {
		return "", err
	}
	_, err := askStamp(ctx, path)
	return path, err
}

func (s Service) unpack(path string) error {
	folder, file := filepath.Split(path)
	if err := os.RemoveAll(folder); err != nil { // with any draft that a kill left
		return err
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer root.Close()
	draft, err := atomicfile.Create(root, file, 0o700)
	if err != nil {
		return err
	}
	defer draft.Discard()
	if err := s.writeTo(draft); err != nil {
		return err
	}
	return draft.Replace(file)
}

func (s Service) writeTo(file io.Writer) error {
	content, err := gzip.NewReader(strings.NewReader(s.Packed))
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return err
}

// removeOthers deletes the programs of other versions, unless they still run: a guest with host isolation outlives an upgrade.
func (s Service) removeOthers() {
	others, _ := os.ReadDir(s.folder()) // there are none yet
	for _, other := range others {
		if other.Name() == s.checksum() {
			continue
		}
		folder := filepath.Join(s.folder(), other.Name())
		use := useOf(filepath.Join(folder, home.ProgramFile(name)))
		unused, err := use.TryLock()
		_ = use.Close()
		if unused || errors.Is(err, fs.ErrNotExist) {
			_ = os.RemoveAll(folder) // the next start tries again
		}
	}
}

// Hold keeps this process's program from being deleted by another version.
func Hold() (release func()) {
	self, _ := os.Executable()
	use := useOf(self)
	_, _ = use.TryRLock() // a program that has no file needs no lock
	return func() { _ = use.Close() }
}

func useOf(program string) *flock.Flock { return flock.New(program, flock.SetFlag(os.O_RDONLY)) }
