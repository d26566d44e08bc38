// Package copies gives a sandbox private copies of folders, and brings chosen work back.
//
// What is sent (send.go) and what comes back (review.go, apply.go) are trees in checkpoint
// stores, whichever machine holds the files. For a copy on a server, the device that has the
// folder keeps a mirror of its store (outgoing.go, mirror.go), and reviews and applies from that.
// The server gathers it (inbox.go), and answers the device (arrived.go).
package copies

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
	"paddock/backend/git/transfer"
	"paddock/backend/internal/atomicfile"
)

// The name under which a copy's store keeps its base: what it and the folder last agreed on.
const baseName = "base"

// Manager keeps the copies of all sandboxes.
type Manager struct {
	// Dir is the real path of the folder that holds them.
	Dir   string
	Store *checkpoint.Store
	// OS is the computer's, and decides which names it can hold.
	OS string
	// Transit holds the mirrors of copies that lie on servers, and what lies in Inboxes, a folder.
	Transit *checkpoint.Store
	Inboxes string

	memories sync.Map // of *memory, by each copy's folder
}

// Subject is one folder that a sandbox has as a copy.
type Subject struct {
	SandboxID, Sandbox string
	Folder             string
	// Place is the path that the copy is filed under, if that is not Folder.
	Place string
	// Hidden is nil if the sandbox hides nothing. Its paths, like all here, are relative and have slashes.
	Hidden func(path string) bool
	// HiddenKey differs whenever Hidden does.
	HiddenKey string
	// Show names the files with keys that it gets as they are.
	Show []string
	// Nested are the folders in it that are shared on their own.
	Nested    []string
	ShareDeps bool
	// Inside lets use run programs in the sandbox, or in one like it. With outside they also need its files outside the copy.
	Inside func(ctx context.Context, outside bool, use func(transfer.Run) error) error
	// Alter is Inside for programs that write to the copy. It is nil if the sandbox cannot change that.
	Alter func(ctx context.Context, use func(transfer.Run) error) error
	// Task is set if the copy is a task's.
	Task *api.Task
	// Stop tells one time for which the sandbox is stopped from any other, and is nil while it may run. It may be nil itself.
	Stop func() <-chan struct{}
	// Scrub empties a folder as the sandbox's root, whose files the person may be unable to delete.
	Scrub func(ctx context.Context, path string) error

	// On a server, Sent is the id that a device gave the copy, and From is that device. Folder is then a path of the device's.
	Sent, From string
	// On that device, Holder is the server.
	Holder Holder
	Meter  Meter
}

func (s Subject) hasArrived() bool { return s.Sent != "" }
func (s Subject) isRemote() bool   { return s.Holder != nil }

// Copy is the private copy of one folder.
type Copy struct {
	Subject
	*memory
	manager *Manager
	dir     string
}

type memory struct {
	busy sync.Mutex           // guards the rest and the copy's state on disk; taken before any store
	logs map[string]inventory // by git folder

	// Of a copy on a server: the last survey, and those of its tips that the person's repository has.
	survey api.Survey
	merged []string
}

// state is state.json, a stored format: only add to it.
type state struct {
	// Unfinished is set while the copy is being made or deleted.
	Unfinished bool `json:"unfinished,omitempty"`
	// Applying is set while files are written to the original folder.
	Applying bool              `json:"applying,omitempty"`
	NotSent  []api.Unprotected `json:"notSent,omitempty"`
	Notes    []string          `json:"notes,omitempty"`
	// History says that the repository at the top was sent.
	History bool `json:"history,omitempty"`
	// Known are the commits that were sent or have come back, and the marks of tags that have and of changes that were dropped.
	Known []string `json:"known,omitempty"`
	// FixedModes says that the disk of the original folder keeps no modes, as exFAT does not.
	FixedModes bool `json:"fixedModes,omitempty"`
	// KeysOut is missing from a copy that was made with the keys in its files.
	KeysOut bool `json:"keysOut,omitempty"`
	// KeyFiles are the sorted paths of the files whose keys were kept out.
	KeyFiles []string `json:"keyFiles,omitempty"`
	// Applies are the times of the last ones, oldest first. The base before each is kept.
	Applies []time.Time `json:"applies,omitempty"`
	// Git are the settings that arrived with a copy on its server.
	Git *api.GitSettings `json:"git,omitempty"`
	// Branches are those that have come back, by their repository and ref in the copy.
	Branches map[string]branch `json:"branches,omitempty"`
	// Committed are the files that those have changed, by their spelled paths.
	Committed map[string]committed `json:"committed,omitempty"`
	// Sent has the last commit that was sent of each of the person's branches.
	Sent map[string]string `json:"sent,omitempty"`
	Task *TaskRecord       `json:"task,omitempty"`
}

