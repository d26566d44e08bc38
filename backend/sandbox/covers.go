package sandbox

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"log/slog"
	"path/filepath"
	"reflect"
	"slices"
	"time"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/engine/launch"
	"paddock/backend/folder/mask"
	"paddock/backend/folder/share"
	"paddock/backend/link"
	"paddock/backend/store"
)

// covers is the state of a sandbox's masks and private folders.
type covers struct {
	keys *mask.Keys
	// mounts is that of its last link. It is nil with host isolation.
	mounts   *mask.Mounts
	reported api.Covers
	// copied are the files with keys that its copies lack.
	copied []string
}

func describeCovers(s status) (described api.Covers) {
	described = s.covers.reported
	if s.session == nil {
		described = api.Covers{Private: s.record.Private, KeptOut: described.KeptOut, KeptOutCount: described.KeptOutCount, Exposed: described.Exposed}
	}
	described.Private, described.Masked = append([]string{}, described.Private...), append([]string{}, described.Masked...)
	described.KeptOut, described.KeptOutCount = keptOut(s), described.KeptOutCount+len(s.covers.copied)
	described.Notice = notice(s)
	return described
}

func keptOut(s status) []string {
	return mask.FirstListed(slices.Concat(s.covers.reported.KeptOut, s.covers.copied))
}

// notice is what an agent is told of its folders.
func notice(s status) string { return share.Notice(s.record.Private, s.record.Hide, keptOut(s)) }

// noticeOf is notice for a record that may be newer than the sandbox's own.
func (m *Manager) noticeOf(record store.Sandbox) string {
	var s status
	if b, err := m.find(record.Name); err == nil {
		s = m.read(b)
	}
	s.record = record
	return notice(s)
}

// keysOf is what decides which of a container's files with keys are kept out.
func (m *Manager) keysOf(b *box) *mask.Keys {
	if keys := m.read(b).covers.keys; keys != nil {
		return keys
	}
	opened := mask.OpenKeys(filepath.Join(m.folder(m.read(b).record), "key-files.json"), func() mask.Settings {
		return maskSettings(m.read(b).record)
	}, m.parts.Vault.Values)
	m.update(b, func(s *status) {
		s.covers.keys = cmp.Or(s.covers.keys, opened)
		opened = s.covers.keys
	})
	return opened
}

func (m *Manager) bootFolder(record store.Sandbox) string {
	return filepath.Join(m.folder(record), "boot")
}

// findPrivate works out, before a start and its checkpoint, which dependency folders are the sandbox's own and which files stay out.
func (m *Manager) findPrivate(ctx context.Context, b *box) (err error) {
	record := m.read(b).record
	if record.Isolation == api.Host {
		return nil
	}
	var private []string
	if !record.ShareDeps {
		if private, err = share.FindPrivate(ctx, record.Folders, record.Hide); err != nil {
			return err
		}
	}
	if len(private)+len(record.Private) > 0 {
		if err := m.save(b, func(r *store.Sandbox) { r.Private = private }); err != nil {
			return err
		}
		share.MakePrivate(record.Folders, private)
	}
	m.keysOf(b).Reset(ctx)
	return ctx.Err()
}

// clearPrivate removes the empty folders that a sandbox once mounted on, unless one still does.
func (m *Manager) clearPrivate(record store.Sandbox) {
	unused := record.Private
	for _, other := range m.all() {
		unused = without(unused, m.read(other).record.Private)
	}
	share.ClearPrivate(record.Folders, unused)
}

// cover mounts a running sandbox's masks and private folders, and keeps them in place while the link lasts. The caller holds b.busy.
func (m *Manager) cover(ctx context.Context, b *box, session *link.Session) error {
	record := m.read(b).record
	if record.Isolation == api.Host {
		exposed := mask.Exposed(ctx, record.Folders)
		m.update(b, func(s *status) { s.covers.reported = api.Covers{Exposed: exposed} })
		return nil
	}
	var copied []string
	var files []*mask.File
	for _, c := range m.copiesOf(record, record.Folders) {
		paths, read := c.KeptOut()
		copied, files = append(copied, paths...), append(files, read...)
	}
	keeping, release := session.While(m.ctx, link.ErrBroken)
	mounts := &mask.Mounts{
		Keys: m.keysOf(b), Mounter: m.mounterOf(record), BootFolder: m.bootFolder(record),
		Report: func(state api.Covers) { m.reportCovers(keeping, b, state) },
		Fail:   func(err error) { m.stopExposed(b, session, err) },
	}
	mounts.Keys.SetCopied(files)
	m.update(b, func(s *status) { s.covers.copied = copied })
	defer context.AfterFunc(ctx, release)()
	if err := mounts.Start(keeping); err != nil {
		release()
		return err
	}
	m.update(b, func(s *status) { s.covers.mounts = mounts })
	if len(copied) > 0 {
		m.tellAgent(b)
	}
	if record.InVM {
		mask.PassOnEdits(keeping, record.Folders, func(ctx context.Context, paths []string) {
			ctx, cancel := context.WithTimeout(ctx, time.Second)
			defer cancel()
			_ = session.Call(ctx, link.OpTouch, paths, nil) // at worst a watcher misses an edit
		})
	}
	return nil
}

