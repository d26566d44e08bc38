package program

import (
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

const descriptors = "/proc/self/fd/"

// inMemory unpacks the program into a file that no disk holds. It costs its size in memory for as long as it runs.
func (s Service) inMemory() (string, error) {
	fd, err := unix.MemfdCreate(name, unix.MFD_CLOEXEC)
	if err != nil {
		return "", err
	}
	file := os.NewFile(uintptr(fd), name)
	defer file.Close()
	if err := s.writeTo(file); err != nil {
		return "", err
	}
	fd, err = unix.Open(descriptors+strconv.Itoa(fd), unix.O_RDONLY|unix.O_CLOEXEC, 0)
	return descriptors + strconv.Itoa(fd), err
}

// passSelf opens this process's program for the one that it becomes.
func passSelf(path string) string {
	fd, err := unix.Open("/proc/self/exe", unix.O_RDONLY, 0)
	if err != nil {
		return path
	}
	return descriptors + strconv.Itoa(fd)
}

func keepFromChildren(passed string) {
	if fd, err := strconv.Atoi(strings.TrimPrefix(passed, descriptors)); err == nil {
		unix.CloseOnExec(fd)
	}
}
