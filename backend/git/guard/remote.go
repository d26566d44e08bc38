package guard

import (
	"net/url"
	"path/filepath"
	"regexp"
	"strings"

	"paddock/backend/internal/subpath"
)

// containerStorage matches the ways from the computer into a container's own files, for Podman and Docker.
var containerStorage = regexp.MustCompile(`(^|/)(proc|fd|_data|overlay2?|vfs)(/|$)`)

func isAddress(entry setting) bool {
	switch section, _, name := entry.parts(); section {
	case "remote", "submodule", "branch":
		return name == "url" || name == "pushurl" || name == "remote" || name == "pushremote" || name == "pushdefault"
	}
	return false
}

// unguardedPath reports whether a remote's address is a path that a sandbox may be able to
// write and that the guard does not watch. A push to a path runs the hooks that lie there.
func (s *survey) unguardedPath(gitDir, address string) bool {
	if rest, found := strings.CutPrefix(address, "file://"); found {
		address, _ = url.PathUnescape(rest[max(0, strings.IndexByte(rest, '/')):])
		if address == "" {
			return true
		}
	} else if first, _, _ := strings.Cut(address, "/"); strings.Contains(first, ":") && filepath.VolumeName(address) == "" {
		return false
	}
	address = expandHome(address)
	for _, name := range []string{address, address + ".git"} {
		if _, direct := s.direct(filepath.Dir(gitDir), name); direct {
			continue
		}
		path, ok := s.resolve(filepath.Dir(gitDir), name, pointer, role{})
		if ok && !s.disk.holds(path) && (subpath.Within(s.private, path) || containerStorage.MatchString(filepath.ToSlash(name))) {
			return true
		}
	}
	return false
}
