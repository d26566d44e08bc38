package folders

import (
	"context"
	"log/slog"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/engine/launch"
	"paddock/backend/folder/mask"
	"paddock/backend/folder/share"
	"paddock/backend/link"
	"paddock/backend/network/relay"
	"paddock/backend/network/secret"
	"paddock/backend/sandbox"
	"paddock/backend/store"
)

// Masks keeps hidden files, files with keys and the computer's dependency folders out of a sandbox.
type Masks struct {
	sandbox.Hooks
	Sandbox *sandbox.Sandbox
	Copies  *Copies
	Vault   *secret.Vault
	// Rewrite brings what the agents are told of Notice up to date.
	Rewrite func()
	// Checkpoint stores what the sandbox can now write to.
	Checkpoint func(context.Context)

	open   sync.Once
	opened *mask.Keys
	mounts atomic.Pointer[mask.Mounts]
	// stopPassing ends the passing on of edits. Only the Supervisor uses it.
	stopPassing context.CancelFunc

	mu       sync.Mutex // guards the rest
	reported api.Covers
	// copied are the files with keys that its copies lack.
	copied []string
	// ignoreCase are its folders on a disk that ignores case.
	ignoreCase []string
}

// keys decides which files with keys are kept out. It is read from disk when it is first wanted.
func (f *Masks) keys() *mask.Keys {
	f.open.Do(func() {
		file := filepath.Join(f.Sandbox.Dir(), "key-files.json")
		f.opened = mask.OpenKeys(file, func() mask.Settings { return settingsOf(f.Sandbox.Record()) }, f.Vault.Values)
	})
	return f.opened
}

func settingsOf(record store.Sandbox) mask.Settings {
	return mask.Settings{Folders: record.Folders, Hide: record.Hide, Show: record.Show, Private: record.Private}
}

// Mounts are those of the last link. Where there are none it is nil, which is safe to call.
func (f *Masks) Mounts() *mask.Mounts { return f.mounts.Load() }

// AddKeys gives a grant the keys of the files that are kept out.
func (f *Masks) AddKeys(grant *relay.Grant) {
	grant.FileSecrets = f.keys().RelayKeys(f.Vault, f.Sandbox.Name)
}

// Prepare works out, before the start's checkpoint, which dependency folders are the sandbox's own and which files stay out.
func (f *Masks) Prepare(ctx context.Context, _ *engine.Spec) (err error) {
	s, record := f.Sandbox, f.Sandbox.Record()
	if !s.Can().Mount || s.Can().Apart {
		return nil
	}
	var private []string
	if !record.ShareDeps {
		if private, err = share.FindPrivate(ctx, record.Folders, record.Hide); err != nil {
			return err
		}
	}
	if len(private)+len(record.Private) > 0 {
		if err := s.Save(func(r *store.Sandbox) { r.Private = private }); err != nil {
			return err
		}
		share.MakePrivate(record.Folders, private)
	}
	f.keys().Reset(ctx)
	if err := ctx.Err(); err != nil {
		return err
	}
	return launch.WriteMaskSources(s.BootDir())
}

// Linked mounts the masks and the private folders, and keeps them in place while the link lasts.
func (f *Masks) Linked(ctx context.Context, l *sandbox.Link) error {
	s := f.Sandbox
	if s.Can().Apart { // it has copies and a workspace alone, in which nothing is to be masked
		if f.readCopies() {
			f.Rewrite()
		}
		return nil
	}
	keeping, release := context.WithCancel(l.Context)
	defer context.AfterFunc(ctx, release)()
	err := f.cover(keeping, l, func() error {
		mounts := &mask.Mounts{
			Sandbox: s.Name, Keys: f.keys(), Mounter: f.OpenMounter, BootFolder: s.BootDir(), Fail: func(err error) { f.stopExposed(l, err) },
			Report: func(state api.Covers) {
				if keeping.Err() == nil {
					f.report(state)
				}
			},
		}
		err := f.startMounts(keeping, l, mounts)
		if err == nil {
			f.mounts.Store(mounts)
		}
		return err
	})
	if err != nil {
		release()
	}
	return err
}

// cover does all that goes with the mounting of the folders that the sandbox has now. It lasts until ctx ends, or the next call.
func (f *Masks) cover(ctx context.Context, l *sandbox.Link, mount func() error) error {
	s, record := f.Sandbox, f.Sandbox.Record()
	if !s.Can().Mount {
		f.report(api.Covers{Exposed: mask.Exposed(ctx, record.Folders)})
		return nil
	}
	copied, ignoreCase := f.readCopies(), ignoringCase(record.Folders)
	f.mu.Lock()
	f.ignoreCase = ignoreCase
	f.mu.Unlock()
	if err := mount(); err != nil {
		return err
	}
	if err := f.protectPrivate(ctx); err != nil {
		return err
	}
	if copied {
		f.Rewrite()
	}
	if f.stopPassing != nil {
		f.stopPassing()
	}
	if record.InVM {
		ctx, f.stopPassing = context.WithCancel(ctx)
		mask.PassOnEdits(ctx, record.Folders, func(ctx context.Context, paths []string) {
			ctx, cancel := context.WithTimeout(ctx, time.Second)
			defer cancel()
			_ = l.Call(ctx, link.OpTouch, paths, nil) // at worst a watcher misses an edit
		})
	}
	return nil
}

