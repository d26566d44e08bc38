package guard

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// A hook is written first and made executable next, and may be set aside in between. The chmod then fails,
// or falls on the person's own version. Either way the hook must run once it is allowed.

func (f file) isExecutable() bool { return f.Mode&0o100 != 0 }

// withExecute lets all who may read a file run it, as chmod +x does under the usual umask.
func withExecute(mode fs.FileMode) fs.FileMode { return mode | mode&0o444>>2 }

// awaitsChmod reports whether a hook is meant to be executable, and is not yet.
func (g *Guard) awaitsChmod(it *item) bool {
	if it.kind != hook || !it.file.Whole || !it.file.Mode.IsRegular() || it.file.isExecutable() {
		return false
	}
	if own, hasOwn := g.state.Own[it.path]; hasOwn {
		return own.isExecutable() && own.Content != it.file.Content
	}
	return strings.HasPrefix(it.file.Content, "#!") || it.role.hooks != "" && isHookName(filepath.Base(it.path))
}

// takeChmod gives a chmod +x of the person's own hook to the changed versions that it took the place of, if any wait.
func (g *Guard) takeChmod(it *item, root *os.Root, name string) (taken bool) {
	own := g.state.Own[it.path]
	if it.kind != hook || !own.Whole || own.Content != it.file.Content || own.isExecutable() || !it.file.isExecutable() {
		return false
	}
	for _, r := range g.records {
		if r.Path == it.path && r.Replaced && r.File.Whole && r.File.Mode.IsRegular() && r.File.Content != own.Content {
			r.Executable, taken = true, true
			_ = g.file(r) // it holds in memory regardless
		}
	}
	return taken && put(root, name, own) == nil
}
