package sandbox

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"
	"time"

	"paddock/backend/agent"
	"paddock/backend/api"
	"paddock/backend/link"
	"paddock/backend/store"
)

// restartFor stops a running sandbox, makes a change, and starts it again, also if
// the change fails. If the service dies meanwhile, the next one starts it.
func (m *Manager) restartFor(b *box, change func() error) error {
	// Callers and terminals wait for the new container, rather than find none.
	defer m.unsettle(b)()
	if err := m.save(b, func(r *store.Sandbox) { r.Restarting, r.Resume = true, true }); err != nil {
		return err
	}
	m.setState(b, api.Preparing, nil)
	if err := m.halt(b); err != nil {
		if m.read(b).session != nil {
			m.setState(b, api.Running, nil)
		}
		return err
	}
	m.windUp(b)
	changeErr := change()
	return cmp.Or(changeErr, m.start(b))
}

// finishChange runs once a sandbox is linked. It removes the empty mount points that earlier folders have left.
func (m *Manager) finishChange(ctx context.Context, b *box, session *link.Session) error {
	s := m.read(b)
	points := slices.DeleteFunc(slices.Clone(s.record.Unshared), func(path string) bool {
		// There the path is the person's own folder, or may be the image's, as /var/tmp is.
		return s.record.Isolation == api.Host || strings.Count(path, "/") < 3 || slices.ContainsFunc(s.record.Folders, func(folder api.Folder) bool {
			return strings.HasPrefix(path+"/", inside(s.record, folder.Path)+"/")
		})
	})
	if len(points) > 0 {
		ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
		defer cancel()
		_, _ = session.Script(ctx, link.Run{Argv: append([]string{"rmdir", "--"}, points...), Root: true}, io.Discard) // an empty folder does no harm
	}
	if len(s.record.Unshared) == 0 && !s.record.Restarting {
		return nil
	}
	return m.save(b, func(r *store.Sandbox) { r.Unshared, r.Restarting = nil, false })
}

// agentCommand is the command of the agent's terminal. After a restart for a change, the first one resumes the conversation.
func (m *Manager) agentCommand(b *box, definition agent.Definition) []string {
	record := m.read(b).record
	if !record.Resume || definition.ID != record.Agent || definition.Resume == nil {
		return definition.Command
	}
	go func() {
		_, _ = m.act(record.Name, func(b *box) error { return m.save(b, func(r *store.Sandbox) { r.Resume = false }) }) // else it resumes once more
	}()
	return definition.Resume
}
