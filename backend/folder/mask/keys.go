package mask

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"paddock/backend/api"
	"paddock/backend/folder/share"
	"paddock/backend/internal/filetype"
	"paddock/backend/network/secret"
)

// A command that runs longer is taken for a server, beside which the person works on.
const callLifetime = 5 * time.Minute

// Settings are what a sandbox is to see of its folders.
type Settings struct {
	Folders    []api.Folder
	Hide, Show []string
	// Private is sorted.
	Private []string
}

func (s Settings) isPrivate(path string) bool {
	_, found := slices.BinarySearch(s.Private, path)
	return found
}

// inPlace lists the folders in which the sandbox is shown the computer's own files.
func (s Settings) inPlace() (paths []string) {
	for _, folder := range s.Folders {
		if folder.Mode != api.Copy {
			paths = append(paths, folder.Path)
		}
	}
	return paths
}

// enters reports whether a walk of one of the folders goes into a subfolder. It must go wherever the agent can move a file.
func (s Settings) enters(subfolder string) bool {
	isShare := slices.ContainsFunc(s.Folders, func(folder api.Folder) bool { return folder.Path == subfolder })
	return !isShare && !s.isPrivate(subfolder) && !share.HiddenIn(s.Folders, s.Hide, subfolder)
}

// Keys decides which files in one sandbox's live and read-only folders are kept out. Masks and checkpoints both
// go by it, so that they agree. Its methods may be called from any goroutine.
//
// A file is kept out if it holds a secret that the sandbox has not had at that path. It has had those that git
// tracks, and those that it wrote. No system says who wrote a file, so it is taken to have written what appears
// while one of its commands runs, unless that holds a key which it cannot have made.
type Keys struct {
	settings func() Settings
	stored   func() []string

	mu     sync.Mutex // guards the rest
	memory memory
	kept   map[string]*keptFile // by path
	copied []*File
	calls  map[*call]bool // those that are open
	// joining are the folders that the sandbox is about to get.
	joining []string
}

type keptFile struct {
	*File
	// gone is set while there is no such file. It stays kept out, since a save may be under way.
	gone bool
}

// OpenKeys reads what was remembered in file. stored returns the values of the keys in the vault.
func OpenKeys(file string, settings func() Settings, stored func() []string) *Keys {
	return &Keys{settings: settings, stored: stored, memory: loadMemory(file), kept: map[string]*keptFile{}, calls: map[*call]bool{}}
}

// Reset looks at every file anew. It is for the start of a sandbox, before anything is mounted.
func (k *Keys) Reset(ctx context.Context) {
	k.mu.Lock()
	clear(k.kept)
	k.mu.Unlock()
	k.endCalls()
	s := k.settings()
	paths := k.lookThrough(ctx, s, s.inPlace())
	k.mu.Lock()
	defer k.mu.Unlock()
	k.memory.keepPins(func(path string) bool { return slices.Contains(paths, path) })
}

// lookThrough returns the paths that were worth a look.
func (k *Keys) lookThrough(ctx context.Context, s Settings, folders []string) (paths []string) {
	for _, folder := range folders {
		walkUnlocked(ctx, folder, func(path string, entry fs.DirEntry) bool {
			if !entry.IsDir() && k.mayKeep(entry.Name()) {
				k.look(path) // now, while its folder is open
				paths = append(paths, path)
			}
			return entry.IsDir() && s.enters(path)
		})
	}
	return paths
}

// mayKeep reports whether a file of that name is worth a look.
func (k *Keys) mayKeep(name string) bool {
	if MayHoldKeys(name) {
		return true
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.memory.pinnedNames[name]
}

// KeepsIn looks at a file in a folder, and reports whether it is kept out. That is cheap for most names.
func (k *Keys) KeepsIn(folder, relative string) bool {
	if !k.mayKeep(relative[strings.LastIndexByte(relative, '/')+1:]) {
		return false
	}
	path := filepath.Join(folder, filepath.FromSlash(relative))
	k.look(path)
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.kept[path] != nil && !k.kept[path].gone
}

// Version differs whenever other files are kept out.
func (k *Keys) Version() string {
	k.mu.Lock()
	defer k.mu.Unlock()
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(strings.Join(slices.Sorted(maps.Keys(k.kept)), "\x00"))))
}

