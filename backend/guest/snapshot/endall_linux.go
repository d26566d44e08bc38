package snapshot

import (
	"errors"
	"os"
	"strings"
	"syscall"

	"paddock/backend/link"
)

// EndAll is link.EndAllCommand, after which no file changes. It refuses outside a sandbox, where it would end too much.
func EndAll() error {
	if first, _ := os.ReadFile("/proc/1/cmdline"); !strings.HasPrefix(string(first), link.GuestPath+"\x00") {
		return errors.New("this is not a sandbox")
	}
	if err := syscall.Kill(-1, syscall.SIGKILL); !errors.Is(err, syscall.ESRCH) {
		return err
	}
	return nil
}
