package sandbox

import (
	"context"

	"paddock/backend/api"
	"paddock/backend/engine/cleanup"
	"paddock/backend/folder/checkpoint"
)

// Holdings says what each sandbox holds.
func (m *Manager) Holdings() (list []cleanup.Sandbox) {
	for _, b := range m.all() {
		s := m.read(b)
		held := cleanup.Sandbox{ID: s.record.ID, Name: s.record.Name, State: s.state}
		if s.record.Isolation == api.Container {
			held.Container, held.Endpoint, held.ImageID = containerName(s.record), s.record.Endpoint, s.record.ImageID
		}
		for _, folder := range s.record.Folders {
			if held.Folders = append(held.Folders, folder.Path); folder.Mode == api.Copy {
				held.Copies = append(held.Copies, m.source(s.record, folder))
			}
		}
		list = append(list, held)
	}
	return list
}

// CheckpointStore holds the checkpoints of all folders.
func (m *Manager) CheckpointStore() *checkpoint.Store { return m.history.Store }

// CheckApplied fails as Remove would while a copy holds work that is not applied.
func (m *Manager) CheckApplied(name string) error {
	b, err := m.find(name)
	if err != nil {
		return err
	}
	record := m.read(b).record
	return m.spareWork(record, record.Folders, false)
}

// SaveImage stores a sandbox's system files as an image for new ones. It may be running.
func (m *Manager) SaveImage(name string, request api.SaveImage) (saved api.SavedImage, err error) {
	defer m.HoldAwake(name)()
	_, err = m.act(name, func(b *box) error {
		record := m.read(b).record
		if record.Isolation == api.Host {
			return api.Errorf(api.CodeInvalid, "A sandbox with host isolation has no image to save.").Then("Use a container.")
		}
		ctx, cancel := context.WithTimeout(m.ctx, engineTimeout)
		defer cancel()
		eng, err := m.parts.Open(ctx, record.Endpoint)
		if err == nil {
			saved, err = m.parts.Images.Save(ctx, eng, containerName(record), record.ImageID, request)
		}
		return err
	})
	return saved, err
}
