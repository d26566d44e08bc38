package guard

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const maxLinks = 40

// resolve returns the real path of name, taken from the real folder base. Every
// symlink on the way is an item, and it gives up at one that the person does not trust.
// Outside the trees it reads symlinks, which may lead back in, and nothing else.
func (s *survey) resolve(base, name string, last kind, r role) (path string, ok bool) {
	links := 0
	for path, name = start(base, name); name != ""; {
		var step string
		step, name, _ = strings.Cut(name, "/")
		parent := path
		path = filepath.Join(path, step)
		var target string
		if !s.disk.holds(path) {
			target, _ = os.Readlink(path)
		} else if info := s.look(path, true); info != nil && info.Mode()&fs.ModeSymlink != 0 {
			k, linkRole := pointer, role{}
			if name == "" && links == 0 {
				k, linkRole = last, r
			}
			it := s.read(k, path, linkRole)
			if it == nil || !s.checkTrust(it, it.file.Sum) {
				return "", false
			}
			target = it.file.Content
		}
		if target != "" {
			if links++; links > maxLinks {
				return "", false
			}
			path, name = start(parent, strings.TrimSuffix(target+"/"+name, "/"))
		}
	}
	return path, true
}

func start(base, name string) (from, rest string) {
	if volume := filepath.VolumeName(name); filepath.IsAbs(name) {
		base, name = volume+string(filepath.Separator), name[len(volume):]
	}
	return base, filepath.ToSlash(name)
}

// direct is like resolve for a path that must lie in a tree and lead through no symlink at all.
func (s *survey) direct(base, name string) (path string, ok bool) {
	for path, name = start(base, name); name != ""; {
		var step string
		step, name, _ = strings.Cut(name, "/")
		if path = filepath.Join(path, step); !s.disk.holds(path) {
			if info, err := os.Lstat(path); err != nil || !info.IsDir() {
				return "", false
			}
		} else if info := s.look(path, true); info != nil && !info.IsDir() {
			return "", false
		}
	}
	return path, s.disk.holds(path)
}
