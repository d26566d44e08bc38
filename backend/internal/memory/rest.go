// Package memory gives memory back to the system when a program has come to rest. Go would hold it for minutes.
package memory

import (
	"context"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"time"
)

const (
	period = 5 * time.Second
	// A program that allocates less than calm in a period is at rest. Less than worthwhile is not given back.
	calm, worthwhile = 1 << 20, 4 << 20
	// A call that allocates little still brings code in, which goes again after this many periods.
	longRest = 12
)

var discarded atomic.Uint64

// Discarded has the next rest give memory back even if little was allocated: something large is no longer needed.
func Discarded() { discarded.Add(worthwhile) }

// ReleaseAtRest does so after each spell of work, until ctx ends.
func ReleaseAtRest(ctx context.Context) {
	watch(ctx, allocated, func() {
		runtime.GC() // a sync.Pool lets go in the second collection
		debug.FreeOSMemory()
	}, unmapCode)
}

func watch(ctx context.Context, allocated func() uint64, release, unmap func()) {
	for before, released, rested := allocated(), uint64(0), 0; ; {
		// On the clock's beat, where the service wakes anyway.
		select {
		case <-time.After(time.Until(time.Now().Add(period / 2).Truncate(period).Add(period))):
		case <-ctx.Done():
			return
		}
		now := allocated()
		switch rested++; {
		case now-before >= calm:
			rested = 0
		case now-released >= worthwhile:
			release()
			unmap()
			released, rested = now, 0
		case rested%longRest == 0:
			unmap()
		}
		before = now
	}
}

func allocated() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64() + discarded.Load()
}
