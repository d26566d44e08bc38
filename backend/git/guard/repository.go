package guard

import (
	"path/filepath"
	"slices"
	"strings"

	"paddock/backend/internal/gitpointer"
)

// dotGit surveys the repository of the working tree at top.
func (s *survey) dotGit(top string, hooksPaths []string) {
	path, ok := s.resolve(top, ".git", pointer, role{})
	if !ok {
		return
	}
	if it := s.read(pointer, path, role{}); it != nil {
		name, _ := gitpointer.GitDir(it.file.Content)
		// Git writes such a file for a submodule or a worktree, whose hooks and settings are guarded too.
		target, direct := s.direct(top, name)
		usual := direct && s.disk[top] == nil && !strings.Contains(name, "\x00") && (s.keptIn("modules", target) || s.keptIn("worktrees", target))
		if !s.checkTrustUnless(usual, it, it.file.Sum) {
			return
		}
		if path, ok = s.resolve(top, name, pointer, role{}); !ok {
			return
		}
	}
	s.repository(path, top, hooksPaths)
}

// keptIn reports whether path lies under a repository's folder of that name.
func (s *survey) keptIn(name, path string) bool {
	for path = filepath.Dir(path); s.disk.holds(filepath.Dir(path)); path = filepath.Dir(path) {
		if filepath.Base(path) == name && s.look(filepath.Join(filepath.Dir(path), "HEAD"), true) != nil {
			return true
		}
	}
	return false
}

// repository surveys a git directory whose hooks run in top.
func (s *survey) repository(gitDir, top string, hooksPaths []string) {
	if !s.disk.holds(gitDir) || !s.once("repository", gitDir, top) {
		return
	}
	if info := s.look(gitDir, true); info == nil || !info.IsDir() {
		return
	}
	s.gitDirs[gitDir] = s.disk.identity(gitDir)
	common := s.commonDir(gitDir)
	if common != gitDir {
		s.repository(common, common, hooksPaths)
	}
	hooksPaths = slices.Concat(hooksPaths,
		s.config(common, "config", common, s.roleIn(common, "config"), 0),
		s.config(gitDir, "config.worktree", gitDir, s.roleIn(common, "config"), 0))
	for _, name := range hooksPaths {
		s.namedHooks(top, name, s.roleIn(common, "hooksPath "+name))
	}
	if hooks, ok := s.resolve(gitDir, "hooks", pointer, s.roleIn(gitDir, "hooks")); ok && s.once("hooks", hooks) {
		r := s.roleIn(gitDir, "hooks")
		if hooks == filepath.Join(gitDir, "hooks") {
			r.hooks = hooks
		}
		s.allHooks(hooks, r)
	}
}

func (s *survey) roleIn(gitDir, name string) role {
	if identity := s.gitDirs[gitDir]; identity != "" {
		return role{name: identity + " " + name}
	}
	return role{name: gitDir + " " + name}
}

// commonDir is where a git directory keeps its config and hooks.
func (s *survey) commonDir(gitDir string) string {
	path, ok := s.resolve(gitDir, "commondir", pointer, role{})
	if !ok {
		return gitDir
	}
	it := s.read(pointer, path, s.roleIn(gitDir, "commondir"))
	if it == nil {
		return gitDir
	}
	name := gitpointer.Path(it.file.Content)
	usual := name == "../.." && filepath.Base(filepath.Dir(gitDir)) == "worktrees" && s.keptIn("worktrees", gitDir)
	if s.checkTrustUnless(usual, it, it.file.Sum) {
		if common, ok := s.resolve(gitDir, name, pointer, role{}); ok {
			return common
		}
	}
	return gitDir
}

// allHooks takes in all of a hooks folder, since hooks often run the files beside them.
func (s *survey) allHooks(dir string, r role) {
	for _, name := range s.list(dir) {
		if strings.HasSuffix(name, ".sample") || strings.HasPrefix(name, ownPrefix) {
			continue
		}
		path := filepath.Join(dir, name)
		if info := s.look(path, false); info != nil && info.IsDir() {
			s.allHooks(path, r.child(name))
		} else {
			s.hook(dir, name, r.child(name))
		}
	}
}

// namedHooks takes in the hooks of a folder that core.hooksPath names, which may hold anything else too.
func (s *survey) namedHooks(top, name string, r role) {
	dir, ok := s.resolve(top, expandHome(name), pointer, r)
	if !ok || !s.disk.holds(dir) || !s.once("hooksPath", dir) {
		return
	}
	// Husky's hooks are stubs in .husky/_ that run a script beside them, and their namesakes one folder up.
	husky := filepath.Base(dir) == "_"
	for _, entry := range s.list(dir) {
		if isHookName(entry) || husky && (entry == "h" || entry == "husky.sh") {
			s.hook(dir, entry, r.child(entry))
		}
	}
	if husky {
		s.namedHooks(dir, "..", r.child(".."))
	}
}

func (s *survey) hook(dir, name string, r role) {
	path, ok := s.resolve(dir, name, hook, r)
	if !ok {
		return
	}
	if path != filepath.Join(dir, name) {
		r.hooks = ""
	}
	if it := s.read(hook, path, r); it != nil {
		s.checkTrustUnless(s.isLFSHook(it), it, it.file.Sum)
		if s.held += len(it.file.Content); s.held > surveyMemory {
			it.file.Content, it.file.Whole = "", false
		}
	}
}
