package checkpoint

import (
	"maps"
	"slices"
	"strings"
)

// Names lists what a folder of a tree holds, in order. Anything else holds nothing.
func (f *Folder) Names(entry Entry) ([]string, error) {
	entries, err := f.tree(entry.subtree())
	names := make([]string, len(entries))
	for i, n := range entries {
		names[i] = n.name
	}
	return names, err
}

// Edit stores a tree that has each change's New at its path, and touches no file. The content
// must be in this store. A folder that is set keeps what it holds, or else starts empty.
func (f *Folder) Edit(tree Hash, changes []Change) (Hash, error) {
	changes = slices.SortedFunc(slices.Values(changes), func(a, b Change) int { return ComparePaths(a.Path, b.Path) })
	b := bufferPool.Get().(*buffers)
	defer bufferPool.Put(b)
	e := editor{folder: f, packer: &packer{packs: f.packs}, buffers: b}
	top, err := e.edit(Entry{Kind: Dir, Hash: tree}, 0, changes)
	return top.Hash, f.explain(e.packer.finish(err))
}

type editor struct {
	folder  *Folder
	packer  *packer
	buffers *buffers
}

// edit makes the changes below one entry, whose paths continue from that offset.
func (e editor) edit(at Entry, offset int, changes []Change) (Entry, error) {
	if at.Kind != Dir {
		if !slices.ContainsFunc(changes, func(c Change) bool { return c.New.Kind != None }) {
			return at, nil
		}
		at = Entry{Kind: Dir, Mode: 0o755}
	}
	if len(changes) == 0 {
		return at, nil
	}
	held, err := e.folder.tree(at.Hash)
	entries := map[string]Entry{}
	for _, n := range held {
		entries[n.name] = n.Entry
	}
	for err == nil && len(changes) > 0 {
		name, _, below := strings.Cut(changes[0].Path[offset:], "/")
		if !below {
			entries[name], changes = replaced(entries[name], changes[0].New), changes[1:]
			continue
		}
		prefix, count := changes[0].Path[:offset+len(name)+1], 1
		for count < len(changes) && strings.HasPrefix(changes[count].Path, prefix) {
			count++
		}
		entries[name], err = e.edit(entries[name], len(prefix), changes[:count])
		changes = changes[count:]
	}
	if err != nil {
		return at, err
	}
	return e.store(at.Mode, entries)
}

func replaced(old, now Entry) Entry {
	if now.Kind != Dir {
		return now
	}
	if old.Kind != Dir {
		old = Entry{Kind: Dir}
	}
	old.Mode = now.Mode
	return old
}

func (e editor) store(mode uint16, entries map[string]Entry) (stored Entry, err error) {
	stored = Entry{Kind: Dir, Mode: mode}
	var data []byte
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		if line := (named{name, entries[name]}); line.Kind != None {
			stored.Size += line.files()
			data = line.appendTo(data)
		}
	}
	if len(data) > 0 {
		stored.Hash, err = e.packer.put(data, e.buffers)
	}
	return stored, err
}
