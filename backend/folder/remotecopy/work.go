package remotecopy

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"slices"
	"strconv"

	"paddock/backend/api"
	"paddock/backend/folder/copies"
)

// sortOut parts items by whether they concern a folder that this device has sent.
func sortOut[T any](v view, items []T, folder func(T) string) (own, others []T) {
	for _, item := range items {
		if v.hasSent(folder(item)) {
			own = append(own, item)
		} else {
			others = append(others, item)
		}
	}
	return own, others
}

// theirs drops from a server's answer what it claims of this device's folders.
func theirs[T any](v view, items []T, folder func(T) string) []T {
	_, others := sortOut(v, items, folder)
	return others
}

func folderOf(file api.Reviewed) string { return file.Folder }

// tell is for after the fact: what a server misses now, it hears with the next list, and before any removal.
func tell(ctx context.Context, set copies.Set) {
	for _, c := range set.Copies {
		if err := c.Remote().Tell(ctx); err != nil && ctx.Err() == nil {
			slog.Warn("a server has not heard what was applied", "sandbox", c.Sandbox, "error", err)
		}
	}
}

// Pending lists the work that waits in the sandbox's copies.
func (s Sandbox) Pending(ctx context.Context, lines bool) (api.Pending, error) {
	v, err := s.look(ctx)
	if err != nil {
		return api.Pending{}, err
	}
	set := v.set(nil)
	pending, err := set.Pending(ctx, lines)
	if tell(ctx, set); err != nil || !v.hasOthers() {
		return pending, err
	}
	var there api.Pending
	err = s.server.Call(ctx, http.MethodGet, s.path("/pending?lines="+strconv.FormatBool(lines)), nil, &there)
	return api.Pending{
		Changes: append(pending.Changes, theirs(v, there.Changes, func(it api.PendingChange) string { return it.Folder })...),
		Commits: append(pending.Commits, theirs(v, there.Commits, func(it api.PendingCommits) string { return it.Folder })...),
		Copies:  append(pending.Copies, theirs(v, there.Copies, func(it api.CopyFacts) string { return it.Folder })...),
	}, err
}

// PendingDiffs shows pending changes line by line, as they were listed.
func (s Sandbox) PendingDiffs(ctx context.Context, files []api.Reviewed) (api.Diffs, error) {
	v, err := s.look(ctx)
	if err != nil {
		return api.Diffs{}, err
	}
	own, others := sortOut(v, files, folderOf)
	shown, err := v.set(nil).Diffs(ctx, own)
	if err != nil || len(others) == 0 {
		return shown, err
	}
	var there api.Diffs
	err = s.server.Call(ctx, http.MethodPost, s.path("/pending/diffs"), others, &there)
	return api.Diffs{
		Diffs: append(shown.Diffs, theirs(v, there.Diffs, func(it api.Diff) string { return it.Folder })...), More: shown.More + there.More,
	}, err
}

// Apply brings work back. All content is fetched before the first file is written, so a lost connection leaves none half done.
func (s Sandbox) Apply(ctx context.Context, request api.Apply) (applied api.Applied, err error) {
	v, err := s.look(ctx)
	if err != nil {
		return applied, err
	}
	own := api.Apply{SkipCommitted: request.SkipCommitted}
	others := own
	own.Files, others.Files = sortOut(v, request.Files, folderOf)
	own.Drop, others.Drop = sortOut(v, request.Drop, folderOf)
	own.Commits, others.Commits = sortOut(v, request.Commits, func(it api.ReviewedCommits) string { return it.Folder })
	if err := v.bring(ctx, own); err != nil {
		return applied, err
	}
	// First, since a refusal there would hide what was done here.
	var there api.Applied
	if len(others.Files)+len(others.Commits)+len(others.Drop) > 0 {
		if err := s.server.Call(ctx, http.MethodPost, s.path("/apply"), others, &there); err != nil {
			return applied, err
		}
	}
	set := v.set(nil)
	defer tell(ctx, set)
	applied, err = set.Apply(ctx, own)
	return api.Applied{
		Before:   cmp.Or(applied.Before, there.Before),
		Dropped:  applied.Dropped + there.Dropped,
		Files:    append(applied.Files, theirs(v, there.Files, func(it api.AppliedFile) string { return it.Folder })...),
		Branches: append(applied.Branches, theirs(v, there.Branches, func(it api.PendingCommits) string { return it.Folder })...),
	}, err
}

func (v view) bring(ctx context.Context, request api.Apply) error {
	files := map[string][]api.Reviewed{}
	for _, commits := range request.Commits {
		files[commits.Folder] = nil
	}
	for _, file := range request.Drop {
		files[file.Folder] = nil
	}
	for _, file := range request.Files {
		files[file.Folder] = append(files[file.Folder], file)
	}
	needed := slices.DeleteFunc(slices.Clone(v.sent), func(e entry) bool {
		_, named := files[e.Folder]
		return !named
	})
	return v.each(ctx, needed, "Fetching the changes to %s from %s", func(ctx context.Context, c copies.Copy, _ *transferJob) error {
		return c.Remote().Bring(ctx, files[c.Folder])
	})
}

// SendEdits brings copies up to the folders that this device has sent.
func (s Sandbox) SendEdits(ctx context.Context, request api.SendEdits) ([]api.EditsSent, error) {
	v, err := s.describe(ctx)
	if err != nil {
		return nil, err
	}
	chosen := v.sent
	if len(request.Folders) > 0 {
		chosen = slices.DeleteFunc(slices.Clone(v.sent), func(e entry) bool { return !slices.Contains(request.Folders, e.Folder) })
	}
	for _, path := range request.Folders {
		at := slices.IndexFunc(v.described.Folders, func(folder api.Folder) bool { return folder.Path == path && folder.Sent != "" })
		if v.hasSent(path) {
			continue
		} else if at >= 0 {
			return nil, api.Errorf(api.CodeConflict, "%s was sent from %s, and only that device can send its edits.",
				path, v.described.Folders[at].From).
				Then("Send them from there.")
		}
		return nil, api.Errorf(api.CodeNotFound, "%.300q was not sent to the sandbox %s.", path, s.name).
			Then("See its folders with `paddock --remote %s ls`.", s.remote)
	}
	results := []api.EditsSent{}
	err = v.each(ctx, chosen, "Sending your edits in %s to %s", func(ctx context.Context, c copies.Copy, t *transferJob) error {
		sent, err := c.SendEdits(ctx)
		if sent.Commits == 0 {
			sent.Bytes = t.moved.Load()
		}
		if err == nil {
			results = append(results, sent)
		}
		return err
	})
	return results, err
}
