package login

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"

	"paddock/backend/internal/atomicfile"
)

// Share makes a file a symlink into the shared folder, and keeps it one until stop is called. The agent refreshes its login through
// the symlink, but a logout deletes that, and a new login may put a file in its place.
func Share(file, folder string) (stop func(), err error) {
	fd, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	if err != nil {
		return nil, err
	}
	events, shared := os.NewFile(uintptr(fd), "inotify"), filepath.Join(folder, filepath.Base(file))
	watch := func() error {
		_ = os.MkdirAll(filepath.Dir(file), 0o700) // the watch tells
		_, err := unix.InotifyAddWatch(fd, filepath.Dir(file), unix.IN_CLOSE_WRITE|unix.IN_MOVED_TO|unix.IN_DELETE)
		relink(file, shared)
		return err
	}
	if err := watch(); err != nil {
		events.Close()
		return nil, err
	}
	go follow(events, func(mask uint32, name string) {
		switch {
		case mask&(unix.IN_IGNORED|unix.IN_Q_OVERFLOW) != 0:
			_ = watch() // else the next start does
		case name != filepath.Base(file):
		case mask&unix.IN_DELETE != 0:
			_ = os.Remove(shared)        // there may be no login
			_ = os.Symlink(shared, file) // a new one may be there already, and its own event follows
		default:
			relink(file, shared)
		}
	})
	return func() { events.Close() }, nil
}

// relink leaves a login that it cannot move where it is, so that this sandbox at least has it.
func relink(file, shared string) {
	if info, err := os.Lstat(file); err != nil {
		_ = os.Symlink(shared, file)
	} else if content, err := os.ReadFile(file); err == nil && info.Mode().IsRegular() && atomicfile.Write(shared, content, 0o600) == nil {
		draft := file + ".paddock"
		_ = os.Symlink(shared, draft) // one that is left over serves as well
		_ = os.Rename(draft, file)
	}
}

func follow(events *os.File, handle func(mask uint32, name string)) {
	for buffer := make([]byte, 4096); ; {
		size, err := events.Read(buffer)
		if err != nil {
			return
		}
		for rest := buffer[:size]; len(rest) > 0; {
			end := unix.SizeofInotifyEvent + binary.NativeEndian.Uint32(rest[12:])
			handle(binary.NativeEndian.Uint32(rest[4:]), string(bytes.TrimRight(rest[unix.SizeofInotifyEvent:end], "\x00")))
			rest = rest[end:]
		}
	}
}
