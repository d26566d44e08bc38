package sandbox

import (
	"context"
	"log/slog"
	"path/filepath"
	"time"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/link"
	"paddock/backend/sandbox/diskcap"
	"paddock/backend/store"
)

const watchedReason = "No quota holds it: Paddock pauses the sandbox once it finds the cap reached, so a fast writer goes beyond it."

// diskLimit describes a disk cap, of which 0 is none.
func diskLimit(bytes int64) api.Limit {
	if bytes == 0 {
		return api.Limit{Held: api.NotHeld, Reason: "It has no disk cap."}
	}
	return api.Limit{Value: float64(bytes), Held: api.Watched, Reason: watchedReason}
}

// watchDisk follows a container until it stops, unless that is done already. The caller holds b.busy.
func (m *Manager) watchDisk(b *box, paused bool) {
	s := m.read(b)
	if s.record.Isolation != api.Container || s.disk.watch != nil {
		return
	}
	record, name := s.record, containerName(s.record)
	watch := diskcap.New(m.ctx, diskcap.Subject{
		Cap: int64(record.Limits.Disk.Value), File: filepath.Join(m.folder(record), "disk.json"), Started: b.launched, Paused: paused,
		Locate: func(ctx context.Context) (diskcap.Site, error) { return m.site(ctx, record) },
		Sizes: func(ctx context.Context) (map[api.DiskKind]int64, error) {
			measurer, err := ability[engine.Measurer](ctx, m, record)
			if err != nil {
				return nil, err
			}
			sizes, err := measurer.Sizes(ctx, name)
			return map[api.DiskKind]int64{api.DiskRoot: sizes.Root, api.DiskHome: sizes.Home}, err
		},
		Ask: func(ctx context.Context) (diskcap.Hearsay, bool) {
			ctx, cancel := context.WithTimeout(ctx, time.Second)
			defer cancel()
			var writes link.Writes
			session := m.read(b).session
			answered := session != nil && session.Call(ctx, link.OpWrites, nil, &writes) == nil
			return diskcap.Hearsay{Written: writes.Bytes, Starts: writes.Ends}, answered
		},
		Exposed: func() bool { return m.mustPause(b) },
		Pause: func(ctx context.Context, pause bool) error {
			pauser, err := ability[engine.Pauser](ctx, m, record)
			switch {
			case err != nil:
				return err
			case pause:
				return pauser.Pause(ctx, name)
			}
			return pauser.Resume(ctx, name)
		},
		Changed: func(before, now diskcap.Status) {
			if now.Problem != "" && now.Problem != before.Problem {
				slog.Warn("a sandbox's disk use is not held", "sandbox", record.Name, "error", now.Problem)
			}
			switch {
			case before.Paused == "" && now.Paused != "":
				m.setAside(b)
			case before.Paused != "" && now.Paused == "":
				m.takeUp(b)
			}
			m.parts.Changed()
		},
	})
	m.update(b, func(s *status) { s.disk.watch = watch })
	go watch.Run()
}

// ability reaches one ability of a sandbox's engine.
func ability[Ability any](ctx context.Context, m *Manager, record store.Sandbox) (Ability, error) {
	runner, err := m.runner(ctx, record)
	if err != nil {
		return *new(Ability), err
	}
	return engine.As[Ability](runner)
}

func (m *Manager) locate(ctx context.Context, record store.Sandbox) (engine.Location, error) {
	locator, err := ability[engine.Locator](ctx, m, record)
	if err != nil {
		return engine.Location{}, err
	}
	return locator.Locate(ctx, containerName(record))
}

// site lists the places that a sandbox can write to.
func (m *Manager) site(ctx context.Context, record store.Sandbox) (diskcap.Site, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	at, err := m.locate(ctx, record)
	site := diskcap.Site{First: at.First, Elsewhere: at.Home, Places: []diskcap.Place{
		{Kind: api.DiskRoot, Path: at.Root, Inside: "/"}, {Kind: api.DiskHome, Path: at.Home, Inside: link.HomeDir},
	}}
	if at.Home == "" {
		site.Elsewhere = m.parts.Home.Data // a VM keeps its disk in the user's home too
	}
	for _, folder := range record.Folders {
		place := diskcap.Place{Kind: api.DiskShared, Path: m.source(record, folder), Inside: inside(record, folder.Path)}
		if folder.Mode == api.Copy {
			place.Kind = api.DiskCopy
		}
		if site.Mounts = append(site.Mounts, place.Inside); folder.Mode != api.ReadOnly {
			site.Places = append(site.Places, place)
		}
	}
	return site, err
}

// endDisk runs once a container has stopped.
func (m *Manager) endDisk(b *box) {
	m.read(b).disk.watch.Close()
	var old diskState
	m.update(b, func(s *status) { old, s.disk = s.disk, diskState{} })
	old.release()
}

// describeDisk adds what the watch knows.
func describeDisk(s status, described api.Sandbox) api.Sandbox {
	if s.disk.watch == nil {
		return described
	}
	status := s.disk.watch.Status()
	described.DiskUsed = &status.Used
	if status.Problem != "" {
		described.Limits.Disk.Held, described.Limits.Disk.Reason = api.NotHeld, status.Problem
	}
	if status.Paused != "" && (s.state == api.Running || s.state == api.Paused) {
		described.State, described.Reason, described.PausedBy = api.Paused, errPaused(s).Error(), string(status.Paused)
	}
	return described
}

// Disk measures what a sandbox takes on disk, after deleting what it has written at and
// below the paths, if any. A paused sandbox that has room again goes on.
func (m *Manager) Disk(ctx context.Context, name string, remove []string) (api.DiskReport, error) {
	b, s, err := m.running(ctx, name)
	if b == nil {
		if b, _ = m.find(name); b == nil || !m.paused(b) {
			return api.DiskReport{}, err
		}
		s = m.read(b)
	}
	if s.disk.watch == nil {
		return api.DiskReport{}, api.Errorf(api.CodeInvalid, "With host isolation Paddock does not follow disk use.").Then("Use a container.")
	}
	return s.disk.watch.Report(remove)
}
