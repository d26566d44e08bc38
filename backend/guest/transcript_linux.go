package guest

import (
	"bytes"
	"context"
	"os"
	"syscall"
	"time"
)

const transcriptPoll = 100 * time.Millisecond

// awaitResult reports whether an agent's transcript gains the result of that tool call
// before ctx ends. A tool that is interrupted or denied runs no hook, but has a result there.
func awaitResult(ctx context.Context, transcript string, from int64, call string) bool {
	wanted := []byte(`"tool_use_id":"` + call + `"`)
	buffer := make([]byte, 64<<10)
	for len(wanted) < len(buffer)/2 {
		select {
		case <-ctx.Done():
			return false
		case <-time.After(transcriptPoll):
		}
		file, err := os.OpenFile(transcript, os.O_RDONLY|syscall.O_NONBLOCK, 0)
		for err == nil && ctx.Err() == nil {
			var size int
			if size, err = file.ReadAt(buffer, from); bytes.Contains(buffer[:size], wanted) {
				file.Close()
				return ctx.Err() == nil
			}
			from += int64(max(0, size-len(wanted))) // it may be cut in two
		}
		file.Close()
	}
	return false
}