// awaitMasks holds back a hook that has waited for the service, until the sandbox is reconnected and its masks are checked.
func (m *Manager) awaitMasks(b *box) {
	select {
	case <-m.read(b).settled:
	case <-m.ctx.Done():
	}
}

// withMasks makes sure of the masks for a command whose checkpoint is taken, and returns what ends both.
func (m *Manager) withMasks(b *box, endTracking func()) (end func()) {
	endCall := m.read(b).covers.mounts.Call()
	return func() {
		endCall()
		endTracking()
	}
}

func (m *Manager) reportCovers(keeping context.Context, b *box, state api.Covers) {
	before := m.read(b).covers.reported
	if keeping.Err() != nil || reflect.DeepEqual(before, state) {
		return
	}
	m.update(b, func(s *status) { s.covers.reported = state })
	if !slices.Equal(before.KeptOut, state.KeptOut) {
		m.tellAgent(b)
	}
}

// tellAgent rewrites the notes that an agent reads when it starts.
func (m *Manager) tellAgent(b *box) {
	if _, err := m.agentFiles(m.read(b).record); err != nil {
		slog.Warn("an agent's notes are out of date", "sandbox", m.read(b).record.Name, "error", err)
	}
}

func (m *Manager) mounterOf(record store.Sandbox) mask.OpenMounter {
	return func(ctx context.Context) (io.ReadWriteCloser, error) {
		eng, err := m.parts.Open(ctx, record.Endpoint)
		if err != nil {
			return nil, err
		}
		image, err := m.emptyImage(ctx, eng)
		if err != nil {
			return nil, err
		}
		return eng.Mounter(ctx, engine.Spec{
			Name: containerName(record), Image: image, Labels: m.parts.Loader.Labels("mounter"),
			Mounts: []engine.Mount{{Source: m.bootFolder(record), Target: link.BootDir, ReadOnly: true}},
		})
	}
}

// emptyImage is the mounter's, so that nothing but the guest can run with its rights.
func (m *Manager) emptyImage(ctx context.Context, eng engine.Engine) (string, error) {
	ref := m.parts.Loader.ImageRef("empty")
	if id, err := eng.ImageID(ctx, ref); id != "" || err != nil {
		return ref, err
	}
	const emptyArchive = 1024 // zeros
	return ref, eng.Import(ctx, bytes.NewReader(make([]byte, emptyArchive)), ref, m.parts.Loader.Labels("mounter"))
}

// writeMasks puts what masks are made of beside the guest.
func (m *Manager) writeMasks(record store.Sandbox) error {
	if err := launch.WriteFiles(m.bootFolder(record), map[string]string{link.MaskFile: ""}); err != nil {
		return err
	}
	return launch.WriteFiles(filepath.Join(m.bootFolder(record), link.MaskFolder), nil)
}

// stopExposed stops a sandbox that can reach what it must not.
func (m *Manager) stopExposed(b *box, session *link.Session, cause error) {
	defer session.Close() // which ends the commands that wait for their masks
	b.busy.Lock()
	defer b.busy.Unlock()
	if m.read(b).session != session {
		return
	}
	if err := m.stop(b); err != nil {
		slog.Error("a sandbox that has lost a mount does not stop", "sandbox", m.read(b).record.Name, "error", err)
		return
	}
	m.setState(b, api.Failed, api.Errorf(api.CodeUnavailable, "Paddock stopped it, as a file was no longer hidden or a folder no longer private.").
		Then("%s", api.AsError(cause).Error()))
}
