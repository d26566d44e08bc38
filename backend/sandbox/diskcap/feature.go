package diskcap

import (
	"context"
	"errors"
	"log/slog"
	"path/filepath"
	"sync/atomic"
	"time"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/engine/recreate"
	"paddock/backend/link"
	"paddock/backend/sandbox"
	"paddock/backend/text/quantity"
)

// Feature watches one sandbox's container from its first link until it stops. It alone pauses and resumes it.
type Feature struct {
	sandbox.Hooks
	Sandbox *sandbox.Sandbox
	// Source is where a shared folder's files lie on the computer.
	Source func(api.Folder) string
	// Exposed is Subject's.
	Exposed func() bool

	watch atomic.Pointer[Watch]
}

// Linked implements sandbox.Feature.
func (f *Feature) Linked(_ context.Context, l *sandbox.Link) error {
	f.follow(l.NewGuest, false)
	return nil
}

// FoundPaused implements sandbox.Feature.
func (f *Feature) FoundPaused(context.Context) { f.follow(false, true) }

// Stopped implements sandbox.Feature.
func (f *Feature) Stopped(bool) {
	f.watch.Swap(nil).Close()
	f.Sandbox.SetPause(nil)
}

// Removed implements sandbox.Feature.
func (f *Feature) Removed(context.Context) error {
	f.watch.Swap(nil).Close()
	return nil
}

// follow keeps the watch that there is, unless the container is new, or was paused or resumed behind its back.
func (f *Feature) follow(started, paused bool) {
	s, watch := f.Sandbox, f.watch.Load()
	if !s.Can().Cap || s.Can().Apart || watch != nil && !started && paused == (watch.Status().Paused != "") {
		return
	}
	watch.Close()
	f.watchAnew(started, paused)
}

func (f *Feature) watchAnew(started, paused bool) {
	s := f.Sandbox
	watch := New(s.Context(), Subject{
		Cap: int64(s.Record().Limits.Disk.Value), File: filepath.Join(s.Dir(), "disk.json"), Started: started, Paused: paused,
		Locate: f.site, Sizes: f.sizes, Ask: f.ask, Exposed: f.Exposed, Pause: f.setPaused, Changed: f.changed,
	})
	f.watch.Store(watch)
	f.changed(Status{}, watch.Status())
	go watch.Run()
}

func (f *Feature) sizes(ctx context.Context) (map[api.DiskKind]int64, error) {
	measurer, err := sandbox.Ability[engine.Measurer](ctx, f.Sandbox)
	if err != nil {
		return nil, err
	}
	sizes, err := measurer.Sizes(ctx, f.Sandbox.Container())
	return map[api.DiskKind]int64{api.DiskRoot: sizes.Root, api.DiskHome: sizes.Home}, err
}

func (f *Feature) ask(ctx context.Context) (ReportedUsage, bool) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	var writes link.Writes
	status := f.Sandbox.Status()
	answered := status.Link != nil && status.Pause == nil && status.Link.Call(ctx, link.OpWrites, nil, &writes) == nil
	return ReportedUsage{Written: writes.Bytes, Starts: writes.Ends}, answered
}

func (f *Feature) setPaused(ctx context.Context, pause bool) error {
	pauser, err := sandbox.Ability[engine.Pauser](ctx, f.Sandbox)
	switch {
	case err != nil:
		return err
	case pause:
		return pauser.Pause(ctx, f.Sandbox.Container())
	}
	return pauser.Resume(ctx, f.Sandbox.Container())
}

func (f *Feature) changed(before, now Status) {
	if now.Problem != "" && now.Problem != before.Problem {
		slog.Warn("a sandbox's disk use is not held", "sandbox", f.Sandbox.Name, "error", now.Problem)
	}
	if now.Paused == "" {
		f.Sandbox.SetPause(nil)
		return
	}
	f.Sandbox.SetPause(&sandbox.Pause{Reason: f.explain(now), Resume: func() error { return f.watch.Load().Resume() }})
}

func (f *Feature) explain(status Status) *api.Error {
	name, limit := f.Sandbox.Name, int64(f.Sandbox.Record().Limits.Disk.Value)
	switch status.Paused {
	case Unprotected:
		return api.Errorf(api.CodeUnprotected, "The sandbox %s is paused, since no checkpoint holds all that it could change.", name).
			Then("Its card says why (`paddock approvals`). Fix that or answer the card, or run `paddock set %s --unprotected`.", name)
	case DiskFull:
		return api.Errorf(api.CodeConflict, "The sandbox %s is paused, as it was filling the computer's disk, of which %s is left.",
			name, quantity.Size(status.Free)).
			Then("It goes on once there is room: see what it takes with `paddock disk %s`, or free space elsewhere.", name)
	}
	return api.Errorf(api.CodeConflict, "The sandbox %s is paused at its disk cap: it takes %s of %s.",
		name, quantity.Size(status.Used), quantity.Size(limit)).
		Then("Free space with `paddock disk %s`, or raise the cap with `paddock set %[1]s --disk SIZE`.", name)
}

