package mask

import (
	"cmp"
	"crypto/rand"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"paddock/backend/api"
	"paddock/backend/folder/share"
	"paddock/backend/git/repo"
	"paddock/backend/internal/watch"
	"paddock/backend/link"
)

const (
	maxMasks  = 5000
	maxListed = 100
	// maxStandIns bounds their size in all. Further files are masked by an empty one.
	maxStandIns = 16 << 20
)

// FirstListed cuts a list to what clients are told.
func FirstListed(paths []string) []string { return paths[:min(len(paths), maxListed)] }

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// mount has all mounted that is not, and reports the result. The caller holds m.mu.
func (m *Mounts) mount() error { return m.mountAfter(func([]link.Mount) error { return nil }) }

// mountAfter is mount with a step between the making of the list and its mounting.
func (m *Mounts) mountAfter(first func(wanted []link.Mount) error) error {
	s := m.settings.Load()
	// A mask whose file is away is kept while there is room: a save may be under way.
	if len(m.hidden) > maxMasks {
		maps.DeleteFunc(m.hidden, func(path string, _ bool) bool { return !exists(path) })
	}
	var wanted []link.Mount
	add := func(path string, mount link.Mount) {
		if at := share.Innermost(s.Folders, path); share.InPlace(s.Folders, path) {
			mount.Folder = share.Inside(runtime.GOOS, s.Folders[at].Path)
			mount.Path = []byte(filepath.ToSlash(share.RelativeTo(s.Folders[at], path)))
			if !slices.Contains(m.away, mount.Folder) {
				wanted = append(wanted, mount)
			}
		}
	}
	hidden := slices.Sorted(maps.Keys(m.hidden))
	for _, path := range hidden {
		add(path, link.Mount{})
	}
	var standIns, keptOut []string
	room := maxStandIns
	for _, next := range m.Keys.standIns() {
		if standIns = append(standIns, next.path); !share.InPlace(s.Folders, next.path) || m.hidden[next.path] {
			continue
		}
		var mount link.Mount
		if room -= len(next.content); next.file.HasStandIn() && room >= 0 {
			live := s.Folders[share.Innermost(s.Folders, next.path)].Mode == api.Live
			mount.StandIn = &link.StandIn{Content: next.content, Mode: next.file.Mode(), ReadOnly: !live, AsLink: live && next.file.isGitConfig}
		}
		if add(next.path, mount); !next.gone {
			keptOut = append(keptOut, next.path)
		}
	}
	if hidden = slices.DeleteFunc(hidden, func(path string) bool { return !exists(path) }); len(hidden)+len(keptOut) > maxMasks {
		return api.Errorf(api.CodeTooLarge, "A sandbox can hide %d files at most, counting those with keys.", maxMasks).
			Then("Hide the folders that hold them instead, or let files with keys in with --show.")
	}
	if bypass := firstBypass(s.Folders, hidden, keptOut); bypass != nil {
		m.Report(describe(s, nil, keptOut)) // so that they can be let in
		return bypass.Refusal(m.Sandbox)
	}
	for path, content := range share.GitPointers(runtime.GOOS, s.Folders) {
		if !m.hidden[path] && !share.HiddenIn(s.Folders, s.Hide, path) {
			add(path, link.Mount{StandIn: &link.StandIn{Content: []byte(content), Mode: 0o644, ReadOnly: true}})
		}
	}
	for _, path := range s.Private {
		add(path, link.Mount{Private: true})
	}
	stays := len(wanted)+len(s.Hide) > 0
	for _, path := range m.standIns {
		if _, found := slices.BinarySearch(standIns, path); !found && !m.hidden[path] && !share.HiddenIn(s.Folders, s.Hide, path) {
			add(path, link.Mount{Unmount: true})
		}
	}
	if err := first(wanted); err != nil {
		return err
	}
	if err := m.send(wanted, stays); err != nil {
		return explain(err, len(hidden)+len(keptOut)+len(s.Hide) > 0)
	}
	m.standIns = standIns
	m.Report(describe(s, hidden, keptOut))
	return nil
}

func explain(err error, masks bool) error {
	switch failure := api.AsError(err); {
	case failure.Code == api.CodeConflict:
		return failure
	case masks:
		return failure.Then("Without it no file in a live or read-only folder can be kept out. " +
			"Share the folder as a copy instead, or let its keys in with --show.")
	default:
		return failure.Then("Without it packages that are installed inside would replace this computer's own. " +
			"Share a copy, or allow that with --share-deps.")
	}
}

func describe(s *Settings, hidden, keptOut []string) api.Covers {
	git := repo.Indexes{}
	state := api.Covers{Masked: FirstListed(hidden), MaskedCount: len(hidden), KeptOut: FirstListed(keptOut), KeptOutCount: len(keptOut)}
	state.Tracked = slices.DeleteFunc(slices.Clone(state.Masked), func(path string) bool { return !git.Tracks(path) })
	state.Private = slices.DeleteFunc(slices.Clone(s.Private), func(path string) bool {
		info, err := os.Lstat(path)
		if err == nil && !info.IsDir() {
			state.Problem = path + " is no folder any more, so it is not private. Delete it, and Paddock puts the sandbox's own back."
		}
		return err == nil && !info.IsDir()
	})
	return state
}

// send hands the list to a mounter, which stays for as long as anything is mounted or hidden.
func (m *Mounts) send(wanted []link.Mount, stays bool) (err error) {
	var failures []link.MountFailure
	for tries := 0; (stays || len(wanted) > 0 || m.mounter != nil) && tries < 3 && m.ctx.Err() == nil; tries++ {
		if m.mounter == nil {
			if m.mounter, err = startMounter(m.ctx, m.Mounter); err != nil {
				continue
			}
			go m.replaceAtEnd(m.mounter)
		}
		if failures, err = m.mounter.apply(m.ctx, wanted); err != nil || !stays {
			m.mounter.close()
			m.mounter = nil
		}
		if err == nil {
			break
		}
	}
	if len(failures) > 0 {
		return api.Errorf(api.CodeConflict, "Paddock cannot mount over %q (%s).", failures[0].Path, failures[0].Cause).
			Then("Share the folder as a copy instead.")
	}
	return cmp.Or(m.ctx.Err(), err)
}

func (m *Mounts) replaceAtEnd(running *mounter) {
	<-running.done
	m.update((*watch.Feed).Noticed, false)
}

// takeOver ends the mounters that earlier services left at work, whose lists are out of date.
func (m *Mounts) takeOver() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	_ = os.WriteFile(filepath.Join(m.BootFolder, link.MounterFile), []byte(rand.Text()), 0o644) // at worst they work on
	if m.mounter == nil {
		return nil
	}
	return m.mount() // with which it reads that file
}
