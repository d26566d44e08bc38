package transfer

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var isPartial = regexp.MustCompile(`(?im)^\s*(promisor|partialclone)\s*=`)

// Rebuild writes to target a .git that stands alone, with the branches, tags, index and settings.
// It holds only what those lead to, and no version of a path that is hidden; hidden may be nil.
// It reports whether it left out such a version. It uses and deletes the folder temporary.
func (r Repository) Rebuild(ctx context.Context, temporary, target string, hidden func(path string) bool) (withheld bool, err error) {
	s, err := r.borrow(temporary)
	defer s.remove()
	if err == nil {
		err = copyIndex(r.Own, s.dir)
	}
	if err != nil {
		return false, err
	}
	refs, err := r.Refs()
	if err != nil {
		return false, err
	}
	maps.DeleteFunc(refs, func(name, _ string) bool {
		return name != head && !strings.HasPrefix(name, heads) && !strings.HasPrefix(name, "refs/tags/") &&
			!strings.HasPrefix(name, "refs/remotes/")
	})
	// A tag of a tree or a file would bring in content that has no path to check it by.
	tips, err := s.commits(ctx, slices.Compact(slices.Sorted(maps.Values(refs))))
	var secret map[string]bool
	if err == nil && hidden != nil {
		secret, err = s.hiddenContent(ctx, tips, hidden)
	}
	if err != nil {
		return false, err
	}
	partial, err := r.writeLayout(s, target, refs, tips, len(secret) > 0, hidden)
	if err != nil {
		return false, err
	}
	prefix := filepath.Join(target, "objects", "pack", "pack")
	return len(secret) > 0, s.pack(ctx, prefix, revisions(tips, nil), secret, partial, "--indexed-objects")
}

// writeLayout writes all of a .git but its objects, and reports whether it is a partial clone.
func (r Repository) writeLayout(
	s scratch, target string, refs map[string]string, tips []string, withheld bool, hidden func(string) bool,
) (partial bool, err error) {
	shown := func(name string) bool { return hidden == nil || !hidden(".git/"+name) }
	config, err := read(r.Common, "config", maxMetaFile)
	partial = withheld || isPartial.Match(config)
	if !shown("config") {
		config, err = read(s.dir, "config", maxMetaFile)
	}
	if err != nil {
		return false, err
	}
	config = append(config, "\n[core]\n\tbare = false\n"...)
	if withheld {
		// In a partial clone git expects some content to be missing.
		config = append(config, "[extensions]\n\tpartialclone = hidden-by-paddock\n"...)
	}
	var packed strings.Builder
	for _, name := range slices.Sorted(maps.Keys(refs)) {
		if _, sent := slices.BinarySearch(tips, refs[name]); sent && name != head && !strings.ContainsAny(name, " \n") {
			fmt.Fprintln(&packed, refs[name], name)
		}
	}
	extras := slices.DeleteFunc([]string{"info/exclude", "info/attributes"}, func(name string) bool { return !shown(name) })
	files := map[string]string{"config": string(config), "packed-refs": packed.String()}
	if err := writeFiles(target, files, "objects/pack", "refs/heads", "refs/tags"); err != nil {
		return false, err
	}
	if err := copyFiles(r.Own, target, head); err != nil {
		return false, err
	}
	if err := copyFiles(r.Common, target, append(extras, "shallow")...); err != nil {
		return false, err
	}
	return partial, copyIndex(s.dir, target)
}

// hiddenContent returns the id of all content that has ever been at a hidden path, unless it is in plain sight under another name.
func (s scratch) hiddenContent(ctx context.Context, tips []string, hidden func(string) bool) (map[string]bool, error) {
	secret, hiddenPaths := map[string]bool{}, map[string]bool{}
	note := func(path, mode, id string) (isHidden bool) {
		isHidden, known := hiddenPaths[path]
		if !known {
			isHidden = hidden(path)
			hiddenPaths[path] = isHidden
		}
		if isHidden && mode != submodule && strings.Trim(id, "0") != "" {
			secret[id] = true
		}
		return isHidden
	}
	var commits bytes.Buffer
	if err := s.run(ctx, revisions(tips, nil), &commits, "rev-list", "--stdin"); err != nil {
		return nil, err
	}
	var fields []string // of the record before: two modes, two ids and a status
	err := s.each(ctx, &commits, 0, func(record string) {
		if len(fields) < 4 {
			fields = strings.Fields(record)
			return
		}
		note(record, fields[1], fields[3])
		fields = nil
	}, "diff-tree", "--stdin", "-r", "-m", "--root", "--no-renames", "--no-commit-id", "-z")
	if err != nil {
		return nil, err
	}
	var visible []string
	for _, kind := range []string{"--resolve-undo", "--stage"} {
		err := s.each(ctx, nil, 0, func(record string) {
			facts, path, _ := strings.Cut(record, "\t")
			if fields := strings.Fields(facts); len(fields) == 3 && !note(path, fields[0], fields[1]) && kind == "--stage" {
				visible = append(visible, fields[1])
			}
		}, "ls-files", kind, "-z")
		if err != nil {
			return nil, err
		}
	}
	for _, id := range visible {
		delete(secret, id)
	}
	return secret, nil
}

func (s scratch) pack(ctx context.Context, prefix string, wanted io.Reader, secret map[string]bool, partial bool, options ...string) error {
	list, err := os.Create(filepath.Join(s.dir, "list"))
	if err != nil {
		return err
	}
	defer list.Close()
	out := bufio.NewWriter(list)
	err = s.each(ctx, wanted, '\n', func(line string) {
		if id, _, _ := strings.Cut(line, " "); !secret[id] {
			_, _ = out.WriteString(line + "\n") // Flush reports it
		}
	}, append([]string{"rev-list", "--objects", "--missing=allow-any", "--stdin"}, options...)...)
	if err == nil {
		err = out.Flush()
	}
	if err == nil {
		_, err = list.Seek(0, io.SeekStart)
	}
	var name strings.Builder
	if err == nil {
		err = s.run(ctx, list, &name, "pack-objects", "--quiet", "--delta-base-offset", prefix)
	}
	if err == nil && partial {
		err = os.WriteFile(prefix+"-"+strings.TrimSpace(name.String())+".promisor", nil, 0o644)
	}
	return err
}

// Spare tells git not to miss the tracked files that are absent, so that no commit deletes them.
// It is for a copy that no agent has touched yet. It uses and deletes the folder temporary.
func (r Repository) Spare(ctx context.Context, temporary string, absent func(path string) bool) error {
	s, err := r.borrow(temporary)
	defer s.remove()
	if err == nil {
		err = copyIndex(r.Own, s.dir)
	}
	var paths bytes.Buffer
	if err == nil {
		err = s.each(ctx, nil, 0, func(record string) {
			if facts, path, _ := strings.Cut(record, "\t"); strings.HasSuffix(facts, " 0") && absent(path) {
				paths.WriteString(path + "\x00")
			}
		}, "ls-files", "--stage", "-z")
	}
	if err != nil || paths.Len() == 0 {
		return err
	}
	if err := s.run(ctx, &paths, nil, "update-index", "--no-split-index", "--skip-worktree", "-z", "--stdin"); err != nil {
		return err
	}
	return copyFiles(s.dir, r.Own, "index")
}
