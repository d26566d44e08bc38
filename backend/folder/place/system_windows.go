package place

import (
	"fmt"
	"os"
	"syscall"
)

// Identity stays the same through a rename, and is empty where the disk cannot tell.
func Identity(folder *os.File) string {
	var info syscall.ByHandleFileInformation
	err := syscall.GetFileInformationByHandle(syscall.Handle(folder.Fd()), &info)
	if err != nil || info.FileAttributes&syscall.FILE_ATTRIBUTE_DIRECTORY == 0 {
		return ""
	}
	return fmt.Sprint(info.FileIndexHigh, info.FileIndexLow, info.CreationTime.Nanoseconds())
}

func identityAt(path string) (string, error) {
	folder, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer folder.Close()
	return Identity(folder), nil
}
