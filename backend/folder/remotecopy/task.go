package remotecopy

import (
	"context"

	"paddock/backend/folder/copies"
)

// TaskCopy returns the copy of the sandbox's project, if the sandbox is a task and this device has sent that.
func (s Sandbox) TaskCopy(ctx context.Context) (c copies.TaskCopy, found bool, err error) {
	v, err := s.look(ctx)
	for _, e := range v.sent {
		if e.Task != nil {
			return v.copyOf(e, nil).AsTask(), true, nil
		}
	}
	return c, false, err
}

// Tasks names the tasks that this device has begun on the sandbox's server from that folder.
func (s Sandbox) Tasks(folder string) (names []string) {
	wanted := func(e entry) bool { return e.Task != nil && e.Folder == folder && e.Remote == s.remote }
	entries, _ := s.registry.where(true, wanted) // any other call tells of a failure
	for _, e := range entries {
		names = append(names, e.Sandbox)
	}
	return names
}
