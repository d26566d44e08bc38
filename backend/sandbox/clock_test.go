package sandbox

import (
	"context"
	"testing"
	"testing/synctest"
	"time"
)

func TestTheCountStartsWhenTheLastUseEnds(t *testing.T) {
	const limit, use = 30 * time.Minute, 100 * time.Minute
	for name, begin := range map[string]func(*Clock) (busy func() bool){
		"a hold": func(c *Clock) func() bool {
			other := c.Hold()
			time.AfterFunc(use, c.Hold())
			other()
			other() // twice is once
			return func() bool { return false }
		},
		"typing": func(c *Clock) func() bool {
			for after := use; after > 0; after -= limit - time.Second {
				time.AfterFunc(after, c.Touch)
			}
			return func() bool { return false }
		},
		"a job": func(*Clock) func() bool {
			began := time.Now()
			return func() bool { return time.Since(began) < use-time.Second }
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var clock Clock
				began := time.Now()
				if !clock.Wait(t.Context(), limit, begin(&clock)) || time.Since(began) != use+limit {
					t.Errorf("it ended after %v, want %v", time.Since(began), use+limit)
				}
			})
		})
	}
}

func TestAWaitThatIsCalledOffIsNoTimeOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		if new(Clock).Wait(ctx, time.Hour, func() bool { return false }) {
			t.Error("it read as idle")
		}
	})
}
