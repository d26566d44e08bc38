package sandbox

import (
	"context"
	"log/slog"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/engine/launch"
	"paddock/backend/folder/share"
	"paddock/backend/link"
	"paddock/backend/store"
)

func (m *Manager) runner(ctx context.Context, record store.Sandbox) (engine.Runner, error) {
	if record.Isolation == api.Host {
		return m.parts.Host, nil
	}
	return asleepIfOff(m.parts.Open(ctx, record.Endpoint))
}

func containerName(record store.Sandbox) string {
	return "paddock-" + record.Name + "-" + record.ID
}

// folder holds what the computer mounts into a sandbox, read-only.
func (m *Manager) folder(record store.Sandbox) string {
	return filepath.Join(m.parts.Home.Data, "sandboxes", record.ID)
}

func inside(record store.Sandbox, path string) string {
	if record.Isolation == api.Host {
		return path
	}
	return share.Inside(share.SystemOf(path), path)
}

func workdir(record store.Sandbox) string { return inside(record, record.Folders[0].Path) }

func hostname(record store.Sandbox) string { return strings.ReplaceAll(record.Name, ".", "-") }

// launch starts a sandbox's guest and links to it. The caller holds b.busy.
func (m *Manager) launch(b *box) (err error) {
	ctx, cancel := context.WithTimeout(m.ctx, engineTimeout)
	defer cancel()
	record := m.read(b).record
	m.endDisk(b) // of an earlier container
	if err := m.acceptFolders(b); err != nil {
		return err
	}
	defer func() {
		if err != nil && !api.HasCode(err, api.CodeNoEngine) { // else it may be running
			m.releasePlaces(b)
		}
	}()
	if err := m.wake(ctx, record); err != nil {
		return err
	}
	runner, err := m.runner(ctx, record)
	if err != nil {
		return err
	}
	if err := m.findPrivate(ctx, b); err != nil {
		return err
	}
	record = m.read(b).record
	defer func() {
		if err != nil {
			m.historyOf(record).Unfollow()
		}
	}()
	if err := m.beginWork(ctx, b); err != nil {
		return err
	}
	if err := m.noteGit(record); err != nil {
		return err
	}
	spec, err := m.spec(record)
	if err != nil {
		return err
	}
	if err := runner.Run(ctx, spec); err != nil {
		return err
	}
	b.launched = true
	defer func() { b.launched = false }()
	if err := m.connect(ctx, b, runner); err != nil {
		_ = runner.Stop(ctx, spec.Name) // the link's error says more
		return err
	}
	return nil
}

func (m *Manager) hello(record store.Sandbox) link.Hello {
	hello := link.Hello{Workdir: workdir(record), Seeds: map[string]string{}}
	for _, folder := range record.Folders {
		hello.Shares = append(hello.Shares, api.Folder{Path: inside(record, folder.Path), Mode: folder.Shown().Mode})
	}
	if record.Isolation == api.Container {
		hello.UID, hello.GID = launch.Owner()
		hello.Env = slices.Concat([]string{"HOME=" + link.HomeDir, "LANG=C.UTF-8", "HOSTNAME=" + hostname(record)},
			record.Packages.Env, m.parts.Access.Environment(record.Name))
		m.greetNetwork(record, &hello)
		m.greetAgents(record, &hello)
	}
	for name, value := range record.Env {
		hello.Env = append(hello.Env, name+"="+value)
	}
	return hello
}

// connect links to a running guest, reads its caps back, and watches the link.
func (m *Manager) connect(ctx context.Context, b *box, runner engine.Runner) error {
	record := m.read(b).record
	session, shown, err := launch.Connect(ctx, runner, containerName(record), m.hello(record), func(stream *link.Stream, request link.Request) error {
		return m.answerGuest(b, stream, request)
	})
	if err != nil {
		return err
	}
	err = m.judgeCaps(ctx, b, shown)
	if err == nil {
		err = m.cover(ctx, b, session) // before anything can be started in it
	}
	if err == nil {
		err = m.finishChange(ctx, b, session)
	}
	if err != nil {
		session.Close()
		return err
	}
	m.update(b, func(s *status) { s.session = session })
	m.followFolders(b)
	m.watchDisk(b, false)
	m.serveNetwork(b, session)
	go m.guardGit(b, session)
	if record.Isolation == api.Container {
		go m.watchStall(b, session, runner)
	}
	go m.followAgents(b, session)
	m.watchIdle(b, session)
	m.catchUpAddOns(ctx, b)
	m.startContainers(ctx, b, session)
	m.tendSetup(b, session)
	go m.relink(b, session, b.launched)
	return nil
}

func (m *Manager) disconnect(b *box) {
	var session *link.Session
	m.update(b, func(s *status) { session, s.session, s.usage = s.session, nil, nil })
	if session != nil {
		session.Close()
	}
}

// Refresh gives running sandboxes the placeholders of the keys as they are now.
// Processes that start from now on see them.
func (m *Manager) Refresh(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	var refreshes sync.WaitGroup
	for _, b := range m.all() {
		refreshes.Go(func() {
			if err := m.refresh(ctx, b); err != nil {
				slog.Warn("a sandbox keeps its old variables until it reconnects", "error", err)
			}
		})
	}
	refreshes.Wait()
	m.parts.Relay.Reconsider()
}

func (m *Manager) refresh(ctx context.Context, b *box) error {
	if s := m.read(b); s.session != nil {
		if _, err := m.agentFiles(s.record); err != nil {
			return err
		}
		return s.session.Call(ctx, link.OpHello, m.hello(s.record), nil)
	}
	return nil
}
