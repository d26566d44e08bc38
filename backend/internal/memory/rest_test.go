package memory

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestMemoryIsReleasedOnceAfterEachSpellOfWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var allocated, releases, unmaps atomic.Uint64
		go watch(t.Context(), allocated.Load, func() { releases.Add(1) }, func() { unmaps.Add(1) })
		for spell := range uint64(2) {
			for range 30 {
				allocated.Add(calm)
				time.Sleep(time.Second)
			}
			if releases.Load() != spell || unmaps.Load() != 0 {
				t.Error("released during work")
			}
			if time.Sleep(time.Hour); releases.Load() != spell+1 || unmaps.Swap(0) != 60 {
				t.Error("releases at rest:", releases.Load())
			}
		}
	})
}