func (k *Keys) look(paths ...string) {
	if len(paths) == 0 {
		return
	}
	s, git := k.settings(), indexes{}
	k.mu.Lock()
	defer k.mu.Unlock()
	k.memory.follow(s.Show)
	for _, path := range paths {
		k.decide(s, k.resolve(s, path), git)
	}
	k.memory.save()
}

// resolve follows a symlink with a key file's name, since no mount can lie on a symlink.
func (k *Keys) resolve(s Settings, path string) string {
	info, err := os.Lstat(path)
	if err != nil || info.Mode()&fs.ModeSymlink == 0 {
		return path
	}
	if old := k.kept[path]; old != nil {
		old.gone = true
	}
	target, name := share.RealPath(path), filepath.Base(path)
	if _, pinned := k.memory.Pins[target]; !pinned && share.InPlace(s.Folders, target) &&
		MayHoldKeys(name) && !MayHoldKeys(filepath.Base(target)) {
		if info, err := os.Lstat(target); err == nil && filetype.IsRegular(info) {
			k.memory.pin(target, pin{Name: name})
		}
	}
	return target
}

func (k *Keys) decide(s Settings, path string, git indexes) {
	at := share.Innermost(s.Folders, path)
	if at < 0 || s.Folders[at].Sent != "" || share.HiddenIn(s.Folders, s.Hide, path) {
		delete(k.kept, path)
		return
	}
	folder, old := s.Folders[at], k.kept[path]
	if old == nil {
		k.followMove(path)
	}
	pinned, isPinned := k.memory.Pins[path]
	if !isPinned {
		pinned.Name = filepath.Base(path)
	}
	file, err := read(folder.Path, path, pinned.Name)
	if err != nil {
		if old != nil && !errors.Is(err, fs.ErrPermission) {
			old.gone = true
		}
		return
	}
	isNew := old == nil && !pinned.Moved
	switch {
	case !pinned.Moved && share.Shown(s.Folders, s.Show, path):
		delete(k.kept, path)
	case old == nil && !slices.ContainsFunc(file.values(), func(value string) bool { return !k.memory.knows(path, value) }):
	case isNew && !isPinned && inPackage(folder.Path, path, pinned.Name):
	case file.HoldsKeys() && git.hold(file):
		k.memory.learn(path, file.values())
		delete(k.kept, path)
	case isNew && folder.Mode == api.Live && !slices.Contains(k.joining, folder.Path) && k.workingOn(path) &&
		!k.holdsRealKey(file) && k.memory.learn(path, file.values()):
	default:
		k.kept[path] = &keptFile{File: file}
	}
}

// followMove keeps out a file whose folder was renamed, wherever it is now and whatever is shown there.
func (k *Keys) followMove(path string) {
	info, err := os.Lstat(path)
	if err != nil {
		return
	}
	for from, old := range k.kept {
		if filepath.Base(from) == filepath.Base(path) && os.SameFile(old.info, info) && old.info.ModTime().Equal(info.ModTime()) {
			name := filepath.Base(path)
			if pinned, found := k.memory.Pins[from]; found {
				name = pinned.Name
			}
			k.memory.pin(path, pin{Name: name, Moved: true})
		}
	}
}

// call is a command or an edit of the sandbox's.
type call struct {
	began time.Time
	// text is the command line, or has the path of the edit.
	text string
}

