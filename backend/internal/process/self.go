package process

import (
	"fmt"
	"os"
	"runtime"
)

// Self is a path that runs this process's program again. On Linux it does so also if that has no file, or no longer has one.
func Self() (string, error) {
	path, err := os.Executable()
	if _, gone := os.Stat(path); gone != nil && runtime.GOOS == "linux" {
		return fmt.Sprintf("/proc/%d/exe", os.Getpid()), nil
	}
	return path, err
}
