package diskcap

import (
	"cmp"
	"math"
	"os"
	"path/filepath"

	"github.com/shirou/gopsutil/v4/disk"

	"paddock/backend/text/quantity"
)

const (
	// Paddock keeps this much of a disk free, or a quarter of a small one.
	reserve = 2 * quantity.GB
	// A sandbox that has taken less than this is not what fills a disk.
	harmless = 8 * quantity.MB
)

// volume is one of the computer's disks.
type volume struct {
	path     string
	inMemory bool
	reserve  int64
	free     int64
	// floor is the free space below which a writing sandbox is paused: the reserve,
	// or half of what others have left, so that a nearly full disk stays usable.
	floor int64
	// surveyed is what was free at the last survey.
	surveyed int64
}

// disks are those that a sandbox writes to.
type disks struct {
	all []*volume
	of  map[string]*volume // by a place's path inside
}

func disksOf(site Site) disks {
	d := disks{of: map[string]*volume{}}
	known := map[[2]uint64]*volume{}
	for _, place := range site.Places {
		// The engine's folders may be closed to this user.
		for path, below := cmp.Or(place.Path, site.Elsewhere), ""; path != below; path, below = filepath.Dir(path), path {
			info, err := os.Stat(path)
			usage, usageErr := disk.Usage(path)
			if err != nil || usageErr != nil || usage.Total == 0 {
				continue
			}
			id := [2]uint64{factsOf(path, info).key.Device, usage.Total}
			if known[id] == nil {
				v := &volume{
					path: path, inMemory: usage.Fstype == "tmpfs", reserve: min(reserve, int64(usage.Total/4)),
					free: int64(usage.Free), surveyed: int64(usage.Free),
				}
				v.makeRoom()
				known[id], d.all = v, append(d.all, v)
			}
			d.of[place.Inside] = known[id]
			break
		}
	}
	return d
}

// clone can be polled beside the original.
func (d disks) clone() (copied disks) {
	for _, v := range d.all {
		copied.all = append(copied.all, new(*v))
	}
	return copied
}

func (v *volume) makeRoom() { v.floor = min(v.reserve, v.free/2) }

// poll reads the free space, and returns how much was taken and given back since the last time.
func (d disks) poll() (taken, freed int64) {
	for _, v := range d.all {
		if usage, err := disk.Usage(v.path); err == nil {
			change := int64(usage.Free) - v.free
			taken, freed, v.free = taken+max(0, -change), freed+max(0, change), int64(usage.Free)
			v.floor = max(v.floor, min(v.reserve, v.free/2))
		}
	}
	return taken, freed
}

// room is what may be taken before any disk is at its floor.
func (d disks) room() int64 {
	room := int64(math.MaxInt64)
	for _, v := range d.all {
		room = min(room, v.free-v.floor)
	}
	return room
}

func (d disks) leastFree() (free int64) {
	for i, v := range d.all {
		if i == 0 || v.free < free {
			free = v.free
		}
	}
	return free
}

// makeRoom lowers the floors that have been passed, as the sandbox is not to blame.
func (d disks) makeRoom() {
	for _, v := range d.all {
		if v.free <= v.floor {
			v.makeRoom()
		}
		v.surveyed = v.free
	}
}

// filledBy follows a survey, and reports whether the sandbox has brought a disk below its floor.
// It has grown by recent since the survey before, and by total since it was last let run.
func (d disks) filledBy(recent, total int64) (filled bool) {
	for _, v := range d.all {
		switch lost := v.surveyed - v.free; {
		case v.free > v.floor:
		case recent < min(lost/10, 4*harmless):
			v.makeRoom() // others filled it
		case recent > 0 && total >= min(harmless, v.floor/2):
			filled = true
		}
		v.surveyed = v.free
	}
	return filled
}

// recovered reports whether every disk is well above its floor.
func (d disks) recovered() bool {
	for _, v := range d.all {
		if v.free < v.floor+v.floor/4 {
			return false
		}
	}
	return true
}
