package history

import (
	"context"
	"io"
	"slices"

	"paddock/backend/api"
	"paddock/backend/folder/copies"
	"paddock/backend/sandbox"
)

// Sent names a folder that a device has sent to a sandbox of this server, or is about to.
type Sent struct{ Sandbox, Folder, ID string }

// Receiver takes what devices send of their folders.
type Receiver struct {
	Sandboxes *sandbox.Manager
	Copies    *copies.Manager
}

func (r Receiver) find(sent Sent) (*Feature, copies.Arrived, error) {
	f, err := sandbox.Find[*Feature](r.Sandboxes, sent.Sandbox)
	if err != nil {
		return nil, copies.Arrived{}, err
	}
	if folder, _ := f.Sandbox.Record().FolderAt(sent.Folder); folder.Sent == sent.ID && sent.ID != "" {
		return f, f.Copies.Of(folder)[0].Arrived(), nil
	}
	return nil, copies.Arrived{}, api.Errorf(api.CodeNotFound, "The sandbox %s no longer has that copy of %.300q.",
		f.Sandbox.Name, sent.Folder).
		Then("See its folders with `paddock ls`.")
}

// Copy returns the copy that a device has sent.
func (r Receiver) Copy(sent Sent) (copies.Arrived, error) {
	_, c, err := r.find(sent)
	return c, err
}

// Offer says what the server still wants of a parcel. Once that is nothing, it has done what the parcel is for.
func (r Receiver) Offer(ctx context.Context, sent Sent, parcel api.Parcel) (wanted api.Wanted, err error) {
	if parcel.Purpose == api.OfferFirst {
		return r.Copies.InboxOf(sent.Sandbox, sent.Folder).Offer(sent.ID, parcel, r.sentBefore(sent.Folder))
	}
	f, c, err := r.find(sent)
	if err == nil {
		wanted, err = c.Lacks(parcel)
	}
	if err != nil || len(wanted.Objects) > 0 {
		return wanted, err
	}
	defer f.Work().Announce()
	if parcel.Purpose == api.OfferBase {
		return wanted, c.TakeBase(parcel)
	}
	err = f.Work().Receive(ctx, "edits from "+c.From, func() (err error) {
		wanted.Kept, err = c.TakeEdits(ctx, parcel)
		return err
	})
	return wanted, err
}

// sentBefore finds the copies that any sandbox has of a device's folder.
func (r Receiver) sentBefore(path string) (list []copies.Copy) {
	for _, s := range r.Sandboxes.All() {
		if folder, _ := s.Record().FolderAt(path); folder.Sent != "" {
			list = slices.Concat(list, sandbox.Of[*Feature](s).Copies.Of(folder))
		}
	}
	return list
}

// Put stores what an offer was asked for.
func (r Receiver) Put(sent Sent, purpose api.OfferPurpose, objects io.Reader) error {
	if purpose == api.OfferFirst {
		return r.Copies.InboxOf(sent.Sandbox, sent.Folder).Put(objects)
	}
	c, err := r.Copy(sent)
	if err != nil {
		return err
	}
	return c.Put(objects)
}
