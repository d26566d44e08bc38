//go:build unix

package share

import (
	"strings"
	"testing"

	"paddock/backend/api"
	"paddock/backend/git/repo"
)

const worktrees = `git init -q main; cd main; git commit -q --allow-empty -m one
	git worktree add -q ../one; git worktree add -q ../two; cd ..
	`

func TestOnlyARealWorktreeGetsItsMainGit(t *testing.T) {
	home := prepared(t, worktrees+`git clone -q --bare main bare.git; git -C bare.git worktree add -q ../of-bare
		printf 'gitdir: ../main/.git/worktrees/two\r\n' > two/.git; echo ../../../../two/.git > main/.git/worktrees/two/gitdir
		mkdir copied linked direct pipe; cp one/.git copied; ln -s ../one/.git linked/.git
		echo "gitdir: $PWD/main/.git" > direct/.git; mkfifo pipe/.git
		mkdir -p code/worktrees/own; cd code/worktrees; echo "gitdir: $PWD/own" > .git
		echo "$PWD/.git" > own/gitdir; echo ~/main/.git > own/commondir`)
	for folder, want := range map[string]string{
		"one": "main/.git", "two": "main/.git", "of-bare": "bare.git", "main": "", "copied": "",
		"linked": "", "direct": "", "pipe": "", "code/worktrees": "",
	} {
		if got := listed(home, []string{repo.MainGit(home + "/" + folder)}); got != want {
			t.Errorf("%s: got %q, want %q", folder, got, want)
		}
	}
	one := []api.Folder{{Path: home + "/one", Mode: api.Live}}
	if _, err := WithMainGits(one, one, []string{home + "/main/.git/paddock"}); err == nil {
		t.Error("a main .git that holds Paddock's state is shared")
	}
}

func TestAmend(t *testing.T) {
	home := prepared(t, worktrees+"mkdir gone; ln -s two link")
	var folders []api.Folder
	for _, step := range []struct{ add, remove, want string }{
		{"one:ro gone:rw", "", "one:ro gone:rw main/.git:ro"},
		{"one:rw", "", "one:rw gone:rw main/.git:rw"},
		{"one:rw", "", "one:rw gone:rw main/.git:rw"},
		{"link:ro", "gone", "one:rw main/.git:rw two:ro"},
		{"", "one", "two:ro main/.git:ro"},
		{"two:copy", "", "two:copy"},
		{"one:rw main:ro", "link", "one:rw main:ro"},
	} {
		var add []api.Folder
		var remove, got []string
		for word := range strings.FieldsSeq(step.add) {
			path, mode, _ := strings.Cut(word, ":")
			add = append(add, api.Folder{Path: "~/" + path, Mode: api.ShareMode(mode)})
		}
		if step.remove != "" {
			remove = []string{"~/" + step.remove + "/"}
			shell(t, home, "rm -rf gone")
		}
		var err error
		folders, err = Amend(folders, add, remove, nil)
		check(t, err)
		for _, folder := range folders {
			got = append(got, folder.Path+":"+string(folder.Mode))
		}
		if listed(home, got) != step.want {
			t.Fatalf("%+v: got %s", step, listed(home, got))
		}
	}
}
