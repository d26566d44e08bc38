package sandbox

import (
	"context"
	"io"
	"slices"

	"paddock/backend/api"
	"paddock/backend/folder/copies"
	"paddock/backend/git/transfer"
	"paddock/backend/store"
)

// Sent names a folder that a device has sent to a sandbox of this server, or is about to.
type Sent struct{ Sandbox, Folder, ID string }

func shownFolders(record store.Sandbox) (folders []api.Folder) {
	for _, folder := range record.Folders {
		folders = append(folders, folder.Shown())
	}
	return folders
}

func writable(folders []api.Folder) []api.Folder {
	return slices.DeleteFunc(slices.Clone(folders), func(folder api.Folder) bool { return folder.ReadOnly })
}

// checkSentHiding refuses to change what is hidden in a folder that is not sent anew: only its device can tell what that leaves out.
func checkSentHiding(old, next store.Sandbox) error {
	if len(without(old.Hide, next.Hide))+len(without(next.Hide, old.Hide))+len(without(old.Show, next.Show))+len(without(next.Show, old.Show)) == 0 {
		return nil
	}
	for _, folder := range next.Folders {
		if folder.Sent != "" && slices.Contains(old.Folders, folder) {
			return api.Errorf(api.CodeConflict, "%s was sent from %s, and only that device can change what is hidden in it.", folder.Path, folder.From).
				Then("Change it there, or unshare the folder first.")
		}
	}
	return nil
}

// checkArrived comes last among the checks of a request, so that a device uploads only for one that would be granted.
func (m *Manager) checkArrived(record store.Sandbox, added []api.Folder) error {
	for _, folder := range added {
		if folder.Sent == "" || m.copies.InboxOf(record.Name, folder.Path).Has(folder.Sent) {
			continue
		}
		if b, err := m.find(record.Name); err == nil && m.read(b).record.ID != record.ID {
			return errTaken(m.read(b).record.Name)
		}
		return api.Errorf(api.CodeNotSent, "%s has not arrived.", folder.Path).Then("Send it, and ask again.")
	}
	return nil
}

// takeArrivals makes the copies of folders that have been sent, and lets go of the uploads.
func (m *Manager) takeArrivals(record store.Sandbox) error {
	for _, c := range m.copiesOf(record, record.Folders) {
		if inbox := m.copies.InboxOf(record.Name, c.Folder); c.Sent != "" && inbox.Has(c.Sent) {
			if err := c.Ensure(m.ctx); err != nil {
				return err
			}
			inbox.Clear()
		}
	}
	return nil
}

func (m *Manager) findSent(sent Sent) (store.Sandbox, copies.Copy, error) {
	b, err := m.find(sent.Sandbox)
	if err != nil {
		return store.Sandbox{}, copies.Copy{}, err
	}
	record := m.read(b).record
	for _, c := range m.copiesOf(record, record.Folders) {
		if c.Folder == sent.Folder && c.Sent == sent.ID && sent.ID != "" {
			return record, c, nil
		}
	}
	return record, copies.Copy{}, api.Errorf(api.CodeNotFound, "The sandbox %s no longer has that copy of %.300q.", record.Name, sent.Folder).Then("See its folders with `paddock ls`.")
}

// Offer says what the server still wants of a parcel. Once that is nothing, it has done what the parcel is for.
func (m *Manager) Offer(ctx context.Context, sent Sent, parcel api.Parcel) (wanted api.Wanted, err error) {
	if parcel.Purpose == api.OfferFirst {
		return m.copies.InboxOf(sent.Sandbox, sent.Folder).Offer(sent.ID, parcel, m.sentBefore(sent.Folder))
	}
	record, c, err := m.findSent(sent)
	if err == nil {
		wanted, err = c.Lacks(parcel)
	}
	if err != nil || len(wanted.Objects) > 0 {
		return wanted, err
	}
	defer m.historyOf(record).Announce()
	if parcel.Purpose == api.OfferBase {
		return wanted, c.TakeBase(parcel)
	}
	err = m.historyOf(record).Receive(ctx, "edits from "+c.From, func() (err error) {
		wanted.Kept, err = c.TakeEdits(ctx, parcel)
		return err
	})
	return wanted, err
}

// sentBefore finds the copies that any sandbox has of a device's folder.
func (m *Manager) sentBefore(path string) (list []copies.Copy) {
	for _, b := range m.all() {
		record := m.read(b).record
		for _, c := range m.copiesOf(record, record.Folders) {
			if c.Sent != "" && c.Folder == path {
				list = append(list, c)
			}
		}
	}
	return list
}

// PutObjects stores what an offer was asked for.
func (m *Manager) PutObjects(sent Sent, purpose api.OfferPurpose, objects io.Reader) error {
	if purpose == api.OfferFirst {
		return m.copies.InboxOf(sent.Sandbox, sent.Folder).Put(objects)
	}
	_, c, err := m.findSent(sent)
	if err != nil {
		return err
	}
	return c.Put(objects)
}

// Survey looks at a copy for the device that has sent it.
func (m *Manager) Survey(ctx context.Context, sent Sent) (api.Survey, error) {
	_, c, err := m.findSent(sent)
	if err != nil {
		return api.Survey{}, err
	}
	return c.Survey(ctx)
}

// GetObjects reads from a copy's store.
func (m *Manager) GetObjects(ctx context.Context, sent Sent, hashes []byte) (io.Reader, error) {
	_, c, err := m.findSent(sent)
	if err != nil {
		return nil, err
	}
	return c.Get(ctx, hashes)
}

// InsideSent lets use run programs on a copy: in its sandbox or one like it, never on the server.
func (m *Manager) InsideSent(ctx context.Context, sent Sent, outside bool, use func(transfer.Run) error) error {
	_, c, err := m.findSent(sent)
	if err != nil {
		return err
	}
	return c.Inside(ctx, outside, use)
}
