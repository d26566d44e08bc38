package checkpoint

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"paddock/backend/ignore"
)

// generated are the names of dependency and build folders. One is left out only if git ignores it.
var generated = map[string]bool{
	"node_modules": true, "bower_components": true, ".pnpm-store": true, "vendor": true, "Pods": true,
	".venv": true, "venv": true, "__pycache__": true, ".tox": true, ".nox": true, ".mypy_cache": true, ".pytest_cache": true, ".ruff_cache": true,
	"build": true, "dist": true, "target": true, "obj": true, "_build": true, ".build": true, "DerivedData": true, ".gradle": true,
	".next": true, ".nuxt": true, ".svelte-kit": true, ".angular": true, ".turbo": true, ".parcel-cache": true,
	".dart_tool": true, ".stack-work": true, "dist-newstyle": true, ".zig-cache": true, "zig-out": true,
}

const maxIgnoreFile = 1 << 20

// ignoreRules are those that apply in one folder. Most scans never need them.
type ignoreRules struct {
	once sync.Once
	list *ignore.List
}

func (s *scanner) gitIgnores(at *level, name string) bool {
	if s.rulesAt(at).Ignores(s.slashed(at), name, true) {
		return true
	}
	// A virtual environment ignores itself, with a .gitignore of "*".
	own := (*ignore.List)(nil).With("", at.load(name, ".gitignore"))
	return own.Ignores("", ".gitignore", false) && own.Ignores("", "any", true)
}

func (s *scanner) slashed(at *level) string { return filepath.ToSlash(s.folder) + "/" + at.prefix }

func (s *scanner) rulesAt(at *level) *ignore.List {
	at.rules.once.Do(func() {
		var outer *ignore.List
		if _, err := at.stat(gitName); err == nil {
			outer = outer.With(s.slashed(at), at.load(gitName, "info", "exclude"))
		} else if at.parent != nil {
			outer = s.rulesAt(at.parent)
		} else {
			outer = rulesAbove(s.folder)
		}
		at.rules.list = outer.With(s.slashed(at), at.load(".gitignore"))
	})
	return at.rules.list
}

// rulesAbove gathers the rules of the repository that a folder is a part of, if any.
func rulesAbove(folder string) (list *ignore.List) {
	var above []string
	for {
		if folder == filepath.Dir(folder) {
			return nil
		}
		folder = filepath.Dir(folder)
		above = append(above, folder)
		if _, err := os.Lstat(filepath.Join(folder, gitName)); err == nil {
			break
		}
	}
	for _, folder := range slices.Backward(above) {
		if d, err := openTop(folder); err == nil {
			list = list.With(strings.TrimSuffix(filepath.ToSlash(folder), "/")+"/", d.load(".gitignore"))
			d.close()
		}
	}
	return list
}

// load returns the start of a plain file below d, or nil.
func (d dir) load(names ...string) []byte {
	if len(names) > 1 {
		inner, err := d.enter(names[0])
		if err != nil {
			return nil
		}
		defer inner.close()
		return inner.load(names[1:]...)
	}
	if found, err := d.stat(names[0]); err != nil || found.kind != File {
		return nil
	}
	file, err := d.open(names[0])
	if err != nil {
		return nil
	}
	defer file.close()
	content, _ := io.ReadAll(io.LimitReader(file, maxIgnoreFile))
	return content
}
