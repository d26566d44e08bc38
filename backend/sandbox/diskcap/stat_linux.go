package diskcap

import (
	"os"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

func changeTime(stat *syscall.Stat_t) int64 { return stat.Ctim.Nano() }

// From linux/fiemap.h.
const (
	ioctlFiemap     = 0xC020660B
	fiemapSync      = 0x1
	extentLast      = 0x1
	extentUnwritten = 0x800
)

type fiemap struct {
	start, length              uint64
	flags, mapped, capacity, _ uint32
	extents                    [256]struct {
		logical, _, length uint64
		_                  [2]uint64
		flags              uint32
		_                  [3]uint32
	}
}

// reservedExtents asks the file system, since reserved space passes for data once anything has read it.
func reservedExtents(file *os.File) (bytes int64, known bool) {
	// Data that is still on its way to the disk lies in such extents too.
	pending := func() (int64, error) {
		var cache unix.Cachestat_t
		err := unix.Cachestat(uint(file.Fd()), &unix.CachestatRange{}, &cache, 0)
		return int64(cache.Dirty+cache.Writeback) * int64(os.Getpagesize()), err
	}
	before, err := pending()
	bytes, known = unwrittenExtents(file, 0)
	if err != nil && bytes >= large { // before Linux 6.5
		return unwrittenExtents(file, fiemapSync)
	}
	after, _ := pending()
	return max(0, bytes-max(before, after)), known
}

func unwrittenExtents(file *os.File, flags uint32) (bytes int64, known bool) {
	var from uint64
	for range 64 {
		request := &fiemap{start: from, length: ^from, flags: flags, capacity: 256}
		if _, _, errno := unix.Syscall(unix.SYS_IOCTL, file.Fd(), ioctlFiemap, uintptr(unsafe.Pointer(request))); errno != 0 {
			return 0, false
		}
		for _, extent := range request.extents[:request.mapped] {
			if extent.flags&extentUnwritten != 0 {
				bytes += int64(extent.length)
			}
			if from = extent.logical + extent.length; extent.flags&extentLast != 0 {
				return bytes, true
			}
		}
		if request.mapped == 0 {
			break
		}
	}
	return bytes, true
}
