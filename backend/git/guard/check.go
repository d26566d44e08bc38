package guard

import (
	"log/slog"
	"maps"
	"path/filepath"
	"slices"
	"time"
)

const (
	// A file that is still being written gets this many ticks to be finished.
	patience = 3
	// A last look goes on for this many rounds, as one change can uncover another.
	maxRounds = 10
	// One tick sets aside for at most this long, so that a flood cannot hold up a stop.
	actTime = time.Second
)

// suspicion is how long an item has been waiting to be set aside.
type suspicion struct {
	sum   string
	ticks int
}

// check surveys the trees, and sets aside what is suspect: at once, or when it has stopped changing.
func (g *Guard) check(atOnce bool) {
	for range maxRounds {
		acted, reshaped := g.round(atOnce)
		g.tellFollowers()
		if atOnce = atOnce || reshaped; !acted || !atOnce {
			break
		}
		g.refresh(pollTime, readTime)
	}
	if err := g.save(); err != nil {
		slog.Error("the git guard's state was not saved", "error", err)
	}
	g.showCards()
}

func (g *Guard) round(atOnce bool) (acted, reshaped bool) {
	s := g.takeSurvey(g.state.onlyPersons)
	g.survey, g.surveyed = s, time.Now()
	g.state.remember(s)
	g.noteRepositories(s)
	before, moves := g.suspects, g.findMoves(s)
	g.suspects = map[string]suspicion{}
	due := func(key, sum string) bool {
		last, known := before[key]
		if atOnce || known && (last.sum == sum || last.ticks+1 >= patience) && (!acted || time.Since(g.surveyed) < actTime) {
			return true
		}
		g.suspects[key] = suspicion{sum: sum, ticks: last.ticks + 1}
		return false
	}
	for from, to := range moves {
		if it := s.items[from]; it != nil && it.suspect {
			// Before all else, since it changes the paths of what lies in it.
			if due(from, it.file.Sum) && g.setAside(it, to) {
				return true, true
			}
		} else if g.records[moveID(from, to)] == nil && due("moved "+from, to) {
			g.noteMove(from, to)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(s.items)) {
		it := s.items[path]
		if !it.suspect || moves[path] != "" {
			continue
		}
		if r := g.records[idOf(it)]; r != nil && r.Failure != "" || due(path, it.file.Sum) {
			acted = g.setAside(it, "") || acted
		}
	}
	g.withdrawFixed(s)
	return acted, false
}

// withdrawFixed drops the questions about what was left in place and has since been put right.
func (g *Guard) withdrawFixed(s *survey) {
	for _, r := range g.records {
		if !g.disk.holds(r.Path) {
			continue
		}
		it := s.items[r.Path]
		movedOn := r.Kind == moved && g.disk.identity(r.MovedTo) != r.Identity
		if movedOn || r.Failure != "" && r.Kind != moved && (it == nil || it.suspect && idOf(it) != r.ID) {
			g.drop(r)
		}
	}
}

// findMoves returns where each .git of the person's has gone that was taken from its working tree.
func (g *Guard) findMoves(s *survey) map[string]string {
	moves, where := map[string]string{}, map[string]string{}
	for path, identity := range s.gitDirs {
		where[identity] = path
	}
	for from, was := range maps.Clone(g.state.Repositories) {
		to, found := where[was.Own]
		switch {
		case !found || s.gitDirs[from] == was.Own:
		case g.disk.identity(filepath.Dir(from)) == was.Parent && !s.keptIn("modules", to):
			moves[from] = to
		default: // the whole project was moved, or became a submodule
			if delete(g.state.Repositories, from); filepath.Base(to) == ".git" {
				g.state.Repositories[to] = was
			}
			g.state.dirty = true
		}
	}
	return moves
}

func moveID(from, to string) string { return digest(string(moved), from, to) }

// noteMove only asks. To move it back unasked could cost the repository: a
// script that has put .git out of the way goes on to delete what it finds there.
func (g *Guard) noteMove(from, to string) {
	r := g.newRecord(moveID(from, to), moved, from)
	r.MovedTo, r.Identity = to, g.state.Repositories[from].Own
	r.widen(g.state)
	if err := g.file(r); err != nil {
		slog.Error("a question of the git guard lasts only until the service ends", "error", err)
	}
}
