package guard

import (
	"path/filepath"
	"slices"
	"strings"
)

// Follow calls tell now, and at each change until the sandbox's End, with the paths of the hooks that are set aside and could
// have refused a commit or a push. A config whose core.hooksPath is set aside counts as one. Tell must not call the Guard.
func (g *Guard) Follow(id string, tell func(paths []string)) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.tellFollowers()
	g.followers[id] = tell
	tell(g.told)
}

func (g *Guard) tellFollowers() {
	var paths []string
	for _, r := range g.records {
		checks := r.Kind == hook && !strings.HasPrefix(filepath.Base(r.Path), "post-") ||
			slices.ContainsFunc(r.Settings, func(entry setting) bool { return entry.Key == "core.hookspath" })
		if checks && r.Failure == "" {
			paths = append(paths, r.Path)
		}
	}
	slices.Sort(paths)
	if paths = slices.Compact(paths); !slices.Equal(paths, g.told) {
		g.told = paths
		for _, tell := range g.followers {
			tell(paths)
		}
	}
}
