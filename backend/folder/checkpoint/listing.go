package checkpoint

import (
	"fmt"
	"path"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"paddock/backend/api"
	"paddock/backend/internal/subpath"
)

// Worth reports whether a person would call it a change. That checkpoints begin
// or cease to hold a path, or that a dependency folder appears, is none.
func (c Change) Worth() bool {
	switch name := path.Base(c.Path); {
	case c.Old.Kind == None && c.New.Kind == Dir && c.New.Hash == (Hash{}):
		return name != "node_modules" && name != ".venv" // where a sandbox's own is mounted
	case c.Old.Kind == Hidden || c.Old.Kind == Ignored:
		return c.New.Kind == None
	case c.Old.Kind == Large && c.New.Kind == File:
		return c.Old.Size != c.New.Size // version 1 knew no more of it
	case c.Old.Kind == Special:
		return c.New.Kind != None
	case c.New.Kind == Ignored || c.New.Kind == Special:
		return c.Old.Kind != None
	}
	return c.New.Kind != Hidden
}

// Implied reports whether changes[i] is a folder that only comes or goes with the paths in it.
func Implied(changes []Change, i int) bool {
	c := changes[i]
	return (c.Old.Kind == None && c.New.Kind == Dir || c.Old.Kind == Dir && c.New.Kind == None) &&
		i+1 < len(changes) && subpath.Slash.Within(c.Path, changes[i+1].Path)
}

// Listed returns those of Compare's changes that a person is shown.
func Listed(changes []Change) []Change {
	var listed []Change
	for i, change := range changes {
		if change.Worth() && !Implied(changes, i) {
			listed = append(listed, change)
		}
	}
	return listed
}

// WholeRepository is the path of a change that stands for all of a folder which is itself a .git.
const WholeRepository = "."

// Type is what the path is, or was if it is gone. A file that became a folder, or the reverse, is a file.
func (c Change) Type() api.EntryType {
	if IsGit(c.Path) || c.Path == WholeRepository {
		return api.EntryGit
	}
	for _, kind := range []Kind{c.New.Kind, c.Old.Kind} {
		switch kind {
		case None, Dir, Ignored:
		case Link:
			return api.EntryLink
		default:
			return api.EntryFile
		}
	}
	return api.EntryFolder
}

// Describe words a change in that shared folder for clients.
func (c Change) Describe(folder string) api.Change {
	described := api.Change{
		Folder: folder, Path: Spell(c.Path), Change: api.Modified, Type: c.Type(), Unprotected: c.Old.Omitted() || c.New.Omitted(),
	}
	switch {
	case c.Old.Kind == None:
		described.Change = api.Added
	case c.New.Kind == None:
		described.Change = api.Deleted
	}
	if c.New.Kind != None {
		described.Risk = risk(c)
		described.Risky = described.Risk != ""
	}
	return described
}

var escape = regexp.MustCompile(`\\x[0-9a-f]{2}`)

// Spell makes a path fit for JSON: a byte that is not UTF-8 becomes \xNN. So does the
// backslash of what only looks like that, so that no two paths are spelled alike.
func Spell(path string) string {
	if strings.Contains(path, `\x`) {
		path = escape.ReplaceAllStringFunc(path, func(lookalike string) string { return `\x5c` + lookalike[1:] })
	}
	if utf8.ValidString(path) {
		return path
	}
	var spelled strings.Builder
	for path != "" {
		r, size := utf8.DecodeRuneInString(path)
		if r == utf8.RuneError && size == 1 {
			fmt.Fprintf(&spelled, `\x%02x`, path[0])
		} else {
			spelled.WriteString(path[:size])
		}
		path = path[size:]
	}
	return spelled.String()
}

// Unspell reverses Spell.
func Unspell(spelled string) string {
	return escape.ReplaceAllStringFunc(spelled, func(escaped string) string {
		value, _ := strconv.ParseUint(escaped[2:], 16, 8)
		return string([]byte{byte(value)})
	})
}
