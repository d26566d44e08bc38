package sandbox

import (
	"log/slog"

	"paddock/backend/api"
	"paddock/backend/folder/share"
	"paddock/backend/git/guard"
	"paddock/backend/link"
	"paddock/backend/store"
)

func (m *Manager) openGit() (err error) {
	m.git, err = guard.Open(m.ctx, m.parts.Home.Data, guard.PersonalConfigs(), m.parts.Desk)
	return err
}

func livePaths(record store.Sandbox) (paths []string) {
	for _, folder := range record.Folders {
		if folder.Mode == api.Live {
			paths = append(paths, folder.Path)
		}
	}
	return paths
}

// distrust keeps the service from running what a container can write. Host isolation has no such border.
func distrust(record store.Sandbox) {
	for _, path := range livePaths(record) {
		if record.Isolation == api.Container {
			share.Distrust(path)
		}
	}
}

// noteGit runs before each start, while no process of the sandbox's is alive. The
// live folders are guarded from then until endGit, whether or not the link holds.
func (m *Manager) noteGit(record store.Sandbox) error {
	distrust(record)
	return m.git.Begin(record.ID, record.Name, livePaths(record))
}

// guardGit takes on a sandbox that is found running unguarded, as after an upgrade.
func (m *Manager) guardGit(b *box, session *link.Session) {
	b.busy.Lock()
	defer b.busy.Unlock()
	s := m.read(b)
	if s.session != session {
		return
	}
	if !s.record.InUse {
		if err := m.usePlaces(b); err != nil {
			slog.Error("a move of a sandbox's folders would go unnoticed", "sandbox", s.record.Name, "error", err)
		}
	}
	if !m.git.Holds(s.record.ID, livePaths(s.record)) {
		if err := m.noteGit(s.record); err != nil {
			slog.Error("a sandbox's git hooks are not guarded", "sandbox", s.record.Name, "error", err)
		}
	}
}

// endGit runs once no process of the sandbox's is left.
func (m *Manager) endGit(b *box) { m.git.End(m.read(b).record.ID) }

// underGitGuard runs work that writes in a sandbox's live folders, also while that is stopped.
func (m *Manager) underGitGuard(name string, work func()) {
	b, err := m.find(name)
	if err != nil {
		work()
		return
	}
	record := m.read(b).record
	m.whileRestoring(b, func() { m.git.During(record.Name, livePaths(record), work) })
}
