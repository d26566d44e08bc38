//go:build unix

package tool

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"paddock/backend/api"
)

func wantOutside(t *testing.T, err error, want OutsideError) {
	t.Helper()
	if got, ok := errors.AsType[*OutsideError](err); !ok || *got != want {
		t.Errorf("got %v, want %+v", err, want)
	}
}

func TestOutsideAsks(t *testing.T) {
	workspace, ctx := newWorkspace(t), t.Context()
	sibling := workspace.Workdir + "-private"
	note := save(sibling+"/note", "private")
	check(os.Mkdir(sibling+"/deep", 0o777))
	for name, target := range map[string]string{
		"file": note, "folder": "../work-private", "deep": sibling + "/deep", "dangling": sibling + "/new",
	} {
		check(os.Symlink(target, filepath.Join(workspace.Workdir, name)))
	}

	for _, path := range []string{note, "../work-private/note", "file", "folder/note", "deep/../note", "missing/../file"} {
		_, err := workspace.Read(ctx, api.ReadArgs{Path: path})
		wantOutside(t, err, OutsideError{Path: note})
		_, err = workspace.Write(ctx, api.WriteArgs{Path: path})
		wantOutside(t, err, OutsideError{Path: note, Write: true})
		_, err = workspace.Edit(ctx, api.EditArgs{Path: path, OldText: "private"})
		wantOutside(t, err, OutsideError{Path: note, Write: true})
	}
	_, err := workspace.Write(ctx, api.WriteArgs{Path: "dangling"})
	wantOutside(t, err, OutsideError{Path: sibling + "/new", Write: true})
	_, err = workspace.Grep(ctx, api.GrepArgs{Pattern: "private", Cwd: "folder"})
	wantOutside(t, err, OutsideError{Path: sibling})
	for _, args := range []api.GlobArgs{
		{Pattern: "*", Cwd: sibling}, {Pattern: "folder/*"}, {Pattern: "../work-private/**"}, {Pattern: sibling + "/*"},
	} {
		_, err = workspace.Glob(ctx, args)
		wantOutside(t, err, OutsideError{Path: sibling})
	}

	if found := must(workspace.Grep(ctx, api.GrepArgs{Pattern: "private"})); len(found.Matches) > 0 {
		t.Errorf("grep followed a symlink: %v", found)
	}
	for _, pattern := range []string{"**/note", "*/note", "{..,folder}/**/note", "*/../../*/note"} {
		if found := must(workspace.Glob(ctx, api.GlobArgs{Pattern: pattern})); len(found.Files) > 0 {
			t.Errorf("%s left the share: %v", pattern, found)
		}
	}
	workspace.Confined = false
	if got := must(workspace.Read(ctx, api.ReadArgs{Path: "deep/../note"})); got != (api.ReadResult{Path: note, Content: "private"}) {
		t.Errorf("unconfined: %+v", got)
	}
	// In a container such a write would seem to change the share, and stay inside.
	for _, path := range []string{"file", "folder/new", "dangling"} {
		if _, err := workspace.Write(ctx, api.WriteArgs{Path: path}); !api.HasCode(err, api.CodeForbidden) {
			t.Errorf("unconfined, writing %s: %v", path, err)
		}
	}
	if _, err := workspace.Edit(ctx, api.EditArgs{Path: "file", OldText: "private"}); !api.HasCode(err, api.CodeForbidden) {
		t.Errorf("unconfined, editing: %v", err)
	}
	must(workspace.Write(ctx, api.WriteArgs{Path: note}))
}

func TestGrantAdmitsJustItsPath(t *testing.T) {
	workspace, ctx := newWorkspace(t), t.Context()
	outside := workspace.Workdir + "-private"
	other := save(outside+"/other", "text")

	workspace.Granted = outside + "/new/file"
	must(workspace.Write(ctx, api.WriteArgs{Path: workspace.Granted, Content: "text"}))
	must(workspace.Read(ctx, api.ReadArgs{Path: workspace.Granted}))
	_, err := workspace.Read(ctx, api.ReadArgs{Path: other})
	wantOutside(t, err, OutsideError{Path: other})

	// The file became a symlink while the person was being asked.
	check(os.Remove(workspace.Granted))
	check(os.Symlink(other, workspace.Granted))
	_, err = workspace.Read(ctx, api.ReadArgs{Path: workspace.Granted})
	wantOutside(t, err, OutsideError{Path: other})

	workspace.Granted = outside
	if got := must(workspace.Glob(ctx, api.GlobArgs{Pattern: "**", Cwd: outside})).Files; !slices.Equal(got, []string{"new/file", "other"}) {
		t.Errorf("glob found %v", got)
	}
	if got := must(workspace.Grep(ctx, api.GrepArgs{Pattern: "text", Cwd: outside})).Matches; len(got) != 1 {
		t.Errorf("grep found %v", got)
	}
	_, err = workspace.Read(ctx, api.ReadArgs{Path: other})
	wantOutside(t, err, OutsideError{Path: other})
}

func TestInnermostShareDecides(t *testing.T) {
	workspace := newWorkspace(t)
	save(workspace.Workdir+"/locked/open/file", "")
	alias := workspace.Workdir + "-alias"
	check(os.Symlink(workspace.Workdir, alias))
	workspace.Shares = []Share{{Path: alias + "/locked/open/"}, {Path: alias}, {Path: alias + "/locked", ReadOnly: true}}
	workspace.Granted = workspace.Workdir + "/locked/file"
	for path, allowed := range map[string]bool{"file": true, "locked-not": true, "locked/file": false, "locked/open/file": true} {
		_, err := workspace.Write(t.Context(), api.WriteArgs{Path: path})
		if (allowed && err != nil) || (!allowed && !api.HasCode(err, api.CodeForbidden)) {
			t.Errorf("%s: %v", path, err)
		}
	}
}

// The swap comes at the worst moment, between the check and the use.
func TestSwappedLinkIsNotFollowed(t *testing.T) {
	for _, target := range []string{"../work-private", "locked"} {
		workspace := newWorkspace(t)
		save(filepath.Join(workspace.Workdir, target, "file"), "private")
		workspace.Shares = append(workspace.Shares, Share{Path: workspace.Workdir + "/locked", ReadOnly: true})
		save(workspace.Workdir+"/sub/file", "")
		file, folder := must(workspace.locate("sub/file", writeFile)), must(workspace.locate("sub", searchTree))
		check(os.RemoveAll(workspace.Workdir + "/sub"))
		check(os.Symlink(target, workspace.Workdir+"/sub"))

		if _, err := file.load(); err == nil {
			t.Errorf("read through a symlink to %s", target)
		}
		if _, _, err := file.openParent(true); err == nil {
			t.Errorf("could write through a symlink to %s", target)
		}
		if _, _, err := folder.openFolder(); err == nil {
			t.Errorf("could search through a symlink to %s", target)
		}
	}
}

func TestWriteHonoursPermissions(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("root may write any file")
	}
	workspace := newWorkspace(t)
	check(os.Chmod(save(workspace.Workdir+"/file", ""), 0o444))
	if _, err := workspace.Write(t.Context(), api.WriteArgs{Path: "file"}); !api.HasCode(err, api.CodeForbidden) {
		t.Errorf("got %v", err)
	}
}
