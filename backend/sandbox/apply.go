package sandbox

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"paddock/backend/api"
	"paddock/backend/copies"
	"paddock/backend/store"
)

// withCopies finds a sandbox's copies, and checks that those folders are among them.
func (m *Manager) withCopies(name string, folders ...string) (store.Sandbox, []copies.Copy, error) {
	b, err := m.find(name)
	if err != nil {
		return store.Sandbox{}, nil, err
	}
	record := m.read(b).record
	for _, folder := range folders {
		if !slices.Contains(record.Folders, api.Folder{Path: folder, Mode: api.Copy}) {
			return record, nil, api.Errorf(api.CodeNotFound, "The sandbox %s has no copy of %.300q.", record.Name, folder).Then("See its folders with `paddock ls`.")
		}
	}
	return record, m.copiesOf(record, record.Folders), nil
}

func byFolder(files []api.Reviewed) (grouped map[string][]api.Reviewed, folders []string) {
	grouped = map[string][]api.Reviewed{}
	for _, file := range files {
		grouped[file.Folder] = append(grouped[file.Folder], file)
	}
	return grouped, slices.Collect(maps.Keys(grouped))
}

// Pending lists the work that waits in a sandbox's copies.
func (m *Manager) Pending(ctx context.Context, name string, lines bool) (api.Pending, error) {
	pending := api.Pending{Changes: []api.PendingChange{}, Commits: []api.PendingCommits{}, Copies: []api.CopyFacts{}}
	_, list, err := m.withCopies(name)
	for _, c := range list {
		_ = c.List(ctx, lines, &pending) // it is among the copy's facts, and must not hide the others' work
	}
	return pending, cmp.Or(err, ctx.Err())
}

// PendingDiffs shows pending changes line by line, as they were listed.
func (m *Manager) PendingDiffs(ctx context.Context, name string, files []api.Reviewed) (api.Diffs, error) {
	shown := api.Diffs{Diffs: []api.Diff{}}
	grouped, folders := byFolder(files)
	_, list, err := m.withCopies(name, folders...)
	for _, c := range list {
		if err == nil && len(grouped[c.Folder]) > 0 {
			err = c.Diffs(ctx, grouped[c.Folder], &shown)
		}
	}
	return shown, err
}

// Apply brings work home from a sandbox's copies.
func (m *Manager) Apply(ctx context.Context, name string, request api.Apply) (api.Applied, error) {
	applied := api.Applied{Files: []api.AppliedFile{}, Branches: []api.PendingCommits{}}
	files, folders := byFolder(request.Files)
	tips := map[string][]string{}
	for _, commits := range request.Commits {
		tips[commits.Folder] = append(tips[commits.Folder], commits.Tip)
	}
	folders = slices.AppendSeq(folders, maps.Keys(tips))
	record, list, err := m.withCopies(name, folders...)
	if err != nil || len(folders) == 0 {
		return applied, err
	}
	defer m.historyOf(record).Announce()
	err = m.homeHistoryOf(record).Apply(ctx, folders, func(before api.Checkpoint) error {
		applied.Before = before.ID
		for _, c := range list {
			if len(files[c.Folder]) == 0 {
				continue
			}
			results, err := c.Apply(ctx, files[c.Folder], before.Time)
			if applied.Files = append(applied.Files, results...); err != nil {
				return err
			}
		}
		return nil
	})
	// Outside that turn, which would take in what the person edits while a large bundle is made.
	for _, c := range list {
		if err == nil && len(tips[c.Folder]) > 0 {
			var results []api.PendingCommits
			results, err = c.Fetch(ctx, tips[c.Folder])
			applied.Branches = append(applied.Branches, results...)
		}
	}
	return applied, err
}
