package gitguard

import (
	"fmt"
	"io/fs"
	"os"
	"syscall"
)

const readFlags = os.O_RDONLY

func entriesOf(dir *os.File) ([]fs.DirEntry, error) { return dir.ReadDir(-1) }

func stampOf(info fs.FileInfo) stamp {
	return stamp{mode: info.Mode(), size: info.Size(), changed: info.ModTime().UnixNano()}
}

func identityOf(dir *os.File) string {
	var info syscall.ByHandleFileInformation
	if syscall.GetFileInformationByHandle(syscall.Handle(dir.Fd()), &info) != nil {
		return ""
	}
	return fmt.Sprint(info.FileIndexHigh, info.FileIndexLow, info.CreationTime.Nanoseconds())
}
