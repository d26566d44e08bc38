package guest

import (
	"os"
	"path/filepath"
	"runtime"

	"golang.org/x/sys/unix"

	"paddock/backend/internal/atomicfile"
)

// asRoot runs write with root's rights to files.
func asRoot(write func()) {
	runtime.LockOSThread() // the call below changes this thread alone
	defer runtime.UnlockOSThread()
	uid, _ := unix.SetfsuidRetUid(0)
	defer unix.Setfsuid(uid) //nolint:errcheck // it cannot fail
	write()
}

// writeEtc writes files below /etc as root. A full or odd /etc is no reason not to start.
func writeEtc(files map[string]string) {
	asRoot(func() {
		for name, text := range files {
			writePublic(filepath.Join("/etc", name), text)
		}
	})
}

// writePublic writes a file that all can read, whatever the umask, unless it has that text.
func writePublic(path, text string) {
	if old, err := os.ReadFile(path); err != nil || string(old) != text {
		makePublicFolder(filepath.Dir(path))
		_ = atomicfile.Write(path, []byte(text), 0o644)
	}
}

func makePublicFolder(path string) {
	if _, err := os.Stat(path); os.IsNotExist(err) {
		if makePublicFolder(filepath.Dir(path)); os.Mkdir(path, 0o755) == nil {
			_ = os.Chmod(path, 0o755)
		}
	}
}
