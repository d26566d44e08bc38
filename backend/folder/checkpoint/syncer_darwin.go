package checkpoint

import (
	"os"

	"golang.org/x/sys/unix"
)

// joinDiskSync hands a file to its disk, which is quick. What is slow is to empty the disk's cache, and syncDisk does that for all.
func joinDiskSync(file *os.File) (disk uint64, joins bool) {
	var stat unix.Stat_t
	joins = unix.Fstat(int(file.Fd()), &stat) == nil && unix.Fsync(int(file.Fd())) == nil
	return uint64(stat.Dev), joins
}

func syncDisk(file *os.File) error { return file.Sync() }
