package checkpoint

import (
	"os"

	"golang.org/x/sys/windows"
)

func allowHoles(file *os.File) {
	var returned uint32
	_ = windows.DeviceIoControl(windows.Handle(file.Fd()), windows.FSCTL_SET_SPARSE, nil, 0, nil, 0, &returned, nil) // FAT has none
}

// nextData knows of no holes here, so they are read as zeros.
func nextData(_ source, offset int64) int64 { return offset }
