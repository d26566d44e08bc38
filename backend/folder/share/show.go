package share

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"paddock/backend/api"
	"paddock/backend/internal/subpath"
)

// AmendShown returns what a sandbox lets in, with some entries added and some removed. An entry is a glob as for
// Hidden, or a full path. That stays one, so that it lets in no namesake in another folder.
func AmendShown(show, add, remove []string, folders []api.Folder) ([]string, error) {
	show = slices.Clone(show)
	for _, text := range remove {
		at := slices.Index(show, text)
		if entry, err := shownEntry(text, folders); at < 0 && err == nil {
			at = slices.Index(show, entry)
		}
		if at < 0 {
			return nil, api.Errorf(api.CodeNotFound, "This sandbox does not show %.300q.", text).
				Then("It shows: %s.", cmp.Or(strings.Join(show, ", "), "nothing"))
		}
		show = slices.Delete(show, at, at+1)
	}
	for _, text := range add {
		entry, err := shownEntry(text, folders)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(show, entry) {
			show = append(show, entry)
		}
		if len(show) > maxGlobs {
			return nil, api.Errorf(api.CodeTooLarge, "A sandbox can show %d globs at most.", maxGlobs).Then("Use wider ones, such as '.env*'.")
		}
	}
	return show, nil
}

func shownEntry(text string, folders []api.Folder) (string, error) {
	path := Expand(strings.TrimSpace(text))
	inFolder := func(folder api.Folder) bool {
		rest, found := strings.CutPrefix(path, folder.Path)
		return found && len(rest) > 1 && strings.ContainsAny(rest[:1], `/\`) // a device's path may be another system's
	}
	if len(path) <= maxPath && slices.ContainsFunc(folders, inFolder) {
		return path, nil
	}
	globs, err := Globs([]string{text}, nil)
	if err != nil {
		return "", err
	}
	return globs[0], nil
}

// Shown reports whether the person has let in the file at a path of the computer.
func Shown(folders []api.Folder, show []string, path string) bool {
	return HiddenIn(folders, show, path) || slices.ContainsFunc(show, func(entry string) bool {
		matches, _ := doublestar.PathMatch(entry, path) // a path need not be a glob
		return filepath.IsAbs(entry) && Innermost(folders, entry) >= 0 && (matches || subpath.Within(filepath.Clean(entry), path))
	})
}
