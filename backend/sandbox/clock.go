package sandbox

import (
	"context"
	"sync"
	"time"
)

// What gives no sign of its start and end is looked for at least this often.
const busyCheck = time.Minute

// Clock counts the time since a sandbox was last used. The zero value is ready.
type Clock struct {
	mu    sync.Mutex // guards all below
	last  time.Time
	holds int
}

// Touch notes a use.
func (c *Clock) Touch() { c.note(0) }

// Hold notes a use that lasts until release is called.
func (c *Clock) Hold() (release func()) {
	c.note(1)
	return sync.OnceFunc(func() { c.note(-1) })
}

func (c *Clock) note(holds int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.last, c.holds = time.Now(), c.holds+holds
}

// Quiet is the time since the last use.
func (c *Clock) Quiet() time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.holds > 0 {
		return 0
	}
	return time.Since(c.last)
}

// Wait starts the count anew, and returns true once it reaches limit, or false when ctx ends.
// Now and then it asks busy about the uses that the Clock is not told of.
func (c *Clock) Wait(ctx context.Context, limit time.Duration, busy func() bool) bool {
	c.Touch()
	for wasBusy := false; ; {
		select {
		case <-time.After(min(limit/4, busyCheck, limit-c.Quiet())):
		case <-ctx.Done():
			return false
		}
		// One that was seen last time may have lasted until now.
		isBusy := busy()
		if isBusy || wasBusy {
			c.Touch()
		}
		if wasBusy = isBusy; c.Quiet() >= limit {
			return ctx.Err() == nil
		}
	}
}
