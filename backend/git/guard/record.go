package guard

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"paddock/backend/internal/subpath"
)

// record is something that was set aside, and the question about it.
type record struct {
	ID, Sandbox  string
	Kind         kind
	Folder, Path string
	Role         string
	Time         time.Time
	// File is what was there. It is missing if only Settings were cut out.
	File file
	// Parked is where the file lies if it was renamed, not copied.
	Parked string
	// Replaced says that the person's own version was put back.
	Replaced bool
	// Own is that version.
	Own file
	// Executable says that File is to be made executable when it is put back.
	Executable bool
	// Restored are the person's own settings that took the place of Settings.
	Settings, Restored []setting
	// MovedTo is where the person's .git was moved to, and Identity is that folder's.
	MovedTo, Identity string
	// Failure says why it is still in place.
	Failure string

	withdraw  context.CancelFunc // set while its card is shown
	dismissed bool
}

func idOf(it *item) string {
	if len(it.settings) > 0 {
		return digest(append(slices.Sorted(maps.Keys(claimsOf(it.settings))), it.path)...)
	}
	return digest(it.path, it.file.Sum)
}

func (g *Guard) newRecord(id string, k kind, path string) *record {
	sandbox, folder := g.state.holding(path)
	return &record{ID: id, Sandbox: sandbox, Kind: k, Folder: folder, Path: path, Time: time.Now()}
}

// file lists a record, and stores it if it can.
func (g *Guard) file(r *record) error {
	g.records[r.ID] = r
	return g.storage.write(filepath.Join(asideDir, r.ID), r)
}

func (g *Guard) drop(r *record) {
	if delete(g.records, r.ID); r.withdraw != nil {
		r.withdraw()
	}
	if err := g.storage.root.Remove(filepath.Join(asideDir, r.ID)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		slog.Error("an answered question of the git guard will be asked again", "error", err)
	}
}

// widen takes the folder that holds both ends of a move, where shared folders nest.
func (r *record) widen(l *state) {
	if _, folder := l.holding(r.MovedTo); subpath.Within(folder, r.Folder) {
		r.Folder = folder
	}
}
