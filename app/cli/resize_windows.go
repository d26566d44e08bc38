package main

import (
	"context"
	"time"
)

// onResize calls resized whenever the terminal's size changes, until stopped. Windows sends no signal for it.
func onResize(resized func()) (stop func()) {
	ctx, stop := context.WithCancel(context.Background())
	go func() {
		for last, tick := terminalSize(), time.Tick(200*time.Millisecond); ctx.Err() == nil; <-tick {
			if now := terminalSize(); now != last {
				last = now
				resized()
			}
		}
	}()
	return stop
}
