package share

import (
	"cmp"
	"context"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"

	"paddock/backend/api"
	"paddock/backend/internal/ignore"
	"paddock/backend/internal/subpath"
)

const (
	maxGlobs = 100
	maxGlob  = 500
)

// Globs returns what a person asked to hide as globs for Hidden, each once, or
// says what is wrong with one. A full path in one of the folders names that file.
func Globs(typed []string, folders []api.Folder) ([]string, error) {
	var globs []string
	for _, text := range typed {
		glob := Expand(strings.TrimSpace(text))
		for _, folder := range folders {
			if rest, found := strings.CutPrefix(glob, folder.Path+string(filepath.Separator)); found {
				glob = "/" + rest
				break
			}
		}
		glob = globOnDisk(filepath.ToSlash(glob), folders)
		switch steps := strings.Split(glob, "/"); {
		case utf8.RuneCountInString(glob) > maxGlob || strings.Count(glob, "{") > 4:
			return nil, api.Errorf(api.CodeTooLarge, "A glob can have %d characters and 4 pairs of braces at most.", maxGlob).
				Then("Split it into several.")
		case strings.Trim(glob, "./") == "" || slices.Contains(steps, "..") || !doublestar.ValidatePattern(glob):
			return nil, api.Errorf(api.CodeInvalid, "%q is not a glob of files in a shared folder.", text).
				Then("Write one like .env, *.pem or config/secrets/.")
		case !slices.Contains(globs, glob):
			globs = append(globs, glob)
		}
		if len(globs) > maxGlobs {
			return nil, api.Errorf(api.CodeTooLarge, "A sandbox can hide %d globs at most.", maxGlobs).
				Then("Use wider ones, such as *.pem, or hide a folder.")
		}
	}
	return globs, nil
}

// Hider is ignore.Hidden for those globs, or nil if there are none.
func Hider(globs []string) func(relative string) bool {
	if len(globs) == 0 {
		return nil
	}
	return func(relative string) bool { return ignore.Hidden(globs, relative) }
}

// HiddenIn reports whether the globs hide a path of the computer, as seen from any of the folders.
func HiddenIn(folders []api.Folder, globs []string, path string) bool {
	return len(globs) > 0 && slices.ContainsFunc(folders, func(folder api.Folder) bool {
		relative, _ := subpath.Cut(folder.Path, path)
		return relative != "" && ignore.Hidden(globs, relative)
	})
}

// AnyHidden reports whether the globs hide anything in a folder.
func AnyHidden(ctx context.Context, folder string, globs []string) (found bool) {
	if len(globs) == 0 {
		return false
	}
	folders := []api.Folder{{Path: folder}}
	Walk(ctx, folder, func(path string, _ fs.DirEntry) bool {
		found = found || HiddenIn(folders, globs, path)
		return !found
	})
	return found
}

// AmendGlobs returns a sandbox's globs with some added and some removed.
func AmendGlobs(globs, add, remove []string, folders []api.Folder) ([]string, error) {
	stored := slices.DeleteFunc(slices.Clone(remove), func(glob string) bool { return !slices.Contains(globs, glob) })
	remove, err := Globs(slices.DeleteFunc(slices.Clone(remove), func(glob string) bool { return slices.Contains(stored, glob) }), folders)
	if err != nil {
		return nil, err
	}
	remove = append(remove, stored...) // as they are, however the disk spells them by now
	for _, glob := range remove {
		if !slices.Contains(globs, glob) {
			return nil, api.Errorf(api.CodeNotFound, "This sandbox does not hide %q.", glob).
				Then("It hides: %s.", cmp.Or(strings.Join(globs, ", "), "nothing"))
		}
	}
	if add, err = Globs(add, folders); err != nil {
		return nil, err
	}
	kept := slices.DeleteFunc(slices.Clone(globs), func(glob string) bool { return slices.Contains(remove, glob) })
	return Globs(slices.Concat(kept, add), nil)
}
