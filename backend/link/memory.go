package link

import (
	"runtime/debug"
	"sync"
	"time"
)

const freeDelay = 500 * time.Millisecond

var freeTimer = sync.OnceValue(func() *time.Timer { return time.AfterFunc(freeDelay, debug.FreeOSMemory) })

// FreeMemorySoon gives memory back to the system after the last of a burst of Hellos. Each makes megabytes of
// garbage at each end, which a program that then falls idle would hold for minutes.
func FreeMemorySoon() { freeTimer().Reset(freeDelay) }
