package sandbox

import (
	"context"

	"paddock/backend/folder/browse"
)

// Files opens a running sandbox's files to the person, with no approval. It stays awake until ctx ends.
func (m *Manager) Files(ctx context.Context, name string) (browse.Remote, error) {
	context.AfterFunc(ctx, m.HoldAwake(name))
	_, s, err := m.running(ctx, name)
	return browse.Remote{Session: s.session, Hide: s.record.Hide}, err
}
