package checkpoint

import (
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"time"
)

// Effort is how far a scan goes.
type Effort int

// The efforts. In a folder that nobody follows, each looks at everything.
const (
	// Thorough looks at everything, and so also finds what raised no event.
	Thorough Effort = iota
	// Quick looks at what has changed.
	Quick
	// Background is Quick, and puts off a large file that is being written, or that would take too much of the time.
	Background
)

const (
	largeFile = 8 << 20
	// A large file counts as written once it has been left alone for this long.
	quietTime = 500 * time.Millisecond
	// Work that nobody waits for rests this many times as long as it took.
	restFactor = 9
	pageSize   = 4096
)

// scope is the names in a folder that a scan must look at, each with the scope below it. Nil is everything.
type scope map[string]scope

func scopeOf(paths []string) scope {
	top := scope{}
	for _, relative := range paths {
		for at := top; at != nil; {
			name, rest, deeper := strings.Cut(relative, "/")
			if _, known := at[name]; !deeper {
				at[name] = nil
			} else if !known {
				at[name] = scope{}
			}
			at, relative = at[name], rest
		}
	}
	return top
}

func (s scope) has(name string) bool {
	_, named := s[name]
	return s == nil || named
}

// findings are the paths of which a scan knows that events will not tell the next one enough.
type findings struct {
	mu sync.Mutex // guards the rest while the scan runs
	// silent can change with no event, and deferred have changed and were not read.
	silent, deferred, unreadable, ignored []string
	// readLarge and readLinked say what kinds of file it has read.
	readLarge, readLinked bool
}

func (f *findings) add(list *[]string, relative string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	*list = append(*list, relative)
}

// changesSilently is true of a file that can be written through another name, or that has the size of a database in a memory map.
func (s status) changesSilently() bool {
	return s.kind == File && s.mode&0o222 != 0 && (s.linked || s.stamp.size > pageSize && s.stamp.size%pageSize == 0)
}

// progress is what lets a scan go on from the last one.
type progress struct {
	feed      *feed // nil unless the cache is up to date but for what that has to tell
	filterKey string
	// recheck are looked at by each scan, and ignored when git may have begun to track a file in them.
	recheck, unreadable []string
	ignored             map[string]bool
	// entries and size are at least what the folder holds: only a thorough scan brings them down.
	entries, size int64
	largeAfter    time.Time
}

func (p *progress) scope(changed []string) scope {
	if slices.ContainsFunc(changed, func(relative string) bool { return IsGit(relative) || path.Base(relative) == "index" }) {
		changed = slices.AppendSeq(changed, maps.Keys(p.ignored))
		clear(p.ignored)
	}
	return scopeOf(append(changed, p.recheck...))
}

// advance takes in a finished scan. It reports whether that has met something that calls for a second look.
func (p *progress) advance(s *scanner, whole bool) (again bool) {
	if whole {
		p.ignored, p.entries, p.size = map[string]bool{}, 0, 0
	}
	p.feed, p.filterKey = s.feed, s.filter.key()
	p.entries, p.size = p.entries+s.entries.Load(), p.size+s.size.Load()
	found := &s.found
	for _, folder := range found.ignored {
		p.ignored[folder] = true
	}
	if found.readLarge && s.effort == Background {
		p.largeAfter = time.Now().Add(restFactor * time.Since(s.started))
	}
	// What is replaced while it is read looks unreadable for a moment.
	slices.Sort(found.unreadable)
	again = !slices.Equal(found.unreadable, p.unreadable) && len(found.unreadable) > 0
	p.recheck, p.unreadable = slices.Concat(found.silent, found.deferred, found.unreadable), found.unreadable
	// A file that has gained a name may have changed under its old one.
	if !whole && (found.readLinked || p.entries > maxEntries || p.size > maxTotalSize) {
		p.feed, again = nil, true
	}
	return again
}
