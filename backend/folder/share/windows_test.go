package share

import (
	"maps"
	"strings"
	"testing"

	"paddock/backend/api"
	"paddock/tests/foldertest"
)

func TestAWindowsFolderHasAPathInside(t *testing.T) {
	for path, want := range map[string]string{
		`C:\Users\ann\my app`: "/mnt/c/Users/ann/my app", `d:\`: "/mnt/d", `C:/src/app`: "/mnt/c/src/app", `\\?\C:\src`: "/mnt/c/src",
		`\\wsl.localhost\Ubuntu\home\ann\app`: "/mnt/unc/wsl.localhost/Ubuntu/home/ann/app",
		`\\wsl$\Debian\srv`:                   "/mnt/unc/wsl$/Debian/srv",
		`\\nas\team\app`:                      "/mnt/unc/nas/team/app", `\\?\UNC\nas\team\app`: "/mnt/unc/nas/team/app",
		`\\.\pipe\x`: `\\.\pipe\x`, `C:app`: `C:app`, "../app": "../app",
	} {
		if got := Inside("windows", path); got != want {
			t.Errorf("%s is %s inside, not %s", path, got, want)
		}
	}
}

func TestAServerTakesAFolderOfAWindowsNetwork(t *testing.T) {
	for path, refusal := range map[string]string{
		`\\wsl.localhost\Ubuntu\home\ann\app`: "", `\\nas\team\app`: "",
		`\\wsl.localhost\Ubuntu\home\ann`: "whole home folder", `\\WSL$\Ubuntu\root`: "whole home folder",
		`\\nas\team\..\..\..\..\etc`: "not a full path", `\\.\pipe\x`: "not a full path", `\\nas`: "not a full path",
	} {
		_, err := Resolve([]api.Folder{{Path: path, Sent: "0123456789abcdef"}}, nil)
		if (err == nil) != (refusal == "") || err != nil && !strings.Contains(err.Error(), refusal) {
			t.Errorf("%s: %v", path, err)
		}
	}
	if moved, _ := MovedPath(`\\nas\team\app\web`, api.MoveFolder{From: `\\nas\team\app`, To: `C:\app`}); moved != `C:\app\web` {
		t.Errorf("it has moved to %s", moved)
	}
}

func TestAWorktreeOfGitForWindowsNamesItsRepositoryAsItIsInside(t *testing.T) {
	top := foldertest.New(t, t.TempDir())
	top.Write(t, "fix/.git", "gitdir: C:/src/app/.git/worktrees/fix\r\n", "app/.git/worktrees/fix/gitdir", "C:/src/fix/.git\n",
		"app/.git/worktrees/far/gitdir", "//nas/team/far/.git\n", "app/.git/worktrees/near/gitdir", "../../../../near/.git\n",
		"copied/.git", "gitdir: C:/src/app/.git/worktrees/copied\n")
	folders := []api.Folder{
		{Path: top.At("fix"), Mode: api.Live}, {Path: top.At("app/.git"), Mode: api.Live, GitOf: top.At("fix")},
		{Path: top.At("copied"), Mode: api.Copy},
	}
	want := map[string]string{
		top.At("fix/.git"):                      "gitdir: /mnt/c/src/app/.git/worktrees/fix\n",
		top.At("app/.git/worktrees/fix/gitdir"): "/mnt/c/src/fix/.git\n",
		top.At("app/.git/worktrees/far/gitdir"): "/mnt/unc/nas/team/far/.git\n",
	}
	if got := GitPointers("windows", folders); !maps.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if got := GitPointers("linux", folders); len(got) > 0 {
		t.Errorf("on Linux: %q", got)
	}
}
