package main

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"paddock/backend/api"
	"paddock/backend/text/visible"
)

func hasCopy(sandbox api.Sandbox) bool {
	return slices.ContainsFunc(sandbox.Folders, func(folder api.Folder) bool { return folder.Mode == api.Copy })
}

func isCopy(sandbox api.Sandbox, folder string) bool {
	return slices.ContainsFunc(sandbox.Folders, func(it api.Folder) bool { return it.Path == folder && it.Mode == api.Copy })
}

func hasLive(sandbox api.Sandbox) bool {
	return slices.ContainsFunc(sandbox.Folders, func(folder api.Folder) bool { return folder.Mode == api.Live })
}

// among returns the changes at or below those paths, or all if there is none.
func among(changes []api.PendingChange, paths []api.FileRef) []api.PendingChange {
	chosen := []api.PendingChange{}
	for _, change := range changes {
		if len(paths) == 0 || slices.ContainsFunc(paths, func(file api.FileRef) bool {
			named := path.Clean(file.Path)
			return (file.Folder == "" || file.Folder == change.Folder) && (named == "." || strings.HasPrefix(change.Path+"/", named+"/"))
		}) {
			chosen = append(chosen, change)
		}
	}
	return chosen
}

func reviewed(changes []api.PendingChange) []api.Reviewed {
	files := []api.Reviewed{}
	for _, change := range changes {
		files = append(files, api.Reviewed{Folder: change.Folder, Path: change.Path, Hash: change.Hash})
	}
	return files
}

func errNotPending(sandbox api.Sandbox, name string) error {
	if strings.Contains("/"+strings.ToLower(filepath.ToSlash(name))+"/", "/.git/") {
		return api.Errorf(api.CodeForbidden, "Apply never writes to a .git.").Then("Bring commits home with `paddock apply %s --commits`.", sandbox.Name)
	}
	return api.Errorf(api.CodeNotFound, "No change to %.200q waits, so nothing was applied.", name).Then("Give a path as `paddock changes %s` lists it.", sandbox.Name)
}

func pendingNote(change api.PendingChange) string {
	var notes []string
	switch {
	case change.Refusal != "":
		return "refused: " + change.Refusal
	case change.Conflict && change.Change.Change == api.Deleted:
		notes = append(notes, "you changed it, so it stays")
	case change.Conflict:
		notes = append(notes, "you changed it too, so both are kept")
	}
	if remark := changeRemark(change.Change); remark != "" {
		notes = append(notes, remark)
	}
	if change.Risky {
		notes = append(notes, "can run code")
	}
	if change.Unprotected {
		notes = append(notes, "not protected")
	}
	if change.Type == api.EntryFolder || change.Type == api.EntryLink {
		notes = append(notes, string(change.Type))
	}
	return strings.Join(notes, ", ")
}

// shownRef says what commits come home as, and where.
func shownRef(sandbox api.Sandbox, branch api.PendingCommits) string {
	shown, where := string(cmp.Or(branch.Kind, api.RefBranch))+" "+branch.Branch, strings.TrimSuffix(branch.Repository, "/.git")
	if len(sandbox.Folders) > 1 {
		where = path.Join(branch.Folder, where)
	}
	switch {
	case branch.NewRepository:
		return shown + " in a new repository at " + cmp.Or(where, branch.Folder)
	case where != "":
		return shown + " in " + where
	}
	return shown
}

// changesOf lists what has changed since a checkpoint. With none, that is the last turn's work in live folders, and all that waits in copies.
func (c *cli) changesOf(ctx context.Context, sandbox api.Sandbox, since string) ([]api.PendingChange, error) {
	changes, copies := []api.PendingChange{}, since == "" && hasCopy(sandbox)
	if !copies || hasLive(sandbox) {
		listed, err := c.Changes(ctx, sandbox.Name, since)
		if err != nil {
			return nil, err
		}
		if warnUnprotected(sandbox); listed.Since != nil && !c.json {
			note("Since %s:", mention(*listed.Since))
		}
		for _, change := range listed.Changes {
			if !copies || !isCopy(sandbox, change.Folder) {
				changes = append(changes, api.PendingChange{Change: change})
			}
		}
	}
	if !copies {
		return changes, nil
	}
	pending, err := c.Pending(ctx, sandbox.Name)
	for _, facts := range pending.Copies {
		c.noteCopy(facts)
	}
	for _, branch := range pending.Commits {
		note("Not yet applied: %s, with %s, for the %s.", visible.Text(branch.Source), counted(len(branch.Commits), "commit"),
			visible.Text(shownRef(sandbox, branch)))
	}
	return append(changes, pending.Changes...), err
}

func (c *cli) noteCopy(facts api.CopyFacts) {
	const shown = 10
	if facts.Problem != "" {
		note("%s", visible.Text(facts.Problem))
	}
	if c.json {
		return
	}
	note("%s is a copy: its changes are those that are not applied. %s", visible.Text(facts.Folder), visible.Text(strings.Join(facts.Notes, " ")))
	var left []string
	for _, file := range facts.NotSent[:min(len(facts.NotSent), shown)] {
		left = append(left, visible.Text(file.Path+" ("+string(file.Reason)+")"))
	}
	if len(facts.NotSent) > shown {
		left = append(left, "and more")
	}
	if len(left) > 0 {
		note("Not sent: %s", strings.Join(left, ", "))
	}
}

// diffsOf shows what changesOf lists, line by line.
func (c *cli) diffsOf(ctx context.Context, sandbox api.Sandbox, scope api.DiffScope) (shown api.Diffs, err error) {
	if scope.Since != "" || !hasCopy(sandbox) {
		return c.Diffs(ctx, sandbox.Name, scope)
	}
	if shown.Diffs = []api.Diff{}; hasLive(sandbox) {
		if shown, err = c.Diffs(ctx, sandbox.Name, scope); err != nil {
			return shown, err
		}
		shown.Diffs = slices.DeleteFunc(shown.Diffs, func(diff api.Diff) bool { return isCopy(sandbox, diff.Folder) })
	}
	pending, err := c.Pending(ctx, sandbox.Name)
	if err != nil {
		return shown, err
	}
	for _, facts := range pending.Copies {
		if facts.Problem != "" {
			note("%s", visible.Text(facts.Problem))
		}
	}
	waiting, err := c.PendingDiffs(ctx, sandbox.Name, reviewed(among(pending.Changes, scope.Paths)))
	return api.Diffs{Diffs: append(shown.Diffs, waiting.Diffs...), More: shown.More + waiting.More}, err
}