// workingOn reports whether an open call names a file. Nothing else tells the sandbox's file from one that the person saves meanwhile.
func (k *Keys) workingOn(path string) bool {
	named := regexp.MustCompile(`(^|[^\w.-])` + regexp.QuoteMeta(strings.ToValidUTF8(filepath.Base(path), "?")) + `($|[^\w.-])`)
	for open := range k.calls {
		if time.Since(open.began) < callLifetime && named.MatchString(open.text) {
			return true
		}
	}
	return false
}

// holdsRealKey reports whether a file holds a key that the sandbox cannot have come by.
func (k *Keys) holdsRealKey(file *File) bool {
	for _, other := range k.kept {
		if file.sharesSecret(other.File) {
			return true
		}
	}
	isReal := func(value string) bool { return issuedKey().MatchString(value) || slices.Contains(k.stored(), value) }
	return !file.opaque && slices.ContainsFunc(file.values(), isReal)
}

// begin opens a call.
func (k *Keys) begin(text string) (end func()) {
	open := &call{time.Now(), text}
	k.mu.Lock()
	defer k.mu.Unlock()
	if len(k.calls) == 0 {
		maps.DeleteFunc(k.kept, func(_ string, file *keptFile) bool { return file.gone })
	}
	k.calls[open] = true
	return func() {
		k.mu.Lock()
		defer k.mu.Unlock()
		delete(k.calls, open)
	}
}

func (k *Keys) endCalls() {
	k.mu.Lock()
	defer k.mu.Unlock()
	clear(k.calls)
}

// paths lists the files that are kept out, also those that are away.
func (k *Keys) paths() []string {
	k.mu.Lock()
	defer k.mu.Unlock()
	return slices.Sorted(maps.Keys(k.kept))
}

// standIn is what the sandbox sees of a file that is kept out.
type standIn struct {
	path string
	file *File
	// content is nil for a file that has no stand-in.
	content []byte
	gone    bool
}

func (k *Keys) standIns() (list []standIn) {
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, path := range slices.Sorted(maps.Keys(k.kept)) {
		next := standIn{path: path, file: k.kept[path].File, gone: k.kept[path].gone}
		if next.file.HasStandIn() {
			next.content = next.file.render(next.file.suffix(), func(value string) bool { return k.memory.knows(path, value) })
		}
		list = append(list, next)
	}
	return list
}

// SetCopied tells it of the real files whose stand-ins lie in the sandbox's copies.
func (k *Keys) SetCopied(files []*File) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.copied = files
}

// RelayKeys returns the keys in those files whose hosts are known, under the names of their placeholders.
func (k *Keys) RelayKeys(vault *secret.Vault, sandbox string) (keys []secret.Secret) {
	k.mu.Lock()
	files := slices.Clone(k.copied)
	for _, file := range k.kept {
		if !file.gone {
			files = append(files, file.File)
		}
	}
	k.mu.Unlock()
	for _, file := range files {
		keys = append(keys, file.relayKeys(func(name, value, host string, variables []secret.Variable) []string {
			return vault.HostsFor(sandbox, secret.Variable{Name: name, Value: value}, host, variables)
		})...)
	}
	return keys
}

// walkUnlocked is share.Walk, but also reads the person's folders that may not be listed: the agent could have made them so.
func walkUnlocked(ctx context.Context, top string, visit func(path string, entry fs.DirEntry) bool) {
	root, err := os.OpenRoot(top)
	if err != nil {
		return
	}
	defer root.Close()
	const listable = 0o500
	var step func(path string, entry fs.DirEntry) bool
	step = func(path string, entry fs.DirEntry) bool {
		if !visit(path, entry) {
			return false
		}
		info, err := entry.Info()
		relative := share.RelativeTo(api.Folder{Path: top}, path)
		if err != nil || info.Mode()&listable == listable || root.Chmod(relative, info.Mode()|listable) != nil {
			return true
		}
		share.Walk(ctx, path, step)
		_ = root.Chmod(relative, info.Mode()) // at worst its owner can list it
		return false
	}
	share.Walk(ctx, top, step)
}
