package history

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"paddock/backend/api"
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
		return api.Errorf(api.CodeForbidden, "Apply never writes to a .git.").
			Then("Bring commits home with `paddock apply %s --commits`.", sandbox.Name)
	}
	return api.Errorf(api.CodeNotFound, "No change to %.200q waits, so nothing was applied.", name).
		Then("Give a path as `paddock changes %s` lists it.", sandbox.Name)
}

func pendingNote(change api.PendingChange) string {
	var notes []string
	switch {
	case change.Refusal != "":
		return "refused: " + change.Refusal
	case change.Conflict && change.Change.Change == api.Deleted:
		notes = append(notes, "you changed it, so it stays")
	case change.Merges:
		notes = append(notes, "you changed it too, so the two are merged")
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
