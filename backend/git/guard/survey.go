package guard

import (
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"
)

// surveyMemory bounds the hooks that one survey holds. Further ones are parked, not copied.
const surveyMemory = 32 << 20

type kind string

const (
	hook    kind = "hook"
	config  kind = "config"
	pointer kind = "pointer" // a .git file, commondir, or a symlink on the way to anything that git reads
	closed  kind = "closed"  // a folder that cannot be looked into
	moved   kind = "moved"   // the person's .git, under another name
)

// item is a file through which git can be made to run something.
type item struct {
	kind kind
	path string
	role role
	file file
	// suspect is set if the person does not trust it; settings then lists a config's offending part.
	suspect  bool
	settings []setting
}

// role is what a file is to its repository. Trust goes by that as well as by path,
// so that it holds when a repository is moved, or checked out again as a worktree.
type role struct {
	name string
	// hooks is the repository's own hooks folder, for a file in that.
	hooks string
}

func (r role) child(name string) role {
	if r.name != "" {
		r.name += "/" + name
	}
	return r
}

// observation is what a survey saw at a path. The zero stamp stands for nothing.
type observation struct {
	stamp stamp
	// passed is a folder that was only gone through, whose entries do not matter.
	passed bool
}

// survey finds every item of every repository in the trees, as the computer's git would.
type survey struct {
	disk  disk
	state *state
	// private is Paddock's data folder, where sandboxes' copies are.
	private string
	// adopt says of a path whether to trust what is there from now on.
	adopt func(path string) bool

	items        map[string]*item
	gitDirs      map[string]string // their identities, by path
	observations map[string]observation
	visited      map[string]bool
	held         int
}

func (g *Guard) takeSurvey(adopt func(string) bool) *survey {
	s := &survey{
		disk: g.disk, state: g.state, private: g.data, adopt: adopt,
		items: map[string]*item{}, gitDirs: map[string]string{}, observations: map[string]observation{}, visited: map[string]bool{},
	}
	places := map[string]signs{}
	for _, t := range s.disk {
		maps.Copy(places, t.places)
		t.news = false
	}
	everywhere := s.personalConfigs(g.personal)
	for _, path := range slices.Sorted(maps.Keys(places)) {
		if places[path]&isClosed != 0 {
			s.closedFolder(path)
		}
		if places[path]&hasDotGit != 0 {
			s.dotGit(path, everywhere)
		}
		if places[path].isGitDir() {
			s.repository(path, path, everywhere)
		}
	}
	for folder := range s.disk {
		s.enclosingRepository(folder, everywhere)
	}
	return s
}

// stale reports whether anything that the survey saw may have changed.
func (s *survey) stale() bool {
	for _, t := range s.disk {
		if t.news {
			return true
		}
	}
	for path, seen := range s.observations {
		if info, err := s.disk.lstat(path); observe(info, err, seen.passed) != seen {
			return true
		}
	}
	return false
}

func observe(info fs.FileInfo, err error, passed bool) observation {
	if err != nil {
		return observation{}
	}
	seen := observation{stamp: stampOf(info), passed: passed && info.IsDir()}
	if seen.passed {
		seen.stamp.size, seen.stamp.changed = 0, 0
	}
	return seen
}

// look returns what is at a path, or nil, and remembers it.
func (s *survey) look(path string, passing bool) fs.FileInfo {
	info, err := s.disk.lstat(path)
	seen := observe(info, err, passing)
	if !seen.passed {
		seen.stamp = seen.stamp.ifOldEnough()
	}
	if first, known := s.observations[path]; !known || first.passed && !passing {
		s.observations[path] = seen
	}
	return info
}

// list returns a folder's entries. Of one that cannot be listed it tries the hooks.
func (s *survey) list(path string) (names []string) {
	if info := s.look(path, false); info == nil || !info.IsDir() {
		return nil
	}
	dir, err := s.disk.openDir(path)
	if err == nil {
		defer dir.Close()
		names, err = dir.Readdirnames(-1)
	}
	if err != nil {
		return hookNames
	}
	slices.Sort(names)
	return names
}

// once is true the first time that it is called with these words.
func (s *survey) once(words ...string) bool {
	key := strings.Join(words, "\x00")
	first := !s.visited[key]
	s.visited[key] = true
	return first
}

// read returns the file or symlink at a path as an item, or nil if there is none.
func (s *survey) read(k kind, path string, r role) *item {
	root, name, err := s.disk.locate(path)
	if err != nil {
		return nil
	}
	if info := s.look(path, true); info == nil || info.IsDir() {
		return nil
	}
	it := &item{kind: k, path: path, role: r}
	if it.file, err = load(root, name); err != nil {
		s.observations[path] = observation{stamp: stamp{size: -1}}
		return nil
	}
	if earlier := s.items[path]; earlier == nil || !earlier.suspect {
		s.items[path] = it
	}
	return it
}

// checkTrust reports whether the person trusts that much of an item, and marks it if not.
func (s *survey) checkTrust(it *item, claim string) bool { return s.checkTrustUnless(false, it, claim) }

// checkTrustUnless needs no trust for what git itself usually writes.
func (s *survey) checkTrustUnless(usual bool, it *item, claim string) bool {
	if s.adopt != nil && s.adopt(it.path) {
		s.state.trust(it.path, it.role.name, claim)
	}
	trusted := usual || s.state.trusts(it.path, it.role.name, claim)
	it.suspect = it.suspect || !trusted
	return trusted
}

func (s *survey) closedFolder(path string) {
	info := s.look(path, false)
	dir, err := s.disk.openDir(path)
	if err == nil {
		dir.Close()
	}
	if info != nil && errors.Is(err, fs.ErrPermission) {
		it := &item{kind: closed, path: path, file: wholeFile(info.Mode(), "")}
		s.items[path] = it
		s.checkTrust(it, it.file.Sum)
	}
}
