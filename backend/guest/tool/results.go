//go:build unix

package tool

import (
	"maps"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"paddock/backend/api"
)

// lineOverhead is charged for each line, so that empty ones are not free.
const lineOverhead = 16

// matchList is matches in order, with the room that they take.
type matchList struct {
	matches []api.GrepMatch
	bytes   int
	// incomplete is set when part of a file could not be searched.
	incomplete bool
}

// exceeds reports whether the list holds more than a result can.
func (l *matchList) exceeds(limit int) bool { return len(l.matches) > limit || l.bytes > maxListBytes }

func sizeOf(match api.GrepMatch) int {
	size := len(match.Path) + len(match.Text) + lineOverhead
	for _, lines := range [][]string{match.Before, match.After} {
		for _, line := range lines {
			size += len(line) + lineOverhead
		}
	}
	return size
}

// collector joins batches, which finish in any order, into a result that does
// not depend on that order.
type collector struct {
	limit int
	// lastNeeded is the number of the last batch that can reach the result.
	lastNeeded atomic.Int64

	mu             sync.Mutex // guards the rest
	batches        map[int]matchList
	highest        int
	matches, bytes int
}

func newCollector(limit int) *collector {
	t := &collector{limit: limit, batches: map[int]matchList{}}
	t.lastNeeded.Store(math.MaxInt64)
	return t
}

func (t *collector) needs(number int) bool { return int64(number) <= t.lastNeeded.Load() }

func (t *collector) add(number int, list matchList) {
	if len(list.matches) == 0 && !list.incomplete {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.needs(number) {
		return
	}
	t.batches[number] = list
	t.highest = max(t.highest, number)
	t.matches += len(list.matches)
	t.bytes += list.bytes
	if t.matches > t.limit || t.bytes > maxListBytes {
		t.lastNeeded.Store(int64(t.highest))
	}
}

// result is called once all batches are in.
func (t *collector) result() api.GrepResult {
	result := api.GrepResult{Matches: []api.GrepMatch{}}
	size := 0
	for _, number := range slices.Sorted(maps.Keys(t.batches)) {
		list := t.batches[number]
		result.Truncated = result.Truncated || list.incomplete
		for _, match := range list.matches {
			if size += sizeOf(match); len(result.Matches) == t.limit || size > maxListBytes {
				result.Truncated = true
				return result
			}
			result.Matches = append(result.Matches, match)
		}
	}
	return result
}
