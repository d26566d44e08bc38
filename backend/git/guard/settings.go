package guard

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"paddock/backend/internal/filetype"
)

const (
	maxIncludeDepth = 10 // git's own limit
	maxIncludes     = 100
)

// PersonalConfigs lists where the user's and the system's git settings may be.
func PersonalConfigs() []string {
	paths := []string{"/etc/gitconfig", os.Getenv("GIT_CONFIG_SYSTEM"), os.Getenv("GIT_CONFIG_GLOBAL"),
		filepath.Join(os.Getenv("XDG_CONFIG_HOME"), "git", "config"), expandHome("~/.config/git/config"), expandHome("~/.gitconfig")}
	return slices.DeleteFunc(paths, func(path string) bool { return !filepath.IsAbs(path) })
}

func expandHome(path string) string {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, "~/") {
		return home + path[1:]
	}
	return path
}

// config surveys a config file with what it includes, and returns the folders of hooks that they name.
func (s *survey) config(base, name, gitDir string, r role, depth int) (hooksPaths []string) {
	path, ok := s.resolve(base, name, pointer, r)
	if !ok {
		return nil
	}
	it := s.read(config, path, r)
	if it == nil {
		return nil
	}
	if !it.file.Whole {
		s.checkTrust(it, it.file.Sum)
		return nil
	}
	var trusted []setting
	for _, entry := range parseConfig(it.file.Content) {
		switch {
		case harmless(entry) && (!isAddress(entry) || !s.unguardedPath(gitDir, entry.Value)):
		case entry.Key == "core.worktree" && s.checkTrustUnless(s.submoduleTree(gitDir, entry.Value), it, entry.claim()):
			s.resolve(gitDir, entry.Value, pointer, role{}) // a new symlink on the way would redirect it
		case s.checkTrust(it, entry.claim()):
			trusted = append(trusted, entry)
		default:
			it.settings = append(it.settings, entry)
		}
	}
	dir, _ := filepath.Split(name)
	return follow(trusted, depth, func(included string) []string {
		return s.config(base, beside(dir, included), gitDir, r.child(included), depth+1)
	})
}

// beside does not clean the path, since what .. means depends on the symlinks before it.
func beside(dir, name string) string {
	if name = expandHome(name); filepath.IsAbs(name) {
		return name
	}
	return dir + name
}

// follow returns the folders of hooks that settings name. It takes every conditional include as met.
func follow(settings []setting, depth int, include func(name string) []string) (hooksPaths []string) {
	included := map[string]bool{}
	for _, entry := range settings {
		switch section, _, name := entry.parts(); {
		case entry.Key == "core.hookspath":
			hooksPaths = append(hooksPaths, entry.Value)
		case name == "path" && (section == "include" || section == "includeif"):
			if depth < maxIncludeDepth && len(included) < maxIncludes && !included[entry.Value] {
				included[entry.Value] = true
				hooksPaths = append(hooksPaths, include(entry.Value)...)
			}
		}
	}
	return hooksPaths
}

// submoduleTree accepts the core.worktree that git writes for a submodule. Any other
// would have the computer's git check files out somewhere else.
func (s *survey) submoduleTree(gitDir, name string) bool {
	top, direct := s.direct(gitDir, name)
	inGit := slices.ContainsFunc(strings.Split(filepath.ToSlash(top), "/"), func(step string) bool { return signOf(step) == hasDotGit })
	return direct && !inGit && s.keptIn("modules", gitDir)
}

func (s *survey) personalConfigs(paths []string) (hooksPaths []string) {
	for _, path := range paths {
		hooksPaths = append(hooksPaths, s.personalConfig(path, 0)...)
	}
	return hooksPaths
}

// personalConfig reads a file of the person's own, unless it is in a shared folder, as dotfiles can be.
func (s *survey) personalConfig(name string, depth int) []string {
	path, ok := s.resolve("", name, pointer, role{})
	if !ok {
		return nil
	}
	if s.disk.holds(path) {
		return s.config("", name, filepath.Dir(path), role{}, depth)
	}
	opened, err := os.OpenFile(path, readFlags, 0)
	if err != nil {
		return nil
	}
	defer opened.Close()
	if info, err := opened.Stat(); err != nil || !filetype.IsRegular(info) {
		return nil
	}
	text, _ := io.ReadAll(io.LimitReader(opened, maxContent)) // what git cannot read has no say
	dir, _ := filepath.Split(name)
	return follow(parseConfig(string(text)), depth, func(included string) []string { return s.personalConfig(beside(dir, included), depth+1) })
}

// enclosingRepository is for a shared folder that is part of a repository, whose hooks may lie in it.
func (s *survey) enclosingRepository(folder string, hooksPaths []string) {
	for top := filepath.Dir(folder); top != folder && !s.disk.holds(top); folder, top = top, filepath.Dir(top) {
		if _, err := os.Lstat(filepath.Join(top, ".git")); err == nil {
			for _, name := range slices.Concat(hooksPaths, s.personalConfig(filepath.Join(top, ".git", "config"), 0)) {
				s.namedHooks(top, name, role{})
			}
			return
		}
	}
}
