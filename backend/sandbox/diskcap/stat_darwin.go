package diskcap

import (
	"os"
	"syscall"
)

func changeTime(stat *syscall.Stat_t) int64 { return stat.Ctimespec.Nano() }

func reservedExtents(*os.File) (bytes int64, known bool) { return 0, false }
