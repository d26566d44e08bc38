package diskcap

import (
	"context"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"paddock/backend/api"
	"paddock/backend/text/quantity"
)

// A VM's disk takes no more of the computer's when it writes where it has written before.
func TestWritesInAVMAreCountedThoughNoSpaceIsLost(t *testing.T) {
	file := filepath.Join(t.TempDir(), "disk.json")
	synctest.Test(t, func(t *testing.T) {
		var written, counts int64
		w := New(t.Context(), Subject{
			Cap: 100 * quantity.MB, File: file, Started: true,
			Locate: func(context.Context) (Site, error) {
				return Site{Places: []Place{{Kind: api.DiskHome, Inside: "/home"}}}, nil
			},
			Sizes: func(context.Context) (map[api.DiskKind]int64, error) {
				counts++
				return map[api.DiskKind]int64{api.DiskHome: written}, nil
			},
			Ask:     func(context.Context) (ReportedUsage, bool) { return ReportedUsage{Written: written}, true },
			Exposed: func() bool { return false }, Pause: func(context.Context, bool) error { return nil }, Changed: func(_, _ Status) {},
		})
		run := func() {
			for end := time.Now().Add(5 * time.Second); time.Now().Before(end); {
				time.Sleep(w.step())
			}
		}
		if run(); counts != 1 {
			t.Errorf("an idle sandbox was counted %d times", counts)
		}
		written = 120 * quantity.MB
		if run(); w.Status().Paused != AtCap {
			t.Errorf("past its cap: %+v", w.Status())
		}
	})
}
