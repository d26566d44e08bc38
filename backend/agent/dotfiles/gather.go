package dotfiles

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"paddock/backend/api"
	"paddock/backend/internal/bounded"
)

const (
	// maxSeen bounds the search of one skill, whose files may all be left out.
	maxSeen    = 2 * api.MaxDotfiles
	maxOmitted = 200
	holdsAKey  = "It seems to hold a key or a password."
)

var (
	// These are made by programs, and for this computer. Codex keeps its own skills in .system.
	generated = []string{".git", "node_modules", ".venv", "__pycache__", ".system", ".DS_Store", "Thumbs.db", "desktop.ini"}
	errFull   = errors.New("no room")
)

// collector is a set-up as far as it has been read.
type collector struct {
	Computer
	kind  api.DotfileKind
	found api.Dotfiles
	bytes int
}

// Gather reads those kinds of the set-up, or with none all of it. What cannot be copied is named, and stops nothing.
func (c Computer) Gather(sources Sources, kinds []api.DotfileKind) api.Dotfiles {
	g := &collector{Computer: c, found: api.Dotfiles{Files: []api.Dotfile{}, Omitted: []api.OmittedDotfile{}}}
	names := map[api.DotfileKind][]string{
		api.Instructions: sources.Instructions, api.Skills: sources.Skills, api.AgentSettings: slices.Sorted(maps.Keys(sources.Settings)),
	}
	// Skills are last, since they are what may not fit.
	for _, g.kind = range []api.DotfileKind{api.Instructions, api.AgentSettings, api.Skills} {
		if len(kinds) > 0 && !slices.Contains(kinds, g.kind) {
			continue
		}
		for _, name := range names[g.kind] {
			source := c.locate(sources, name)
			switch _, err := os.Lstat(source); {
			case errors.Is(err, fs.ErrNotExist):
			case g.kind == api.AgentSettings:
				g.takeSettings(name, source, sources.Settings[name])
			default:
				g.takeEach(name, source)
			}
		}
	}
	return g.found
}

func (g *collector) omit(name, reason string) {
	if len(g.found.Omitted) < maxOmitted {
		g.found.Omitted = append(g.found.Omitted, api.OmittedDotfile{Kind: g.kind, Path: name, Reason: reason})
	}
}

func (g *collector) omitFor(name string, err error) {
	if failure, is := errors.AsType[*fs.PathError](err); is {
		err = failure.Err
	}
	g.omit(name, fmt.Sprintf("It cannot be read: %v.", err))
}

// follow resolves a symlink of the kind that a dotfiles manager makes. Its target may lie in a folder
// that an agent can write to, so a file must lead to a file of its own type.
func (g *collector) follow(name, source string) (resolved string, info fs.FileInfo, ok bool) {
	resolved, err := filepath.EvalSymlinks(source)
	if err == nil {
		info, err = os.Stat(resolved)
	}
	switch {
	case err != nil:
		g.omitFor(name, err)
	case amongCredentials(resolved):
		g.omit(name, "Credentials are kept under such a name.")
	case !info.IsDir() && !strings.EqualFold(filepath.Ext(resolved), path.Ext(name)), info.IsDir() && path.Ext(name) == ".md":
		g.omit(name, "It is a link to another type of file.")
	default:
		return resolved, info, true
	}
	return "", nil, false
}

// takeEach takes a file, or each skill in a folder.
func (g *collector) takeEach(name, source string) {
	resolved, info, ok := g.follow(name, source)
	if !ok {
		return
	}
	if !info.IsDir() {
		g.takeWhole(name, source)
		return
	}
	entries, err := os.ReadDir(resolved)
	if err != nil {
		g.omitFor(name, err)
	}
	if len(entries) > maxSeen {
		g.omit(name, fmt.Sprintf("It holds over %d files.", maxSeen))
		return
	}
	for _, entry := range entries {
		if !slices.Contains(generated, entry.Name()) {
			g.takeWhole(name+"/"+entry.Name(), filepath.Join(resolved, entry.Name()))
		}
	}
}

