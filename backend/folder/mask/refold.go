package mask

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"

	"paddock/backend/folder/share"
	"paddock/backend/internal/watch"
	"paddock/backend/link"
)

// Arrival is folders that a running sandbox does not have yet. It is zero if there are none.
type Arrival struct {
	// Open starts a mounter that has them.
	Open OpenMounter
	// Paths are theirs inside.
	Paths []string
}

// SharesError is a mounter's failure to add or take out folders.
type SharesError struct {
	link.SharesFailure
	Cause string
}

func (e *SharesError) Error() string { return e.Cause }

// changeShares takes a silent mounter to have done a part.
func (m *mounter) changeShares(ctx context.Context, change link.Shares) error {
	switch failures, err := m.apply(ctx, []link.Mount{{Shares: &change}}); {
	case err != nil:
		return &SharesError{link.SharesFailure{Changed: true}, err.Error()}
	case len(failures) > 0:
		return &SharesError{failures[0].SharesFailure, failures[0].Cause}
	}
	return nil
}

// attach has the folders appear in the sandbox, with those of the mounts that lie in them. The caller holds m.mu.
func (m *Mounts) attach(a Arrival, wanted []link.Mount) error {
	if len(a.Paths) == 0 {
		return nil
	}
	helper, err := startMounter(m.ctx, a.Open)
	if err != nil {
		return &SharesError{Cause: err.Error()}
	}
	covers := slices.DeleteFunc(slices.Clone(wanted), func(mount link.Mount) bool {
		return mount.Unmount || !slices.Contains(a.Paths, mount.Folder)
	})
	if err = helper.changeShares(m.ctx, link.Shares{Attach: a.Paths, Covers: covers}); err != nil || m.mounter != nil {
		helper.close()
		return err
	}
	m.mounter = helper // which spares the start of another
	go m.replaceAtEnd(helper)
	return nil
}

// Refold follows a change of the sandbox's folders. Attached is true once it has those that arrive, whatever fails after that.
func (m *Mounts) Refold(arrival Arrival) (attached bool, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	s := m.Keys.settings()
	m.settings.Store(&s)
	maps.DeleteFunc(m.hidden, func(path string, _ bool) bool { return !share.InPlace(s.Folders, path) })
	for folder, f := range m.feeds {
		if !slices.Contains(s.inPlace(), folder) {
			f.end()
			delete(m.feeds, folder)
		}
	}
	share.MakePrivate(s.Folders, s.Private)
	for _, folder := range s.inPlace() {
		if m.feeds[folder] == nil {
			m.feeds[folder] = m.subscribe(folder)
			m.note(folder, watch.Changes{All: true})
		}
	}
	m.away = nil
	err = m.mountAfter(func(wanted []link.Mount) error {
		err := m.attach(arrival, wanted)
		attached = err == nil
		return err
	})
	if !attached {
		m.away = arrival.Paths
	}
	return attached, err
}

// folderFeed is the changes in one folder, which Mounts reacts to until end is called.
type folderFeed struct {
	*watch.Feed
	end func()
}

func (m *Mounts) subscribe(folder string) *folderFeed {
	feed := watch.Subscribe(folder, func(relative string) bool { return m.settings.Load().enters(filepath.Join(folder, relative)) })
	ctx, cancel := context.WithCancel(m.ctx)
	go func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-feed.Ready():
				m.update((*watch.Feed).Noticed, false)
			}
		}
	}()
	return &folderFeed{feed, func() { cancel(); feed.Close() }}
}

// Detach takes folders out of the sandbox, by their paths inside, with a mounter that has them. With end it kills
// the programs that use them. Unless its error says that nothing has changed, they get no mounts until the next Refold.
func (m *Mounts) Detach(open OpenMounter, paths []string, end bool) error {
	helper, err := startMounter(m.ctx, open)
	if err != nil {
		return &SharesError{Cause: err.Error()}
	}
	defer helper.close()
	m.mu.Lock()
	defer m.mu.Unlock()
	before := m.away
	m.away = slices.Concat(before, paths)
	if err = m.mount(); err == nil {
		err = helper.changeShares(m.ctx, link.Shares{Detach: paths, End: end})
	}
	if err != nil && !Changed(err) {
		m.away = before
		err = cmp.Or(m.mount(), err)
	}
	return err
}

// Changed reports whether a failure has left a sandbox with neither its old folders nor the new.
func Changed(err error) bool {
	failure, found := errors.AsType[*SharesError](err)
	return found && failure.Changed
}

// Refold has change give a running sandbox other folders, and looks at the files of those that join it.
// None of them is the sandbox's own, whatever its commands name meanwhile.
func (k *Keys) Refold(ctx context.Context, joining []string, change func()) {
	k.mu.Lock()
	k.joining = joining
	k.mu.Unlock()
	change()
	s := k.settings()
	k.lookThrough(ctx, s, slices.DeleteFunc(s.inPlace(), func(folder string) bool { return !slices.Contains(joining, folder) }))
	k.mu.Lock()
	defer k.mu.Unlock()
	k.joining = nil
	maps.DeleteFunc(k.kept, func(path string, _ *keptFile) bool { return !share.InPlace(s.Folders, path) })
}

// DetachOnce is Detach for folders that no Mounts knows of. It kills the programs that use them.
func DetachOnce(ctx context.Context, open OpenMounter, paths []string) error {
	helper, err := startMounter(ctx, open)
	if err != nil {
		return err
	}
	defer helper.close()
	return helper.changeShares(ctx, link.Shares{Detach: paths, End: true})
}