// readCopies notes the files with keys that were left out of the copies, and reports whether there are any.
func (f *Masks) readCopies() bool {
	var copied []string
	var files []*mask.File
	for _, c := range f.Copies.all() {
		paths, read := c.Keys().KeptOut()
		copied, files = append(copied, paths...), append(files, read...)
	}
	f.keys().SetCopied(files)
	f.mu.Lock()
	defer f.mu.Unlock()
	f.copied = copied
	return len(copied) > 0
}

func (f *Masks) report(state api.Covers) {
	f.mu.Lock()
	before := f.reported
	f.reported = state
	f.mu.Unlock()
	if !slices.Equal(before.KeptOut, state.KeptOut) {
		f.Rewrite()
	}
	if !reflect.DeepEqual(before, state) {
		f.Sandbox.Announce()
	}
}

// stopExposed stops a sandbox that can reach what it must not.
func (f *Masks) stopExposed(l *sandbox.Link, cause error) {
	defer l.Close() // which ends the commands that wait for their masks
	_, err := f.Sandbox.Do(func(v *sandbox.Supervisor) error {
		if v.Status().Link != l {
			return nil
		}
		return v.Fail(api.Errorf(api.CodeUnavailable, "Paddock stopped it, as a file was no longer hidden or a folder no longer private.").
			Then("%s", api.AsError(cause).Error()))
	})
	if err != nil {
		slog.Error("a sandbox that has lost a mount does not stop", "sandbox", f.Sandbox.Name, "error", err)
	}
}

// change needs no restart, as masks can be mounted in a running sandbox, and stand-ins unmounted.
// It comes before the change is stored, so that one that cannot be mounted is refused.
func (f *Masks) change(c *sandbox.Change, next store.Sandbox) {
	s, old := f.Sandbox, c.Before.Record
	if slices.Equal(next.Hide, old.Hide) && slices.Equal(next.Show, old.Show) {
		return
	}
	edit := func(r *store.Sandbox) { r.Hide, r.Show = next.Hide, next.Show }
	c.Edit(edit)
	c.At(sandbox.BeforeStore, func(ctx context.Context) error {
		mounts := f.Mounts()
		if s.Status().Link == nil || mounts == nil {
			return nil
		}
		c.At(sandbox.NotStored, func(context.Context) error {
			s.Note(func(r *store.Sandbox) { r.Hide, r.Show = old.Hide, old.Show })
			return mounts.Reload()
		})
		if s.Note(edit); len(without(next.Show, old.Show)) > 0 {
			f.Checkpoint(ctx) // a file is stored before the sandbox can write to it
		}
		if err := launch.WriteMaskSources(s.BootDir()); err != nil {
			return err
		}
		return mounts.Reload()
	})
}

// Removed implements sandbox.Feature.
func (f *Masks) Removed(context.Context) error {
	f.clearPrivate(f.Sandbox.Record(), nil)
	return nil
}

// clearPrivate removes the empty folders that the sandbox has mounted on, but for those that it keeps or another one uses.
func (f *Masks) clearPrivate(old store.Sandbox, kept []string) {
	unused := without(old.Private, kept)
	for _, other := range f.Sandbox.Manager.All() {
		if other != f.Sandbox {
			unused = without(unused, other.Record().Private)
		}
	}
	share.ClearPrivate(old.Folders, unused)
}

func (f *Masks) describe(status sandbox.Status) api.Covers {
	f.mu.Lock()
	described, copied, ignoreCase := f.reported, f.copied, f.ignoreCase
	f.mu.Unlock()
	if status.Link == nil {
		described = api.Covers{
			Private: status.Record.Private, KeptOut: described.KeptOut, KeptOutCount: described.KeptOutCount, Exposed: described.Exposed,
		}
	}
	described.Private, described.Masked = append([]string{}, described.Private...), append([]string{}, described.Masked...)
	described.KeptOut, described.KeptOutCount = mask.FirstListed(slices.Concat(described.KeptOut, copied)), described.KeptOutCount+len(copied)
	described.IgnoreCase, described.PrivateBypassed = ignoreCase, status.Record.PrivateBypassed && len(described.Private) > 0
	described.Notice = share.Notice(status.Record.Private, status.Record.Hide, described.KeptOut)
	return described
}

// Describe implements sandbox.Feature.
func (f *Masks) Describe(status sandbox.Status, described *api.Sandbox) {
	described.Covers = f.describe(status)
}

// Notice is what an agent is told of its folders.
func (f *Masks) Notice() string { return f.describe(f.Sandbox.Status()).Notice }
