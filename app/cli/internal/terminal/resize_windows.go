package terminal

import (
	"context"
	"time"
)

// OnResize calls resized whenever the terminal's size changes, until stopped. Windows sends no signal for it.
func OnResize(resized func()) (stop func()) {
	ctx, stop := context.WithCancel(context.Background())
	go func() {
		for last, tick := Size(), time.Tick(200*time.Millisecond); ctx.Err() == nil; <-tick {
			if now := Size(); now != last {
				last = now
				resized()
			}
		}
	}()
	return stop
}
