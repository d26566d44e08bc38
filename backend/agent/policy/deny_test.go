package policy_test

import (
	"testing"

	"paddock/backend/api"
)

const denyRestore = "*, !git restore *"

func TestDenyRulesWinInEveryMode(t *testing.T) {
	for _, mode := range []api.ApprovalMode{api.AllowAlways, api.Allowlist, api.ApprovalAlways} {
		expect(t, mode, api.Deny, denyRestore,
			"git restore f", "git restore $f", `\git "restore" f`, "GIT restore f", `"$bin"/git restore f`, "A=1 git restore f >x",
			"git --no-pager -c a=b --git-dir .git restore f", `git -C "$d" restore f`, "git restore f\n(",
			"echo $(git restore f)", "f() { git restore f; }", "while :; do git restore f; done", "cat <<E\n`git restore f`\nE",
			"sh -c 'git restore f'", `bash -o pipefail -lc "cd $d; git restore f"`, "zsh -c 'git restore f'", "eval git restore f",
			"bash <<'E'\ngit restore f\nE", "sh <<<'git restore f'", "trap 'git restore f' EXIT", "su -c 'git restore f'",
			"sudo -u a env A=1 timeout 5 git restore f", "ls | xargs git restore", `find . -exec git restore {} \;`, "time git restore f",
			"watch -n1 git restore f", "git rebase -x 'git restore f'", "git submodule foreach git restore f",
		)
	}
	expect(t, api.AllowAlways, api.Deny, "!kubectl delete *, !rm -rf /, !rm -rf ~, !rm -rf $HOME",
		"kubectl -n x delete pod", "rm -v -rf /", "rm -rf ~", "rm -rf $HOME")
}

func TestWhatMightBeDeniedAsks(t *testing.T) {
	for _, mode := range []api.ApprovalMode{api.AllowAlways, api.Allowlist} {
		expect(t, mode, api.Ask, denyRestore,
			"git $x f", `git "$x" f`, "git re*e f", "git {restore,f}", `git $'restore' f`, "git -C $d status", "git -C . $x",
			"$git restore f", "$x", `eval "$x"`, "echo x | sh", "xargs git", "git -c alias.r=restore r f", "env -S 'CI=1 git restore f'",
			"x='a[$(git restore f)]'; echo $((x))", "(",
		)
		expect(t, mode, api.Ask, "*, !rm -rf /, !rm -r /home/*", `rm -rf "$d"`, "rm -rf / $x", "rm $x -rf /", "rm -r ~/x")
		expect(t, mode, api.Ask, "*, !tool drop *", "tool --region x drop y")
	}
}

func TestDenyRulesLeaveTheRestAlone(t *testing.T) {
	for _, mode := range []api.ApprovalMode{api.AllowAlways, api.Allowlist} {
		expect(t, mode, api.Allow, denyRestore+", !lsof *", "git commit -m restore x", "git log restore x", "git -C restore log x",
			"git --no-pager log restore x", "echo git restore f", `git commit -m "$x"`, "ls $x", "command -v git restore f", commitWithHeredoc)
	}
	expect(t, api.AllowAlways, api.Allow, denyRestore, "x=1; echo $((x+1)) > f", "PATH=. make", "bash build.sh", "source env.sh", "rg $x")
}
