package folders

import (
	"context"

	"paddock/backend/api"
	"paddock/backend/sandbox"
	"paddock/backend/store"
)

// Arrivals is for the folders that a device has sent for a new sandbox of this server's.
// It comes last, so that a device uploads only for a request that would be granted.
type Arrivals struct {
	sandbox.Hooks
	Copies *Copies
}

// New implements sandbox.Feature.
func (a *Arrivals) New(_ api.CreateSandbox, record *store.Sandbox) error {
	return a.Copies.checkArrived(record.Folders)
}

// Apply implements sandbox.Feature.
func (a *Arrivals) Apply(context.Context, *sandbox.Link) error {
	return a.Copies.takeArrivals(a.Copies.Sandbox.Context())
}

func (f *Copies) checkArrived(added []api.Folder) error {
	s := f.Sandbox
	for _, folder := range added {
		if folder.Sent == "" || f.Manager.InboxOf(s.Name, folder.Path).Has(folder.Sent) {
			continue
		}
		if other, err := s.Manager.Find(s.Name); err == nil && other != s {
			return sandbox.ErrTaken(other.Name)
		}
		return api.Errorf(api.CodeNotSent, "%s has not arrived.", folder.Path).Then("Send it, and ask again.")
	}
	return nil
}

// takeArrivals makes the copies of folders that have been sent, and lets go of the uploads.
func (f *Copies) takeArrivals(ctx context.Context) error {
	for _, c := range f.all() {
		if inbox := f.Manager.InboxOf(f.Sandbox.Name, c.Folder); c.Sent != "" && inbox.Has(c.Sent) {
			if err := c.Ensure(ctx); err != nil {
				return err
			}
			inbox.Clear()
		}
	}
	return nil
}