// Of returns a copy, which need not be made yet.
func (m *Manager) Of(subject Subject) Copy {
	dir := m.place(subject.SandboxID, cmp.Or(subject.Place, subject.Folder))
	known, _ := m.memories.LoadOrStore(dir, &memory{})
	return Copy{subject, known.(*memory), m, dir}
}

func (c Copy) lock() (unlock func()) {
	c.busy.Lock()
	return c.busy.Unlock
}

// store is the one that holds the copy's trees.
func (c Copy) store() *checkpoint.Store {
	if c.isRemote() {
		return c.manager.Transit
	}
	return c.manager.Store
}

func with(store *checkpoint.Store, path string, use func(*checkpoint.Folder) error) error {
	folders, unlock, err := store.Lock(path)
	if err != nil {
		return err
	}
	defer unlock()
	return use(folders[0])
}

func (c Copy) withWork(use func(work *checkpoint.Folder) error) error {
	return with(c.store(), c.work(), use)
}

// open locks the computer's folder and the copy. A copy that has arrived from elsewhere has no folder here.
func (c Copy) open() (original, work *checkpoint.Folder, unlockAll func(), err error) {
	paths := []string{c.work(), c.Folder}
	if c.hasArrived() || c.isRemote() {
		paths = paths[:1]
	}
	folders, unlock, err := c.store().Lock(paths...)
	switch {
	case err != nil:
		return nil, nil, nil, err
	case c.hasArrived():
		return nil, folders[0], unlock, nil
	case !c.isRemote():
		return folders[1], folders[0], unlock, nil
	}
	originals, unlockOriginal, err := c.manager.Store.Lock(c.Folder)
	if err != nil {
		unlock()
		return nil, nil, nil, err
	}
	return originals[0], folders[0], func() { unlockOriginal(); unlock() }, nil
}

// load reads the state. Files with no state are somebody's work all the same.
func (c Copy) load() (s state, made bool, err error) {
	data, err := os.ReadFile(filepath.Join(c.dir, "state.json"))
	if err == nil {
		err = json.Unmarshal(data, &s)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return s, false, api.Errorf(api.CodeUnavailable, "What Paddock knows of the copy of %s cannot be read (%v).", c.Folder, err).
			Then("Its files are in %s.", c.work())
	}
	return s, !s.Unfinished && c.exists(), nil
}

func (c Copy) errElsewhere() error {
	return api.Errorf(api.CodeConflict, "%s was sent from %s, and only that device can apply to it.", c.Folder, c.From).
		Then("Apply there. From here you can download files, in the Files tab or with `paddock files get`.")
}

// made returns the state of a copy that is there. The caller holds c.busy.
func (c Copy) made() (state, error) {
	s, made, err := c.load()
	if err == nil && !made {
		err = api.Errorf(api.CodeConflict, "The copy of %s is not made yet.", c.Folder).Then("Start the sandbox, or wait until it runs.")
	}
	return s, err
}

func (c Copy) save(s state) error {
	data, err := json.Marshal(s)
	if err != nil {
		return err
	}
	return c.explain(atomicfile.Write(filepath.Join(c.dir, "state.json"), data, 0o600))
}

func (c Copy) errFull() error {
	return api.Errorf(api.CodeUnavailable, "The disk that holds %s is full, so there is no room for the copy of %s.", c.manager.Dir, c.Folder).
		Then("Free some space, and try again.")
}

func (c Copy) explain(err error) error {
	_, worded := errors.AsType[*api.Error](err)
	switch {
	case err == nil || worded || errors.Is(err, context.Canceled):
		return err
	case checkpoint.DiskFull(err):
		return c.errFull()
	}
	return api.Errorf(api.CodeUnavailable, "The copy of %s cannot be written (%v).", c.Folder, err).Then("Check %s, and try again.", c.dir)
}
