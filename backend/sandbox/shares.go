package sandbox

import (
	"cmp"
	"context"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"paddock/backend/agent"
	"paddock/backend/api"
	"paddock/backend/link"
	"paddock/backend/share"
	"paddock/backend/store"
)

// InspectFolder says what sharing a folder would bring with it.
func (m *Manager) InspectFolder(ctx context.Context, path string) api.FolderFacts {
	return share.Inspect(ctx, path, m.parts.Home.Folders())
}

// ChangeShares alters what a sandbox sees of the computer, keeping its packages, its home and its history.
func (m *Manager) ChangeShares(name string, change api.ChangeShares) (api.Sandbox, error) {
	return m.act(name, func(b *box) error {
		ctx, cancel := context.WithTimeout(m.ctx, engineTimeout)
		defer cancel()
		// From here on, a sandbox with no link is known not to run.
		if state := m.read(b).state; state == api.Preparing || state == api.Unreachable {
			if err := m.catchUp(b); err != nil {
				return err
			}
		}
		s := m.read(b)
		old := s.record
		next, err := m.amend(ctx, old, change)
		if err != nil {
			return err
		}
		obsolete := m.obsoleteCopies(ctx, old, next)
		unhides := slices.ContainsFunc(old.Hide, func(glob string) bool { return !slices.Contains(next.Hide, glob) })
		if !unhides && len(obsolete) == 0 && slices.Equal(old.Folders, next.Folders) && old.ShareDeps == next.ShareDeps {
			return m.hideMore(ctx, b, next.Hide)
		}
		checkApplied := func() error {
			if change.Force {
				return nil
			}
			return m.checkApplied(old, obsolete)
		}
		if err := checkApplied(); err != nil {
			return err
		}
		if kept := slices.DeleteFunc(slices.Clone(old.Folders), func(folder api.Folder) bool { return !slices.Contains(next.Folders, folder) }); s.session != nil {
			if err := share.Verify(kept); err != nil {
				return err // while it still runs
			}
		}
		if warning := warningFor(old.Name, s.session != nil, len(obsolete) > 0); warning != nil && !change.Confirmed {
			return warning
		}
		if s.session == nil {
			return m.adopt(b, next, obsolete)
		}
		// Callers and terminals wait for the new container, rather than find none.
		defer m.unsettle(b)()
		m.setState(b, api.Preparing, nil)
		err = m.save(b, func(r *store.Sandbox) { r.Restarting, r.Resume = true, true })
		if err == nil {
			err = m.halt(b)
		}
		if err != nil {
			if m.read(b).session != nil {
				m.setState(b, api.Running, nil)
			}
			return err
		}
		m.windUp(b)
		// Again, as the agent has worked on until now.
		if err = checkApplied(); err == nil {
			err = m.adopt(b, next, obsolete)
		}
		return cmp.Or(err, m.start(b))
	})
}

// amend returns the record as a change would leave it, or says what is wrong with the change.
func (m *Manager) amend(ctx context.Context, record store.Sandbox, change api.ChangeShares) (store.Sandbox, error) {
	private := m.parts.Home.Folders()
	if len(change.Share) > 0 && record.Isolation == api.Container {
		_, info, err := m.engine(ctx, record.Endpoint)
		if err != nil {
			return record, err
		}
		private = append(private, info.Socket, info.Storage)
	}
	folders, err := share.Amend(record.Folders, change.Share, change.Unshare, private)
	if err != nil {
		return record, err
	}
	if record.Folders = folders; len(folders) == 0 {
		record.Folders = []api.Folder{{Path: m.workspace(record), Mode: api.Live}}
	}
	if record.Hide, err = share.AmendGlobs(record.Hide, change.Hide, change.Unhide, record.Folders); err != nil {
		return record, err
	}
	if change.ShareDeps != nil {
		record.ShareDeps = *change.ShareDeps
	}
	return record, checkHostShares(record)
}

// obsoleteCopies lists the copies that are no longer shared, and those that
// must be made anew since other files of theirs are hidden now.
func (m *Manager) obsoleteCopies(ctx context.Context, old, next store.Sandbox) (obsolete []api.Folder) {
	changed := slices.DeleteFunc(slices.Concat(old.Hide, next.Hide), func(glob string) bool {
		return slices.Contains(old.Hide, glob) && slices.Contains(next.Hide, glob)
	})
	for _, folder := range old.Folders {
		if folder.Mode == api.Copy && (!slices.Contains(next.Folders, folder) ||
			share.AnyHidden(ctx, folder.Path, changed) || share.AnyHidden(ctx, m.source(old, folder), changed)) {
			obsolete = append(obsolete, folder)
		}
	}
	return obsolete
}

func warningFor(name string, restarts, dropsCopy bool) error {
	var sentences []string
	if restarts {
		sentences = append(sentences, "This restarts "+name+", so the programs that run in it end. Its packages, home and history are kept, and the agent's conversation resumes.")
	}
	if dropsCopy {
		sentences = append(sentences, "A private copy is discarded, with what was built or installed in it. If its folder stays shared as a copy, a new one is made.")
	}
	if len(sentences) == 0 {
		return nil
	}
	return api.Errorf(api.CodeUnconfirmed, "%s", strings.Join(sentences, " ")).Then("Confirm it to go on.")
}

// hideMore needs no restart, as masks can be laid in a running sandbox.
func (m *Manager) hideMore(ctx context.Context, b *box, globs []string) error {
	s := m.read(b)
	if slices.Equal(globs, s.record.Hide) {
		return nil
	}
	if err := m.save(b, func(r *store.Sandbox) { r.Hide = globs }); err != nil || s.session == nil {
		return err
	}
	if err := cmp.Or(m.writeMasks(s.record), m.cover(ctx, b, s.session)); err != nil {
		return cmp.Or(m.save(b, func(r *store.Sandbox) { r.Hide = s.record.Hide }), err)
	}
	_, err := m.agentFiles(m.read(b).record)
	return err
}

// adopt stores the new shares of a sandbox that does not run. Its next start
// finds that the container has other mounts, and carries it over to a new one.
func (m *Manager) adopt(b *box, next store.Sandbox, obsolete []api.Folder) error {
	old := m.read(b).record
	if workspace := m.workspace(next); next.Folders[0].Path == workspace {
		if err := os.MkdirAll(workspace, 0o755); err != nil {
			return err
		}
	}
	// First, so that no kill leaves a copy with files that are meant to be hidden.
	if err := m.dropCopies(old, obsolete); err != nil {
		return err
	}
	var left []string
	for _, folder := range old.Folders {
		if !slices.ContainsFunc(next.Folders, func(kept api.Folder) bool { return kept.Path == folder.Path }) {
			left = append(left, inside(old, folder.Path))
		}
	}
	err := m.save(b, func(r *store.Sandbox) {
		r.Folders, r.Hide, r.ShareDeps, r.Unshared = next.Folders, next.Hide, next.ShareDeps, slices.Concat(r.Unshared, left)
		r.Private = slices.DeleteFunc(slices.Clone(r.Private), func(path string) bool { return next.ShareDeps || !share.InPlace(next.Folders, path) })
	})
	if err == nil {
		m.clearPrivate(old)
	}
	return err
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
