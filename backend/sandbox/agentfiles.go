package sandbox

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"paddock/backend/agent"
	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/guest/dockerd"
	"paddock/backend/internal/wholefile"
	"paddock/backend/link"
	"paddock/backend/store"
)

// writingSettings keeps two writers off the same temporary file.
var writingSettings sync.Mutex

func (m *Manager) agentPlace(record store.Sandbox) agent.Place {
	place := agent.Place{Workdir: workdir(record), Env: m.parts.Access.Environment(record.Name)}
	for _, folder := range record.Folders {
		place.Folders = append(place.Folders, api.Folder{Path: inside(record, folder.Path), Mode: folder.Mode})
	}
	for name, value := range record.Env {
		place.Env = append(place.Env, name+"="+value)
	}
	place.Notes = agent.Notes(record.Name, place.Folders, netMode(record)) + m.noticeOf(record)
	m.placeMCP(record, &place)
	if record.Containers {
		place.Notes += dockerd.Notice
	}
	return place
}

// agentSettings returns the agents' folders under /etc: those that are mounted, and those that the guest writes.
// Other mounts take a new container, so only the sandbox's own agent has them, and the one that always had.
func agentSettings(record store.Sandbox, place agent.Place) (mounted, written map[string]map[string]string) {
	mounted, written = map[string]map[string]string{}, map[string]map[string]string{}
	for _, definition := range agent.Around(record.Agent) {
		kept, other := written, mounted
		if !definition.RootOwned && (definition.ID == record.Agent || definition.ID == agent.Default) {
			kept, other = mounted, written
		}
		for name, files := range definition.Settings(place) {
			kept[name] = files
			delete(other, name)
		}
	}
	return mounted, written
}

// agentFiles brings the mounted settings up to date, and returns their mounts.
func (m *Manager) agentFiles(record store.Sandbox) (mounts []engine.Mount, err error) {
	if record.Isolation == api.Host {
		return nil, nil
	}
	writingSettings.Lock()
	defer writingSettings.Unlock()
	mounted, _ := agentSettings(record, m.agentPlace(record))
	for _, name := range slices.Sorted(maps.Keys(mounted)) {
		source := filepath.Join(m.folder(record), "etc", name)
		if err := mirror(source, mounted[name]); err != nil {
			return nil, err
		}
		mounts = append(mounts, engine.Mount{Source: source, Target: "/etc/" + name, ReadOnly: true})
	}
	return mounts, nil
}

// mirror makes a folder hold just those files, for any uid to read. A running agent never sees half of one.
func mirror(folder string, files map[string]string) error {
	for name, text := range files {
		file := filepath.Join(folder, filepath.FromSlash(name))
		if old, err := os.ReadFile(file); err == nil && string(old) == text {
			continue
		}
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), wholefile.Write(file, []byte(text), 0o644)); err != nil {
			return err
		}
	}
	return fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		_, wanted := files[name]
		switch file := filepath.Join(folder, filepath.FromSlash(name)); {
		case err != nil || wanted:
			return err
		case entry.IsDir():
			return os.Chmod(file, 0o755)
		default:
			return os.Remove(file)
		}
	})
}

// greetAgents adds to a container's Hello what its agents need.
func (m *Manager) greetAgents(record store.Sandbox, hello *link.Hello) {
	place := m.agentPlace(record)
	hello.Agents.Settings = map[string]string{}
	_, written := agentSettings(record, place)
	for folder, files := range written {
		for name, text := range files {
			hello.Agents.Settings[path.Join(folder, name)] = text
		}
	}
	for _, definition := range agent.Around(record.Agent) {
		maps.Copy(hello.Seeds, definition.Home(place))
		hello.Agents.Signs.Add(definition.Signs)
		for name, value := range definition.Env {
			if definition.ID == record.Agent {
				hello.Env = append(hello.Env, name+"="+value)
			}
		}
	}
}
