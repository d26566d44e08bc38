// Package guard keeps what an agent writes into a repository from being run
// by the computer's git. It sets aside new hooks, settings that can run a program
// and redirections of .git, and asks the person about each.
//
// It never runs git, and opens files only through an os.Root on a shared folder.
package guard

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"path/filepath"
	"sync"
	"time"

	"paddock/backend/agent/approval"
	"paddock/backend/folder/place"
)

const (
	tick = 300 * time.Millisecond
	// In one tick a tree polls, and reads changed folders, for at most this long.
	pollTime, readTime = 10 * time.Millisecond, 200 * time.Millisecond
	// unhurried is for a start and a stop, which must see everything.
	unhurried = 5 * time.Minute
	// A survey is repeated after this long regardless, as a write through mmap leaves no trace.
	surveyLife = 10 * time.Second
)

// Approver shows a request to the person until they answer it or ctx ends.
type Approver interface {
	Decide(ctx context.Context, request approval.Request) (approval.Ruling, error)
}

// Guard watches the live folders of all sandboxes.
type Guard struct {
	ctx       context.Context
	approver  Approver
	storage   storage
	data      string
	personal  []string
	subscribe func(folder string) feed
	wake      chan struct{}
	pace      pace

	mu       sync.Mutex // guards all below; the Approver is never called with it held
	state    *state
	disk     disk
	survey   *survey
	surveyed time.Time
	suspects map[string]suspicion // by path
	records  map[string]*record   // by id

	followers map[string]func([]string) // by sandbox
	told      []string                  // to them
}

// Open takes up what an earlier service left in the data folder: the folders that it watched, and
// the questions that wait. personal are the person's own config files. It works until ctx ends.
func Open(ctx context.Context, data string, personal []string, approver Approver) (*Guard, error) {
	g, err := open(ctx, data, personal, approver)
	if err == nil {
		go g.run()
	}
	return g, err
}

func open(ctx context.Context, data string, personal []string, approver Approver) (*Guard, error) {
	storage, err := openStorage(filepath.Join(data, "git-guard"))
	if err == nil {
		data, err = filepath.EvalSymlinks(data)
	}
	if err != nil {
		return nil, err
	}
	g := &Guard{
		ctx: ctx, approver: approver, storage: storage, data: data, personal: personal, wake: make(chan struct{}, 1),
		state: newState(), disk: disk{}, records: map[string]*record{}, followers: map[string]func([]string){},
	}
	g.subscribe, g.pace.noticed = g.pace.subscribe, make(chan struct{}, 1)
	if err := storage.read(stateFile, g.state); err != nil && !errors.Is(err, fs.ErrNotExist) {
		slog.Error("the git guard's state is damaged, so it starts afresh", "error", err)
		g.state = newState()
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, id := range storage.names(asideDir) {
		r := new(record)
		if err := storage.read(filepath.Join(asideDir, id), r); err != nil {
			slog.Error("a record of the git guard cannot be read", "id", id, "error", err)
			continue
		}
		g.records[r.ID] = r
	}
	for id, h := range g.state.Holders {
		if h.Passing {
			go g.End(id)
		}
	}
	g.showCards()
	return g, nil
}

func (g *Guard) run() {
	for {
		var next <-chan time.Time
		var noticed <-chan struct{}
		if g.step() {
			next, noticed = g.pace.wait(g.unfinished())
		}
		select {
		case <-next:
		case <-noticed:
			time.Sleep(tick / 2) // the first event is often that of an empty file
		case <-g.wake:
		case <-g.ctx.Done():
			g.mu.Lock()
			defer g.mu.Unlock()
			for path, t := range g.disk {
				t.close()
				delete(g.disk, path)
			}
			return
		}
	}
}

// step is one tick. It reports whether there is anything to watch.
func (g *Guard) step() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if len(g.state.Holders) == 0 || g.ctx.Err() != nil {
		return false
	}
	g.refresh(pollTime, readTime)
	if g.survey == nil || len(g.suspects) > 0 || time.Since(g.surveyed) > surveyLife || g.survey.stale() {
		g.check(false)
	}
	return true
}

// refresh opens the trees that are held, where it can, and brings them up to date.
func (g *Guard) refresh(polling, reading time.Duration) {
	for _, h := range g.state.Holders {
		for _, folder := range h.Folders {
			// Another folder under its path is the person's. Move is about to say where the sandbox's went.
			if g.disk[folder] != nil || place.Left(folder, h.Identities[folder]) {
				continue
			}
			if t, err := openTree(folder, g.subscribe); err == nil {
				g.disk[folder], g.survey = t, nil
			}
		}
	}
	for _, t := range g.disk {
		t.refresh(polling, reading)
	}
}

func (g *Guard) save() (err error) {
	if g.state.dirty {
		err = g.storage.write(stateFile, g.state)
		g.state.dirty = err != nil
	}
	return err
}
