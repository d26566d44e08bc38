package files

import "golang.org/x/sys/unix"

// Refresh makes the kernel ask again what each part of a path stands for. A VM remembers that for a second or
// more, and meanwhile shows a file that the computer has replaced. A relative path starts at the open folder.
func Refresh(folder int, path string) {
	for end := 1; end <= len(path); end++ {
		if end == len(path) || path[end] == '/' {
			// Only the making of a name goes past that cache, and a link to a folder is never made.
			_ = unix.Linkat(unix.AT_FDCWD, "/", folder, path[:end], 0)
		}
	}
}
