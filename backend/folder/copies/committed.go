package copies

import (
	"context"
	"io" //nolint:gosec // git's own name for content
	"path"
	"slices"
	"strings"

	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
	"paddock/backend/git/transfer"
)

// committed is a file that the commits of a branch which has come back have changed.
type committed struct {
	// Content is git's id of it at the tip, and empty if it is deleted there.
	Content    string `json:"content,omitempty"`
	Repository string `json:"repository"`
	Branch     string `json:"branch"`
}

// noteCommitted remembers the files of the line of work that the copy has checked out, once that has come back.
func (c gitSide) noteCommitted(ctx context.Context, w gitWork, o *transfer.Original, s *state) error {
	head := slices.IndexFunc(w.Tips, func(tip transfer.Tip) bool { return tip.Ref == "HEAD" })
	if head < 0 {
		return nil
	}
	current := w.Tips[slices.IndexFunc(w.Tips, func(tip transfer.Tip) bool { return tip.ID == w.Tips[head].ID })]
	at := slices.IndexFunc(w.tips, func(t pendingTip) bool { return t.tip.Ref == current.Ref })
	if at < 0 {
		return nil
	}
	touched, err := o.Touched(ctx, w.tips[at].Tip, slices.Concat(s.Known, w.sent.IDs)...)
	if s.Committed == nil {
		s.Committed = map[string]committed{}
	}
	// A submodule is named after its path, unless it has been moved.
	checkout := strings.NewReplacer("/.git/modules/", "/", "/modules/", "/").Replace("/" + w.path)
	for name, content := range touched {
		full := path.Join(strings.TrimSuffix(checkout, "/.git"), name)
		s.Committed[checkpoint.Spell(strings.TrimPrefix(full, "/"))] = committed{content, w.path, w.tips[at].Branch}
	}
	return err
}

// isCommitted reports whether a version of a file is the one in a branch that has come back.
func (r *review) isCommitted(in *checkpoint.Folder, at string, version checkpoint.Entry) bool {
	file, found := r.state.Committed[checkpoint.Spell(at)]
	if !found || file.Content == "" || version.Kind != checkpoint.File && version.Kind != checkpoint.Link {
		return found && file.Content == "" && version.Kind == checkpoint.None
	}
	return transfer.IsStoredAs(file.Content, version.Size, func(w io.Writer) error { return in.Read(version, w) })
}

// leaveToBranches takes out of an apply the files that a merge of a branch will bring, since git refuses to merge over edits.
// One that the agent has edited again since stays pending. The others no longer are.
func (c Copy) leaveToBranches(ctx context.Context, files []api.Reviewed) (rest []api.Reviewed, left []api.AppliedFile, err error) {
	defer c.lock()()
	s, _, err := c.load()
	if err != nil || len(s.Committed) == 0 || len(files) == 0 {
		return files, nil, err
	}
	r, err := c.review(ctx, s)
	if err != nil {
		return nil, nil, err
	}
	defer r.close()
	awaited := map[committed]bool{}
	for _, file := range files {
		it, found := r.reviewed(file)
		line := s.Committed[file.Path]
		line.Content = ""
		if _, known := awaited[line]; !known && line.Branch != "" {
			awaited[line] = c.git().awaitsMerge(ctx, line)
		}
		if !found || !awaited[line] || it.refusal != "" || r.isCommitted(r.original, it.Path, r.inOriginal(it.Path)) {
			rest = append(rest, file)
			continue
		}
		result := api.AppliedFile{Folder: c.Folder, Path: file.Path, InBranch: line.Branch, Waits: !r.isCommitted(r.work, it.Path, it.New)}
		if left = append(left, result); !result.Waits {
			s.Known = append(s.Known, mark(file.Hash))
		}
	}
	return rest, left, c.save(s)
}

// awaitsMerge reports whether a branch is still there, and is not part of what the person has checked out.
func (c gitSide) awaitsMerge(ctx context.Context, line committed) bool {
	repository, missing, err := c.locate(repository{path: line.Repository})
	if err != nil || missing {
		return false
	}
	o, err := repository.Open(c.Folder)
	if err != nil {
		return false
	}
	defer o.Close()
	tip := o.Branch(ctx, line.Branch)
	return tip != "" && !o.Contains(ctx, o.Commit(ctx, "HEAD"), tip)
}
