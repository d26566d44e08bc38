package repo

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"paddock/backend/api"
	"paddock/backend/internal/bounded"
	"paddock/backend/text/lazyregexp"
)

const (
	maxSettings = 1000
	maxSetting  = 2000
	maxRules    = 1 << 20 // of an ignore or attributes file
	maxListing  = 4 << 20
	// listPatience ends the wait for a config that is a pipe.
	listPatience = 5 * time.Second
)

// listed is a setting as git lists it.
type listed struct{ scope, origin, key, value string }

// ReadSettings returns the person's settings that hold in a folder and may go into a sandbox. With no folder, they are those
// that hold outside any repository. What the repository's own config says is left out, as git inside reads that itself.
// Written reports whether an agent may have written a file.
func ReadSettings(ctx context.Context, folder string, written func(path string) bool) (settings api.GitSettings) {
	home, _ := os.UserHomeDir()
	defaults := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git")
	files := map[string]listed{
		"core.excludesfile": {value: filepath.Join(defaults, "ignore")}, "core.attributesfile": {value: filepath.Join(defaults, "attributes")},
	}
	if runtime.GOOS == "windows" { // what git's default, native, means there
		settings.Values = []api.GitSetting{{Key: "core.eol", Value: "crlf"}}
	}
	for _, entry := range inEffect(ctx, folder) {
		_, namesFile := files[entry.key]
		inRepository := entry.scope == "local" || entry.scope == "worktree"
		switch name := filepath.Base(entry.origin); {
		case namesFile && !inRepository:
			files[entry.key] = entry
		case inRepository && (name == "config" || name == "config.worktree"):
		case carried(entry.key, entry.value) && len(settings.Values) < maxSettings:
			settings.Values = append(settings.Values, api.GitSetting{Key: entry.key, Value: entry.value})
		}
	}
	settings.Ignore = readRules(files["core.excludesfile"], folder, written)
	settings.Attributes = readRules(files["core.attributesfile"], folder, written)
	return settings
}

// inEffect asks git, which alone knows where its system's files are and which conditions are met.
func inEffect(ctx context.Context, folder string) []listed {
	if _, found := Top(folder); found && folder != "" {
		if all, err := list(ctx, folder); err == nil { // a damaged repository does not cost the person's own settings
			return all
		}
	}
	outside := filepath.VolumeName(os.TempDir()) + string(filepath.Separator)
	all, err := list(ctx, outside)
	if err != nil {
		slog.Warn("git's settings cannot be read, so none go into sandboxes", "error", err)
	}
	// Git meets no condition outside a repository. These will hold once there is one in the folder.
	var includes []string
	for _, entry := range all {
		if folder != "" && includesFor(entry, filepath.Join(folder, ".git")) {
			includes = append(includes, "-c", "include.path="+against(filepath.Dir(entry.origin), entry.value))
		}
	}
	if len(includes) > 0 {
		if more, err := list(ctx, outside, includes...); err == nil {
			return more
		}
	}
	return all
}

// list runs `git config`, which starts no other program whatever the settings say.
func list(ctx context.Context, dir string, options ...string) (all []listed, err error) {
	ctx, cancel := context.WithTimeout(ctx, listPatience)
	defer cancel()
	git := Git(ctx, append(options, "--no-pager", "config", "--list", "--null", "--show-scope", "--show-origin")...)
	// Not the repository or the options of a git that happened to start the service.
	git.Dir, git.Env = dir, slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_CONFIG", "GIT_CONFIG_PARAMETERS"}, name)
	})
	var output strings.Builder
	git.Stdout, git.WaitDelay = bounded.Writer(&output, maxListing, bounded.ErrTooLarge), time.Second
	if err := git.Run(); err != nil {
		return nil, err
	}
	for fields := strings.Split(output.String(), "\x00"); len(fields) >= 3; fields = fields[3:] {
		key, value, hasValue := strings.Cut(fields[2], "\n")
		if !hasValue {
			value = "true"
		}
		all = append(all, listed{scope: fields[0], origin: strings.TrimPrefix(fields[1], "file:"), key: key, value: value})
	}
	return all, nil
}

// includesFor reports whether a setting is an includeIf whose gitdir condition a git folder meets.
func includesFor(entry listed, gitDir string) bool {
	section, condition, name := SplitKey(entry.key)
	kind, pattern, _ := strings.Cut(condition, ":")
	if section != "includeif" || name != "path" || kind != "gitdir" && kind != "gitdir/i" {
		return false
	}
	if strings.HasSuffix(pattern, "/") {
		pattern += "**"
	}
	if strings.HasPrefix(pattern, "~/") || strings.HasPrefix(pattern, "./") {
		pattern = filepath.ToSlash(against(filepath.Dir(entry.origin), pattern))
	} else if !filepath.IsAbs(pattern) {
		pattern = "**/" + pattern
	}
	if gitDir = filepath.ToSlash(gitDir); kind == "gitdir/i" {
		pattern, gitDir = strings.ToLower(pattern), strings.ToLower(gitDir)
	}
	matches, _ := doublestar.Match(pattern, gitDir) // git too takes a bad pattern for no match
	return matches
}

// against makes a path of git's settings absolute.
func against(dir, path string) string {
	if rest, found := strings.CutPrefix(path, "~/"); found {
		home, _ := os.UserHomeDir()
		return filepath.Join(realPath(home, "."), rest)
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

var usualRulesName = lazyregexp.New(`(?i)ignore|exclude|attributes`)

// readRules reads the ignore or attributes file that a setting names. An agent that shares the person's dotfiles could aim
// the setting, or a symlink, at a private key. So a file of an unusual name is read only if neither can have happened.
func readRules(entry listed, folder string, written func(string) bool) []byte {
	if top, found := Top(folder); found {
		folder = top
	}
	path := against(folder, entry.value)
	if !filepath.IsAbs(path) {
		return nil
	}
	if target := realPath("", path); usualRulesName.MatchString(filepath.Base(target)) {
		path = target
	} else if written(entry.origin) || written(path) {
		return nil
	}
	return ReadPlain(path, maxRules)
}

// FormatSettings writes settings as a config file.
func FormatSettings(settings ...api.GitSetting) string {
	var text strings.Builder
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace
	for _, setting := range settings {
		section, subsection, name := SplitKey(setting.Key)
		if subsection != "" {
			section += ` "` + quote(subsection) + `"`
		}
		fmt.Fprintf(&text, "[%s]\n\t%s = \"%s\"\n", section, name, quote(setting.Value))
	}
	return text.String()
}