// site lists the places that the sandbox can write to.
func (f *Feature) site(ctx context.Context) (Site, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	s := f.Sandbox
	at, err := s.Locate(ctx)
	site := Site{First: at.First, Elsewhere: at.Home, Places: []Place{
		{Kind: api.DiskRoot, Path: at.Root, Inside: "/"}, {Kind: api.DiskHome, Path: at.Home, Inside: link.HomeDir},
	}}
	if err == nil {
		site.Carried, err = f.carried(ctx)
	}
	if at.Home == "" {
		site.Elsewhere = s.Manager.Home.Data // a VM keeps its disk in the user's home too
	}
	for _, folder := range s.Record().Folders {
		place := Place{Kind: api.DiskShared, Path: f.Source(folder), Inside: s.Inside(folder.Path)}
		if folder.Mode == api.Copy {
			place.Kind = api.DiskCopy
		}
		if site.Mounts = append(site.Mounts, place.Inside); folder.Mode != api.ReadOnly {
			site.Places = append(site.Places, place)
		}
	}
	return site, err
}

// carried is what the image that was saved of its last container holds beyond the one that it began as.
func (f *Feature) carried(ctx context.Context) (int64, error) {
	s := f.Sandbox
	on, err := s.Engine(ctx)
	measurer, keepsImages := on.(engine.ImageMeasurer)
	if err != nil || !keepsImages {
		return 0, err
	}
	saved, err := on.ImageID(ctx, recreate.SavedRef(s.Container()))
	if saved == "" {
		return 0, err
	}
	origin, err := on.ImageID(ctx, s.Record().ImageID)
	if origin == "" {
		return 0, err
	}
	now, err := measurer.LayerBytes(ctx, saved)
	before, originErr := measurer.LayerBytes(ctx, origin)
	return max(0, now-before), errors.Join(err, originErr)
}

// Used is the bytes that count against the cap, as last counted.
func (f *Feature) Used() int64 { return f.watch.Load().Status().Used }

// SetCap pauses or resumes a sandbox at once. One that is stopped reads its cap when it starts.
func (f *Feature) SetCap(bytes int64) error {
	watch := f.watch.Load()
	if watch == nil {
		return nil
	}
	defer watch.republish() // the reason of a pause names the cap
	return watch.SetCap(bytes)
}

func (w *Watch) republish() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if status := w.Status(); w.ctx.Err() == nil {
		w.subject.Changed(status, status)
	}
}

// Reconsider pauses or resumes the sandbox after the answer of Exposed has changed.
func (f *Feature) Reconsider() {
	if watch := f.watch.Load(); watch != nil {
		if err := watch.Reconsider(); err != nil {
			slog.Warn("a sandbox whose changes cannot be undone was not paused, or not resumed", "sandbox", f.Sandbox.Name, "error", err)
		}
	}
}

// Describe implements sandbox.Feature.
func (f *Feature) Describe(status sandbox.Status, described *api.Sandbox) {
	watch := f.watch.Load()
	if watch == nil {
		return
	}
	now := watch.Status()
	if described.DiskUsed = &now.Used; status.Pause != nil {
		described.PausedBy = string(now.Paused)
	}
	if now.Problem != "" {
		described.Limits.Disk.Held, described.Limits.Disk.Reason = api.NotHeld, now.Problem
	}
}

// Report measures what the sandbox takes on disk, after deleting what it has written at and below the paths, if any.
// A paused sandbox that has room again goes on.
func (f *Feature) Report(ctx context.Context, remove []string) (api.DiskReport, error) {
	if _, release, err := f.Sandbox.Use(ctx); err == nil {
		defer release()
	} else if f.Sandbox.Status().Pause == nil {
		return api.DiskReport{}, err
	}
	watch := f.watch.Load()
	if f.Sandbox.Can().Apart {
		return api.DiskReport{}, api.Errorf(api.CodeInvalid, "On a cluster Paddock does not follow disk use: the sandbox has its own volume.").
			Then("Run df or du in the sandbox.")
	}
	if watch == nil {
		return api.DiskReport{}, api.Errorf(api.CodeInvalid, "With host isolation Paddock does not follow disk use.").Then("Use a container.")
	}
	return watch.Report(remove)
}
