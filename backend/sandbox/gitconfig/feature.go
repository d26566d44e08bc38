// Package gitconfig makes git inside a sandbox do what git outside would: it has the person's settings for each folder,
// keeps Git LFS files as pointers, and makes no commit past a hook that the git guard has set aside.
//
// All of it is files in the boot folder, which git reads anew each time and the sandbox cannot change.
package gitconfig

import (
	"context"
	"log/slog"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"paddock/backend/api"
	"paddock/backend/git/guard"
	"paddock/backend/git/repo"
	"paddock/backend/internal/atomicfile"
	"paddock/backend/link"
	"paddock/backend/sandbox"
	"paddock/backend/sandbox/folders"
)

// Feature is git's configuration in one sandbox. It comes after the features that set GIT_CONFIG_PARAMETERS.
type Feature struct {
	sandbox.Hooks
	Sandbox *sandbox.Sandbox
	Copies  *folders.Copies
	Guard   *guard.Guard
}

// dir holds the files on the computer.
func (f *Feature) dir() string { return filepath.Join(f.Sandbox.BootDir(), "git") }

// inside is where the sandbox sees one of them.
func (f *Feature) inside(name string) string {
	if !f.Sandbox.Can().Contain {
		return filepath.ToSlash(filepath.Join(f.dir(), name))
	}
	return path.Join(link.BootDir, "git", name)
}

// Greet reads the person's settings anew, and has git find the files.
func (f *Feature) Greet(hello *link.Hello) error {
	includeLast(hello, f.inside(waitingConfig))
	if !f.Sandbox.Can().Contain { // there git is the person's own
		return nil
	}
	f.write(f.settingsFiles(f.Sandbox.Context()))
	// Git reads this before ~/.gitconfig, which stays the agent's own: `git config --global` writes there once it exists.
	hello.Seeds[repo.HomeConfig] = format("include.path", f.inside(mainConfig))
	hello.Seeds[".gitconfig"] = ""
	return nil
}

// Linked implements sandbox.Feature.
func (f *Feature) Linked(context.Context, *sandbox.Link) error {
	f.Guard.Follow(f.Sandbox.ID, func(hooks []string) { f.write(f.waitingFiles(hooks)) })
	return nil
}

// includeLast has git read a file as if it were named with -c, so that it outranks a repository's own settings.
func includeLast(hello *link.Hello, file string) {
	const variable = "GIT_CONFIG_PARAMETERS="
	earlier := variable
	for _, entry := range hello.Env {
		if strings.HasPrefix(entry, variable) {
			earlier = entry + " "
		}
	}
	hello.Env = append(hello.Env, earlier+"'include.path="+strings.ReplaceAll(file, "'", `'\''`)+"'")
}

// write leaves files as they were if it cannot write, as on a full disk, which must not cost the link.
func (f *Feature) write(files map[string]string) {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if err := writeFile(filepath.Join(f.dir(), name), files[name]); err != nil {
			slog.Warn("git's settings in a sandbox are out of date", "sandbox", f.Sandbox.Name, "error", err)
			return
		}
	}
}

func writeFile(file, text string) error {
	if old, err := os.ReadFile(file); err == nil && string(old) == text {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	mode := os.FileMode(0o644)
	if strings.HasPrefix(text, "#!") {
		mode = 0o755
	}
	if err := os.Chmod(filepath.Dir(file), 0o755); err != nil { // for any uid, whatever the umask
		return err
	}
	return atomicfile.WriteUnsynced(file, []byte(text), mode)
}

// within is the includeIf key for the repositories in a folder, or with an end of "" for the one git folder.
func within(folder, end string) string {
	literal := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "\n", "?").Replace(filepath.ToSlash(folder))
	return "includeIf.gitdir:" + literal + end + ".path"
}

func isLive(folder api.Folder) bool { return folder.Mode == api.Live }
