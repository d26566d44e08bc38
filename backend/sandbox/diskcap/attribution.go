package diskcap

import (
	"cmp"
	"slices"

	"paddock/backend/api"
	"paddock/backend/internal/subpath"
	"paddock/backend/text/quantity"
)

// attribution says how much of the shared folders' growth a sandbox has caused. No file
// says who wrote it, but the kernel counts what each process writes: growth is the
// sandbox's as far as its writes are not accounted for by growth of its own places.
type attribution struct {
	known map[key]line
	// carried is what it wrote during the last walk, which that may have missed.
	carried int64
}

// line is what is remembered of an entry.
type line struct {
	Key            key
	Bytes, Changed int64
	// Blamed is the part that counts against the cap. Path is kept only if there is one.
	Blamed int64
	Path   string
}

// evidence is what is known of the time between two surveys.
type evidence struct {
	// wrote is what the sandbox has written, of which duringWalk came while files were counted.
	wrote, duringWalk int64
	cancelled         int64
	// ownGrowth is the growth of its own places, as far as wrote includes it.
	ownGrowth int64
	// others is what the user's other programs have written, anywhere.
	others int64
	// started reports whether a process of the sandbox's started or ended at about that time.
	started func(nanos int64) bool
}

// growth is an entry's, as far as somebody had to write it.
type growth struct {
	key     key
	bytes   int64
	changed int64
	open    bool
}

func (l *attribution) update(s survey, e evidence) {
	before := l.blamed()
	grown, rewrote := l.follow(s, &e)
	credit := max(0, e.wrote+l.carried-max(0, e.ownGrowth))

	var unseen int64
	for _, g := range grown {
		if g.open {
			credit -= l.blame(s, g.key, min(credit, g.bytes))
		} else {
			unseen += g.bytes
		}
	}
	// Writes that took no new space, as to a scratch file, prove nothing. Then the sandbox
	// gets only what the user's other programs cannot have written.
	freed := max(0, before-l.blamed()) + max(0, -e.ownGrowth)
	if rewrote || e.cancelled > freed+large || credit > 3*unseen+4*quantity.MB {
		unseen = max(0, unseen-e.others)
	}
	slices.SortFunc(grown, func(a, b growth) int { return cmp.Compare(b.changed, a.changed) })
	for _, g := range grown {
		if !g.open {
			blamed := l.blame(s, g.key, min(credit, unseen, g.bytes))
			credit, unseen = credit-blamed, unseen-blamed
		}
	}
	l.carried = min(credit, e.duringWalk)
}

// follow brings the lines up to date, and returns the written growth in shared folders. Space
// that is only reserved takes no writes, so that is blamed here, by who was at work then.
func (l *attribution) follow(s survey, e *evidence) (grown []growth, rewrote bool) {
	next := make(map[key]line, len(s.Entries))
	for key, found := range s.Entries {
		old, known := l.known[key]
		if old.Blamed > 0 && old.Path != found.Path && old.Bytes != found.Bytes && e.wrote == 0 {
			old, known = line{}, false // a new file has the number of one that was deleted
		}
		now := line{Key: key, Bytes: found.Bytes, Changed: found.Changed, Blamed: min(old.Blamed, max(0, old.Blamed+found.Bytes-old.Bytes))}
		if now.Blamed > 0 {
			now.Path = found.Path
		}
		added := max(0, min(found.Bytes-old.Bytes, found.Fresh))
		reserved := min(added, found.Unwritten)
		rewrote = rewrote || known && found.Large && found.Changed != old.Changed && added == 0
		switch {
		case !found.Shared:
			e.ownGrowth -= reserved
		case reserved > 0 && (s.Writing[key] || e.started(found.Changed)):
			now.Blamed, now.Path = now.Blamed+reserved, found.Path
		}
		if found.Shared && added > reserved {
			grown = append(grown, growth{key, added - reserved, found.Changed, s.Writing[key]})
		}
		next[key] = now
	}
	l.known = next
	return grown, rewrote
}

func (l *attribution) blame(s survey, key key, bytes int64) int64 {
	if bytes > 0 {
		one := l.known[key]
		one.Blamed, one.Path = one.Blamed+bytes, s.Entries[key].Path
		l.known[key] = one
	}
	return bytes
}

// lines are those that count.
func (l *attribution) lines() (blamed []line) {
	for _, one := range l.known {
		if one.Blamed > 0 {
			blamed = append(blamed, one)
		}
	}
	return blamed
}

func (l *attribution) blamed() (sum int64) {
	for _, one := range l.known {
		sum += one.Blamed
	}
	return sum
}

// items names the heavy lines, and sums up the rest for each shared folder.
func (l *attribution) items(places []Place) (items []api.DiskItem) {
	rest := map[string]int64{}
	for _, one := range l.lines() {
		if one.Blamed >= large {
			items = append(items, api.DiskItem{Kind: api.DiskShared, Path: one.Path, Bytes: one.Blamed})
		} else if at := slices.IndexFunc(places, func(p Place) bool {
			return p.Kind == api.DiskShared && subpath.Slash.Within(p.Inside, one.Path)
		}); at >= 0 {
			rest[places[at].Inside] += one.Blamed
		}
	}
	for folder, bytes := range rest {
		if at := slices.IndexFunc(items, func(item api.DiskItem) bool { return item.Path == folder }); at >= 0 {
			items[at].Bytes += bytes
		} else if bytes >= large {
			items = append(items, api.DiskItem{Kind: api.DiskShared, Path: folder, Bytes: bytes})
		}
	}
	return items
}
