package diskcap

import (
	"context"
	"slices"

	"paddock/backend/api"
	"paddock/backend/internal/subpath"
	"paddock/backend/text/quantity"
)

// surveyRequest is what must be done with the right to read all of a sandbox's files and processes.
type surveyRequest struct {
	Site      Site
	Container container
	// Since is when the last survey began, in nanoseconds.
	Since int64
	// Unless, if set, spares the walk when the sandbox has written next to nothing beyond this.
	Unless *writes
	// SkipShared spares the walk of the shared folders, in which nothing has changed.
	SkipShared bool
	// Delete names paths inside to delete first.
	Delete []string
}

// survey is one count of a sandbox's places.
type survey struct {
	Skipped bool
	// Own holds the size of each place that is the sandbox's alone, by its path inside. One that cannot be read is missing.
	Own     map[string]int64
	Deleted int64
	Largest []api.DiskItem
	Entries map[key]entry
	// Holes is how much the shared files can grow without getting longer, up to large for each.
	Holes int64
	// Writing are the files that it has open to write.
	Writing map[key]bool
	// Before and After are what it had written when the walk began and ended.
	Before, After writes
}

func (e surveyRequest) run(ctx context.Context) (survey, error) {
	s := survey{Own: map[string]int64{}, Entries: map[key]entry{}, Writing: map[key]bool{}}
	visible := e.Container.visible()
	if visible {
		e.delete(ctx, e.Container.root())
		s.Before = e.Container.writes()
		if e.Unless != nil && s.Before.since(*e.Unless).Bytes < 256*quantity.KB && s.Before.since(*e.Unless).Chars < 4*quantity.MB {
			return survey{Skipped: true}, nil
		}
		e.noteOpenFiles(&s)
	}
	linked := map[key]bool{}
	for _, place := range e.Site.Places {
		if e.SkipShared && place.Kind == api.DiskShared {
			continue
		}
		w := walker{ctx: ctx, place: place, since: e.Since, linked: linked, entries: s.Entries, holes: &s.Holes}
		if found, err := w.walk(); err == nil && place.Kind != api.DiskShared {
			s.Own[place.Inside] = found.bytes
			for _, largeItem := range found.largeItems {
				largeItem.Deletable = visible && place.Kind != api.DiskCopy
				s.Largest = append(s.Largest, largeItem)
			}
		}
	}
	if visible {
		s.After = e.Container.writes()
	}
	return s, ctx.Err()
}

// noteOpenFiles comes before the walk, so that a file that is deleted meanwhile is not counted twice.
func (e surveyRequest) noteOpenFiles(s *survey) {
	counted := map[key]bool{}
	for _, file := range e.Container.openFiles() {
		if file.writing {
			s.Writing[file.key] = true
		}
		// One that it only reads in a shared folder may be the person's.
		own := file.writing || !slices.ContainsFunc(e.Site.Mounts, func(mount string) bool { return subpath.Slash.Within(mount, file.inside) })
		if file.links == 0 && own && !counted[file.key] {
			counted[file.key] = true
			s.Deleted += file.bytes
		}
	}
}
