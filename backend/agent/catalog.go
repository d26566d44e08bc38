package agent

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"text/template"

	"paddock/assets/agents"
	"paddock/backend/api"
)

const maxOwn = 100

// catalog holds the person's own definitions, as last read.
var catalog struct {
	sync.Mutex
	folder string
	own    []Definition
	broken []api.BrokenAgent
}

var builtIn = sync.OnceValue(func() (definitions []Definition) {
	entries, _ := agents.Files.ReadDir(".")
	for _, entry := range entries {
		files, _ := fs.Sub(agents.Files, entry.Name())
		definition, err := load(entry.Name(), files)
		if err != nil {
			panic(fmt.Sprintf("the embedded agent %s is wrong: %v", entry.Name(), err))
		}
		definitions = append(definitions, definition)
	}
	return definitions
})

// All lists the agents: Paddock's, and then the person's own.
var All = func() []Definition {
	catalog.Lock()
	defer catalog.Unlock()
	return slices.Concat(builtIn(), catalog.own)
}

// Broken lists the person's definitions that were passed over.
func Broken() []api.BrokenAgent {
	catalog.Lock()
	defer catalog.Unlock()
	return append([]api.BrokenAgent{}, catalog.broken...)
}

// Folder is where the person's own definitions are looked for.
func Folder() string {
	catalog.Lock()
	defer catalog.Unlock()
	return catalog.folder
}

// UseFolder adds the definitions in that folder to Paddock's.
func UseFolder(folder string) {
	catalog.Lock()
	catalog.folder = folder
	catalog.Unlock()
	Reload()
}

// Reload reads the person's definitions again.
func Reload() {
	catalog.Lock()
	defer catalog.Unlock()
	catalog.own, catalog.broken = nil, nil
	if catalog.folder == "" {
		return
	}
	entries, err := os.ReadDir(catalog.folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		catalog.broken = append(catalog.broken, api.BrokenAgent{Folder: catalog.folder, Problem: "It cannot be read: " + err.Error() + "."})
	}
	for _, entry := range entries {
		id, folder := entry.Name(), filepath.Join(catalog.folder, entry.Name())
		if info, err := os.Stat(folder); strings.HasPrefix(id, ".") || err == nil && !info.IsDir() {
			continue
		}
		if definition, err := loadOwn(id, folder); err != nil {
			catalog.broken = append(catalog.broken, api.BrokenAgent{ID: id, Folder: folder, Problem: api.AsError(err).Message})
		} else {
			catalog.own = append(catalog.own, definition)
		}
	}
}

func loadOwn(id, folder string) (Definition, error) {
	switch {
	case slices.ContainsFunc(builtIn(), func(d Definition) bool { return d.ID == id }):
		return Definition{}, wrong("One of Paddock's agents has that name, so the folder needs another.")
	case len(catalog.own) >= maxOwn:
		return Definition{}, wrong("Paddock reads %d definitions at most.", maxOwn)
	}
	definition, err := load(id, os.DirFS(folder))
	for _, other := range definition.KeysOf {
		if !slices.ContainsFunc(builtIn(), func(d Definition) bool { return d.ID == other && d.Key != nil }) {
			return definition, wrong("In agent.json, keysOf names %.40q, which is not one of Paddock's agents with a key.", other)
		}
	}
	if definition.Folder = folder; err != nil {
		return definition, err
	}
	definition.TurnsOnly = !slices.ContainsFunc(slices.Collect(maps.Values(definition.templates)), func(file *template.Template) bool {
		return file.Tree != nil && strings.Contains(file.Root.String(), "PostToolUse")
	})
	return definition, nil
}
