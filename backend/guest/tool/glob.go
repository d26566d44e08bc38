//go:build unix

package tool

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/bmatcuk/doublestar/v4"

	"paddock/backend/api"
)

// Glob lists the files that match a pattern, sorted and relative to the
// searched folder. Symlinks are listed, and followed only in the pattern's fixed start.
func (ws Workspace) Glob(ctx context.Context, args api.GlobArgs) (api.GlobResult, error) {
	if err := checkGlobArgs(args); err != nil {
		return api.GlobResult{}, err
	}
	// The walk starts after the pattern's fixed folders, which may lead anywhere.
	base, pattern := doublestar.SplitPattern(args.Pattern)
	cwd := against(ws.Workdir, args.Cwd)
	p, err := ws.locate(against(cwd, base), searchTree)
	if err != nil {
		return api.GlobResult{}, err
	}
	walk := globWalk{
		pattern:  pattern,
		ignore:   args.Ignore,
		prefix:   resultPrefix(cwd, p),
		maxDepth: strings.Count(pattern, "/"),
		result:   api.GlobResult{Files: []string{}},
	}
	if strings.Contains(pattern, "**") {
		walk.maxDepth = math.MaxInt
	}

	start, onlyFile, err := p.openFolder()
	if onlyFile != "" {
		start.release()
		err = syscall.ENOTDIR
	}
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		// A pattern may name folders that are missing; cwd may not.
		return walk.result, checkFolder(cwd)
	}
	if err != nil {
		return api.GlobResult{}, fileError(p.shown, err)
	}
	if walk.ignoresStart() {
		start.release()
	} else {
		walk.visit(ctx, start, 0)
	}
	return walk.result, checkCancelled(ctx)
}

func checkFolder(path string) error {
	var stat syscall.Stat_t
	if err := syscall.Stat(path+"/.", &stat); err != nil {
		return fileError(filepath.Clean(path), err)
	}
	return nil
}

// resultPrefix is the way from cwd to the walk's start.
func resultPrefix(cwd string, start place) string {
	path, ok := strings.CutPrefix(withSlash(start.shown), withSlash(filepath.Clean(cwd)))
	if ok {
		return path
	}
	resolved, _ := resolve(cwd)
	path, err := filepath.Rel(resolved, start.path)
	if err != nil {
		return withSlash(start.path)
	}
	return strings.TrimPrefix(path+"/", "./")
}

func checkGlobArgs(args api.GlobArgs) error {
	if args.Pattern == "" {
		return api.Errorf(api.CodeInvalid, "The pattern is empty.").Then("Give a glob such as **/*.go.")
	}
	if len(args.Ignore) > maxIgnoreGlobs {
		return api.Errorf(api.CodeTooLarge, "ignore has %d globs, and the limit is %d.", len(args.Ignore), maxIgnoreGlobs).
			Then("Use fewer, wider ones.")
	}
	err := cmp.Or(checkText("cwd", args.Cwd, maxPathBytes), checkGlob(args.Pattern))
	for _, glob := range args.Ignore {
		err = cmp.Or(err, checkGlob(glob))
	}
	return err
}

type globWalk struct {
	pattern  string
	ignore   []string
	prefix   string
	maxDepth int
	result   api.GlobResult
	bytes    int
}

func (w *globWalk) visit(ctx context.Context, dir *folder, depth int) {
	defer dir.release()
	for _, entry := range dir.list() {
		if w.result.Truncated || ctx.Err() != nil {
			return
		}
		path := dir.prefix + entry.Name()
		switch {
		case w.ignores(w.prefix + path):
		case !entry.IsDir():
			if doublestar.MatchUnvalidated(w.pattern, path) {
				w.add(w.prefix + path)
			}
		case depth < w.maxDepth:
			if child := dir.enter(entry.Name()); child != nil {
				w.visit(ctx, child, depth+1)
			}
		}
	}
}

func (w *globWalk) ignores(path string) bool {
	return slices.ContainsFunc(w.ignore, func(glob string) bool { return filterMatches(glob, path) })
}

// ignoresStart checks the fixed folders, which the walk does not pass through.
func (w *globWalk) ignoresStart() bool {
	for i, c := range w.prefix {
		if c == '/' && w.ignores(w.prefix[:i]) {
			return true
		}
	}
	return false
}

func (w *globWalk) add(path string) {
	if w.bytes += len(path); len(w.result.Files) == maxResults || w.bytes > maxListBytes {
		w.result.Truncated = true
		return
	}
	w.result.Files = append(w.result.Files, path)
}
