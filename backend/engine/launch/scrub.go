package launch

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"paddock/backend/engine"
	"paddock/backend/internal/bounded"
	"paddock/backend/link"
)

const scrubMount = "/mnt/copy"

// Scrub empties a folder as root inside. With a rootless engine, what an agent made with sudo is not the person's to delete.
func (l *Loader) Scrub(ctx context.Context, eng engine.Engine, arch string, task Task, folder string) error {
	task.Mounts = []engine.Mount{{Source: folder, Target: scrubMount}}
	return l.WithThrowaway(ctx, eng, arch, task, func(container Throwaway) error {
		run := link.Run{Argv: []string{"sh", "-c", "cd " + scrubMount + " && rm -rf ./* ./.[!.]* ./..?*"}, Root: true}
		var complaint bounded.Head
		code, err := container.Session.Collect(ctx, run, nil, io.Discard, &complaint)
		if err == nil && code != 0 {
			err = fmt.Errorf("it failed inside: %s", cmp.Or(complaint.String(), fmt.Sprint("status ", code)))
		}
		return err
	})
}
