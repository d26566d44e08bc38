package files

import "golang.org/x/sys/unix"

// Touch raises a modify event for a path, by giving it the time that it has.
// One that is gone or read-only is passed over.
func Touch(path string) {
	Refresh(unix.AT_FDCWD, path) // or a watcher that reads the file at once gets the old one
	var now unix.Statx_t
	// Past the cache, which may still hold the time before the edit.
	if unix.Statx(unix.AT_FDCWD, path, unix.AT_SYMLINK_NOFOLLOW|unix.AT_STATX_FORCE_SYNC, unix.STATX_MTIME, &now) != nil {
		return
	}
	// Setting both times would count as a change of attributes, which many watchers ignore.
	times := []unix.Timespec{{Nsec: unix.UTIME_OMIT}, {Sec: now.Mtime.Sec, Nsec: int64(now.Mtime.Nsec)}}
	_ = unix.UtimesNanoAt(unix.AT_FDCWD, path, times, unix.AT_SYMLINK_NOFOLLOW)
}