// takeWhole takes a file or a skill's folder, if all of it fits. Links in a folder are followed only to its own files.
func (g *collector) takeWhole(name, source string) {
	resolved, info, ok := g.follow(name, source)
	if !ok {
		return
	}
	start := "."
	if !info.IsDir() {
		resolved, start = filepath.Split(resolved)
	} else if resolved != source && !holdsMarkdown(resolved) {
		g.omit(name, "It is a link to a folder with no skill or instructions.")
		return
	}
	root, err := os.OpenRoot(resolved)
	if err != nil {
		g.omitFor(name, err)
		return
	}
	defer root.Close()
	before, seen := *g, 0
	err = fs.WalkDir(root.FS(), start, func(file string, entry fs.DirEntry, err error) error {
		target := name
		if info.IsDir() {
			target = path.Join(name, file)
		}
		switch seen++; {
		case seen > maxSeen:
			return errFull
		case err != nil:
			g.omitFor(target, err)
			return nil
		case slices.Contains(generated, entry.Name()):
		case !inHome(target):
			g.omit(strings.ToValidUTF8(target, "?"), "Its name is not one that every system can hold.")
		case entry.IsDir() && strings.HasPrefix(entry.Name(), ".") && namesCredentials(file), !entry.IsDir() && namesCredentials(file):
			g.omit(target, "Credentials are kept under such a name.")
		case entry.IsDir():
			return nil
		default:
			return g.takeFile(root, file, target)
		}
		if entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
	if err != nil {
		*g = before
		g.omit(name, fmt.Sprintf("With it the set-up would be over %d files or %d MB.", api.MaxDotfiles, api.MaxDotfileBytes>>20))
	}
}

func holdsMarkdown(folder string) bool {
	names, _ := fs.Glob(os.DirFS(folder), "*.md")
	return len(names) > 0
}

func (g *collector) takeFile(root *os.Root, file, name string) error {
	if target, err := filepath.EvalSymlinks(filepath.Join(root.Name(), file)); err == nil && amongCredentials(target) {
		g.omit(name, "Credentials are kept under such a name.")
		return nil
	}
	content, mode, ok := g.read(root, file, name)
	if !ok {
		return nil
	}
	// Linux takes a CR for part of the interpreter's name, and Windows has no bit for a program.
	script := bytes.HasPrefix(content, []byte("#!"))
	if script && utf8.Valid(content) {
		content = bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))
	}
	return g.add(api.Dotfile{Path: name, Content: content, Executable: script || mode&0o100 != 0})
}

func (g *collector) add(file api.Dotfile) error {
	if g.holdsKey(file.Content) {
		g.omit(file.Path, holdsAKey)
		return nil
	}
	if g.bytes += len(file.Content); g.bytes > api.MaxDotfileBytes || len(g.found.Files) >= api.MaxDotfiles {
		return errFull
	}
	file.Kind = g.kind
	g.found.Files = append(g.found.Files, file)
	return nil
}

// read returns a file's content, in UTF-8 if it is text with a byte order mark.
func (g *collector) read(root *os.Root, file, name string) (content []byte, mode fs.FileMode, ok bool) {
	info, err := root.Stat(file)
	if err != nil {
		if _, notLink := root.Readlink(file); notLink == nil {
			g.omit(name, "It is a link that leads out of its folder, or nowhere.")
		} else {
			g.omitFor(name, err)
		}
		return nil, 0, false
	}
	content, err = bounded.ReadFile(root, file, api.MaxDotfile)
	if err == nil && isText(name, content) {
		content, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	}
	switch {
	case errors.Is(err, bounded.ErrNotRegular):
		g.omit(name, "It is not a plain file.")
	case errors.Is(err, bounded.ErrTooLarge) || len(content) > api.MaxDotfile: // UTF-8 can be the longer
		g.omit(name, fmt.Sprintf("It is over %d MB.", api.MaxDotfile>>20))
	case err != nil:
		g.omitFor(name, err)
	default:
		return content, info.Mode(), true
	}
	return nil, 0, false
}

func isText(name string, content []byte) bool {
	return bytes.HasPrefix(content, []byte("\ufeff#!")) ||
		slices.Contains([]string{".md", ".txt", ".json", ".jsonc", ".toml", ".yaml", ".yml"}, strings.ToLower(path.Ext(name)))
}

func (g *collector) takeSettings(name, source string, wanted []string) {
	resolved, _, ok := g.follow(name, source)
	if !ok {
		return
	}
	root, err := os.OpenRoot(filepath.Dir(resolved))
	if err != nil {
		g.omitFor(name, err)
		return
	}
	defer root.Close()
	content, _, ok := g.read(root, filepath.Base(resolved), name)
	if !ok {
		return
	}
	values, err := decode(name, content)
	picked, others := pick(values, wanted, "")
	if err == nil {
		content, err = encode(name, picked)
	}
	if err != nil { // the parser's words could quote a key
		g.omit(name, "It is not valid "+strings.ToUpper(path.Ext(name)[1:])+".")
		return
	}
	if len(others) > 0 {
		g.omit(name, fmt.Sprintf("These settings stay on this computer: %.500s.", strings.Join(others, ", ")))
	}
	if len(picked) > 0 && g.add(api.Dotfile{Path: name, Content: content}) != nil {
		g.omit(name, "There is no room left for it.")
	}
}

// Listed returns a set-up without its files' contents.
func Listed(set api.Dotfiles) api.Dotfiles {
	set.Files = slices.Clone(set.Files)
	for i := range set.Files {
		set.Files[i].Content = nil
	}
	return set
}
