package setupcache

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"

	"paddock/backend/internal/bounded"
	"paddock/backend/internal/filetype"
	"paddock/backend/text/lazyregexp"
)

const maxManifest = 64 << 20

// installStep is a command that reads only manifests, unless one of those, or a package, has it run a script.
var installStep = sync.OnceValue(func() *regexp.Regexp {
	const flags = `( --(frozen-lockfile|no-lockfile|no-package-lock|prefer-offline|no-audit|no-fund|ignore-scripts|legacy-peer-deps|` +
		`silent|production|(omit|include)=\w+))*`
	return regexp.MustCompile(`^(|cd [\w./-]+|corepack enable|go mod download|cargo fetch( --locked)?|` +
		`(npm (ci|install|i)|pnpm (install|i)|yarn( install)?|bun install)` + flags + `)$`)
})

// ignoreModules is the line that Paddock suggests after one of those.
const ignoreModules = `for d in node_modules; do [ ! -d "$d" ] || [ "$(git ls-files "$d")" ] || echo '*' >"$d/.gitignore"; done`

var (
	manifests = strings.Fields("package.json package-lock.json npm-shrinkwrap.json .npmrc yarn.lock pnpm-lock.yaml pnpm-workspace.yaml " +
		"bun.lock go.mod go.sum go.work go.work.sum Cargo.toml Cargo.lock rust-toolchain rust-toolchain.toml .nvmrc .node-version " +
		".tool-versions mise.toml .mise.toml")
	// With one of these, an installer may read any file.
	extensions = strings.Fields("node_modules binding.gyp .yarnrc .yarnrc.yml .pnpmfile.cjs .pnpmfile.mjs package.yaml package.json5 " +
		"bunfig.toml bun.lockb .cargo")
	// And so it may with one of these in a manifest.
	localSource = lazyregexp.New(`\b(file|link|portal|patch):|patchedDependencies|injected|(?i:node-?options|script-?shell|pnpmfile)|` +
		`(?m:^\s*(git|userconfig|globalconfig)\s*=)`)
	// Of a repository, a set-up may change or depend on these. The rest differs from task to task, or follows from the commit.
	gitSettings = []string{".git/config", ".git/hooks", ".git/info/exclude"}
	gitTags     = []string{".git/refs/tags", ".git/packed-refs"}
)

func onlyInstalls(command string) bool {
	for step := range strings.SplitSeq(strings.ReplaceAll(command, "&&", "\n"), "\n") {
		if step != ignoreModules && !installStep().MatchString(strings.Join(strings.Fields(step), " ")) {
			return false
		}
	}
	return true
}

// packageFile is a package.json.
type packageFile struct {
	Scripts                                                               map[string]any
	Bin, Directories                                                      any
	Dependencies, DevDependencies, OptionalDependencies, PeerDependencies map[string]any
}

func readPackage(content []byte) (p packageFile, ok bool) {
	return p, json.Unmarshal([]byte(strings.TrimPrefix(string(content), "\uFEFF")), &p) == nil
}

func (p packageFile) has(scripts ...string) bool {
	return slices.ContainsFunc(scripts, func(name string) bool { return p.Scripts[name] != nil })
}

// readsSources is for a package of the project's own. A program of one in a workspace is linked only if its file is there.
func (p packageFile) readsSources(top bool) bool {
	for _, list := range []map[string]any{p.Dependencies, p.DevDependencies, p.OptionalDependencies, p.PeerDependencies} {
		for _, source := range list {
			if text := fmt.Sprint(source); strings.HasPrefix(text, ".") || strings.HasSuffix(text, ".tgz") || strings.Contains(text, ".tar") {
				return true
			}
		}
	}
	return !top && (p.Bin != nil || p.Directories != nil) || p.has("preinstall", "install", "postinstall", "prepublish", "preprepare",
		"prepare", "postprepare", "predependencies", "dependencies", "postdependencies", "pnpm:devPreinstall")
}

var errReadsSources = errors.New("an installer may read the sources")

// manifestKey stands for a project's manifests and lock files. It is empty if the command may depend on more than those.
func manifestKey(ctx context.Context, root *os.Root, command, base string) string {
	if !onlyInstalls(command) {
		return ""
	}
	sum := sha256.New()
	fmt.Fprintf(sum, "manifests %q", base)
	err := fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		switch file := path.Base(name); {
		case err != nil:
			return err
		case name == ".git" && entry.IsDir():
			return fs.SkipDir
		case slices.Contains(extensions, file):
			return errReadsSources
		case !slices.Contains(manifests, file):
			return ctx.Err()
		}
		content, err := bounded.ReadFile(root, name, maxManifest)
		if err != nil || localSource().Match(settingsIn(entry.Name(), content)) {
			return errReadsSources
		}
		if entry.Name() == "package.json" {
			if p, ok := readPackage(content); !ok || p.readsSources(name == entry.Name()) {
				return errReadsSources
			}
		}
		fmt.Fprintf(sum, "%q %x", name, sha256.Sum256(content))
		return nil
	})
	if err != nil {
		return ""
	}
	return fmt.Sprintf("%.16x", sum.Sum(nil))
}

// settingsIn spares the search a lock file, which is large and repeats what the others say.
func settingsIn(name string, content []byte) []byte {
	if slices.Contains([]string{"package.json", ".npmrc", "pnpm-workspace.yaml"}, name) {
		return content
	}
	return nil
}

// sourceKey stands for every file of a project.
func sourceKey(ctx context.Context, root *os.Root, base string) (string, error) {
	sum, buffer := sha256.New(), make([]byte, 64<<10)
	fmt.Fprintf(sum, "sources %q", base)
	for _, top := range slices.Concat([]string{"."}, gitSettings, gitTags) {
		err := fs.WalkDir(root.FS(), top, func(name string, entry fs.DirEntry, err error) error {
			switch {
			case name == top && errors.Is(err, fs.ErrNotExist):
				return nil
			case err != nil:
				return err
			case name == ".git" && entry.IsDir():
				return fs.SkipDir
			}
			return errors.Join(ctx.Err(), describeFile(sum, root, name, buffer))
		})
		if err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("%.16x", sum.Sum(nil)), nil
}

func describeFile(to io.Writer, root *os.Root, name string, buffer []byte) error {
	info, err := root.Lstat(name)
	if err != nil {
		return err
	}
	fmt.Fprintf(to, "%q %o ", name, info.Mode())
	if info.Mode().Type() == fs.ModeSymlink {
		target, err := root.Readlink(name)
		fmt.Fprintf(to, "%q", target)
		return err
	}
	if !filetype.IsRegular(info) {
		return nil
	}
	file, err := root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0) // it may have become a pipe
	if err != nil {
		return err
	}
	defer file.Close()
	fmt.Fprint(to, info.Size(), " ")
	_, err = io.CopyBuffer(to, io.LimitReader(file, info.Size()), buffer)
	return err
}
