package scenario

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
)

// fileState tells whether a file has to be read again.
type fileState struct {
	path     string
	inode    uint64
	size     int64
	modified time.Time
}

// eachFile visits the plain files below a folder, where the service may be at work.
func (w *world) eachFile(top string, skip func(name string) bool, visit func(fileState)) {
	w.check(filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		var info fs.FileInfo
		if err == nil {
			info, err = entry.Info()
		}
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil:
		case info.IsDir() && skip(info.Name()):
			return fs.SkipDir
		case info.Mode().IsRegular():
			visit(fileState{path, info.Sys().(*syscall.Stat_t).Ino, info.Size(), info.ModTime()})
		}
		return err
	}))
}

// read opens for a moment what the agent has made unreadable, if the tests do not run as root. A file that has gone is empty.
func (w *world) read(path string) []byte {
	content, err := os.ReadFile(path)
	if info, statErr := os.Stat(path); errors.Is(err, fs.ErrPermission) && statErr == nil {
		w.check(os.Chmod(path, 0o400))
		content, err = os.ReadFile(path)
		w.check(os.Chmod(path, info.Mode()))
	}
	if !errors.Is(err, fs.ErrNotExist) {
		w.check(err)
	}
	return content
}

// onDisk has the text of each file of the person's folder outside .git. A large one has its checksum and its end.
func (w *world) onDisk() map[string]string {
	files := map[string]string{}
	w.eachFile(string(w.folder), func(name string) bool { return name == ".git" }, func(file fileState) {
		digest := w.digests[file]
		if digest == "" {
			content := w.read(file.path)
			if digest = string(content); len(content) > 1<<20 {
				digest = fmt.Sprintf("%d bytes, CRC %x, ending %q", len(content), crc32.ChecksumIEEE(content), content[len(content)-100:])
				w.digests[file] = digest
			}
		}
		files[file.path[len(w.folder)+1:]] = digest
	})
	return files
}

func (w *world) expectOnDisk(when string, want map[string]string) {
	w.t.Helper()
	got := w.onDisk()
	for _, path := range slices.Concat(slices.Sorted(maps.Keys(want)), slices.Sorted(maps.Keys(got))) {
		wanted, wasThere := want[path]
		if text, isThere := got[path]; text != wanted || isThere != wasThere {
			w.t.Fatalf("%s, %s is %q (there: %v), not %q (there: %v)", when, path, text, isThere, wanted, wasThere)
		}
	}
}

// ofOriginal lists the checkpoints of the person's own folder, oldest first.
func (w *world) ofOriginal() []api.Checkpoint {
	list := data[[]api.Checkpoint](w.person, "checkpoints", w.name)
	slices.Reverse(list)
	return slices.DeleteFunc(list, func(c api.Checkpoint) bool { return w.copied && c.Kind != api.BeforeApply })
}

// checkSaves restores each version that has left the disk, and then takes that back.
// Unless again is set, it is enough for one that was restored before that its checkpoint is still there.
func (w *world) checkSaves(again bool) {
	disk, list := w.onDisk(), w.ofOriginal()
	var backs []string
	var said strings.Builder
	restores := func(v *savedVersion, from api.Checkpoint) bool {
		var undone api.Undone
		r := w.try("undo", w.name, "--yes", "--json", "--to", from.ID, v.path)
		said.WriteString(r.stderr.String())
		if json.Unmarshal([]byte(r.stdout.String()), &undone) == nil && undone.Before != "" {
			backs = append(backs, undone.Before)
		}
		return w.onDisk()[v.path] == v.digest
	}
	there := slices.Collect(maps.Values(disk))
	for _, v := range w.saved {
		held := slices.IndexFunc(list, func(c api.Checkpoint) bool { return c.ID == v.checkpoint })
		if slices.Contains(there, v.digest) || held >= 0 && (!again || restores(v, list[held])) {
			continue
		}
		if held = slices.IndexFunc(list, func(c api.Checkpoint) bool { return c.Time.After(v.time) && restores(v, c) }); held < 0 {
			w.t.Fatalf("the person's %s (%q) is neither on disk nor in a checkpoint. Undo said:\n%s", v.path, v.digest, &said)
		}
		v.checkpoint = list[held].ID
	}
	if len(backs) == 0 {
		return
	}
	w.note("(lost versions are restored, and that is taken back)")
	// What the agent has made unreadable is held only by the checkpoint of the undo that opened it.
	if w.try("undo", w.name, "--yes", "--to", backs[0]).status() != 0 {
		for _, back := range slices.Backward(backs) {
			w.try("undo", w.name, "--yes", "--to", back)
		}
	}
	w.expectOnDisk("after the restores were taken back", disk)
}

func (w *world) checkUnseen(where string, content []byte) {
	w.t.Helper()
	for _, key := range w.planted {
		if bytes.Contains(content, []byte(key)) {
			w.t.Fatalf("the key %s is in %s", key, where)
		}
	}
}

// checkKeys wants each key still in the person's folder, where the agent may have moved the folder that holds it, and nowhere else.
func (w *world) checkKeys() {
	all := strings.Join(slices.Collect(maps.Values(w.onDisk())), "\n")
	for path, key := range w.keys {
		if !strings.Contains(all, key) {
			w.t.Fatalf("the key %s is gone from %s", key, path)
		}
	}
	w.eachFile(w.Home().Data, func(string) bool { return false }, func(file fileState) {
		if w.searched[file] {
			return
		}
		w.searched[file] = true
		w.checkUnseen(file.path, w.read(file.path))
		if filepath.Base(file.path) == "log" && filepath.Base(filepath.Dir(filepath.Dir(file.path))) == "checkpoints" {
			w.searchCheckpoints(filepath.Dir(file.path))
		}
	})
}

// searchCheckpoints reads a folder's checkpoints with the store's own reader, since packs are compressed.
// It works on a copy, as only one process may open a store.
func (w *world) searchCheckpoints(dir string) {
	var settings struct {
		Path string
		Kept map[string]checkpoint.Hash
	}
	w.check(json.Unmarshal(w.read(filepath.Join(dir, "folder.json")), &settings))
	if settings.Path != string(w.folder) && !strings.Contains(settings.Path, "/copies/") {
		return // of an earlier run
	}
	store := w.t.TempDir()
	defer os.RemoveAll(store)
	// The log comes before the packs, which then hold all that it names.
	w.eachFile(dir, func(string) bool { return false }, func(file fileState) {
		to := filepath.Join(store, file.path[len(filepath.Dir(dir)):])
		w.check(errors.Join(os.MkdirAll(filepath.Dir(to), 0o700), os.WriteFile(to, w.read(file.path), 0o600)))
	})
	folders, unlock, err := checkpoint.Open(store).Lock(settings.Path)
	w.check(err)
	defer unlock()
	f, trees := folders[0], slices.Collect(maps.Values(settings.Kept))
	for _, record := range f.Records() {
		trees = append(trees, record.Tree)
	}
	if len(trees) == 0 {
		w.t.Fatal("the reader finds no checkpoint in", dir)
	}
	for _, tree := range trees {
		if w.searched[tree] {
			continue
		}
		w.searched[tree] = true
		w.check(f.Walk(tree, func(path string, entry checkpoint.Entry) {
			if entry.Kind == checkpoint.File && !w.searched[entry] {
				var content bytes.Buffer
				w.searched[entry] = true
				w.check(f.Read(entry, &content))
				w.checkUnseen("a checkpoint's "+path, content.Bytes())
			}
		}))
	}
}
