package policy_test

import (
	"testing"

	"paddock/backend/api"
)

const commitWithHeredoc = "git commit -m \"$(cat <<'EOF'\nFix `x` (it's broken)\n\n1) $(not run) > here\nEOF\n)\""

func TestEverydayCommandsAreQuiet(t *testing.T) {
	expect(t, api.Allowlist, api.Allow, starterRules(),
		"", "# nothing", "ls", "ls -la ~/src *.go {a,b}", `cd "$(git rev-parse --show-toplevel)" && pwd`,
		"git log --oneline -n 5 -- src", "git diff HEAD~1 @{u}", `git diff --stat -- "$f"`, `git log --format='%h %s' --grep "$x"`,
		`for f in *.go; do wc -l "$f"; echo "${f%.go} $((1+2))"; done`, `ls | while IFS= read -r line; do echo "$line"; done`,
		`if [ -f "$f" ] && [ "$a" = "$b" ]; then cat "$f"; fi`, `[[ $? -eq 0 && ! -d x ]] || echo no`, "[ $? -ne 0 ]",
		"go test ./... -run 'TestA|TestB' -count=1 2>&1 | tail -20", "CGO_ENABLED=0 go build ./...", "time go vet ./...",
		"export CI=1; npm test -- --watch=false", "set -euo pipefail; make test &>/dev/null", "ls \\\n  -l",
		`find . -name '*.go' -exec grep -l x {} +`, `find "$PWD" -type f -name "$n"`, "rg -n 'a|b' src/*.go", `rg -e "$x" .`,
		"sed -n '10,20p;/^func/,/^}/p' f", "sed -n 's/a[0-9]*/b/gp' f", "sort -t$'\\t' -k2 f | uniq -c", "wc -l < f",
		"diff <(ls a) <(ls b)", `printf '%s\n' "$x"`, `echo "${x:-none}" >&2`, "command -v node", "cat <<EOF\n$HOME\nEOF",
		"case $x in a) ls;; *) pwd;; esac",
	)
	expect(t, api.Allowlist, api.Allow, "git commit *, cat *", commitWithHeredoc)
	expect(t, api.Allowlist, api.Allow, "git *, cat, !git restore *", commitWithHeredoc, "git add *.go $f",
		"git -c user.name=A commit", "git config user.name", `git -C "$d" status`)
	expect(t, api.Allowlist, api.Allow, "awk *", `awk -F: '$1 > 3 || NR == 1 {print $2}' "$f"`)
}

func TestPatternsSeeArguments(t *testing.T) {
	expect(t, api.Allowlist, api.Allow, "git status *", `"git" st'at'\us   -s`)
	expect(t, api.Allowlist, api.Allow, `git commit -m "a b", git tag -m fix*`, `git commit -m "a b"`, `git tag -m "fix it"`)
	expect(t, api.Allowlist, api.Ask, "git *, ls *, npm run test *, cat a.?",
		"./git status", "/tmp/git status", "gitk x", `"ls /../evil" x`, `npm run "test evil"`, "npm run $x y", "cat a.c", "g?t x", "$git x")
}

func TestShellFeaturesThatAsk(t *testing.T) {
	expect(t, api.Allowlist, api.Ask, "*",
		"ls >f", "ls >>f", "ls &>f", "ls >|f", "ls <>f", "ls >&f", "> f", "{ ls; } >$f", "ls 1<f >/dev/stdout", "ls <f >&0",
		"cat </dev/tcp/$h/1", "ls {PATH}>/dev/null", "x=1", "PATH+=:. ls", "a[$i]=1", "LC_ALL=zh_CN.GBK ls", "PAGER=x git log",
		"export PATH=.", `export "$x"`, "command export PATH=.", `\export PATH=.`, "declare -n a=PATH", "local x", "unset PATH",
		"read PATH", "read -a PATH", "read 'a[$(x)]'", "for PATH in .; do ls; done", "for http_proxy in x; do ls; done",
		"printf -v PATH .", "printf %n PATH", `printf "$f" PATH`, "test -v 'a[$(x)]'", "[ $x ]", `[ "$a" "$b" ]`, "wait -p PATH",
		"echo $((x))", "echo $(($1))", "((x))", "let x", "[[ $x -eq 1 ]]", "[[ -v $x ]]", "echo ${a[i]}", "echo ${x:i}",
		"echo ${x:=1}", "echo ${x@P}", "echo ${!x}", "echo ${x:-<(ls)}", "echo @(a|$(b))",
		"echo {$,}{x@P}", "for a in {$,}[x]; do ls; done", "echo {Z..a}", "echo x | chroot /",
		"alias ls=x", "ls() { :; }", "trap x EXIT", "hash -p x ls", "set -k", "set -o allexport", "shopt -s x", "coproc ls",
		"source x", ". ./x", `eval "$x"`, `sh -c "$x"`, "echo x | sh", "bash -ic ls", "bash --rcfile x -c ls", "zsh -c ls", "ls 'x",
	)
	expect(t, api.Allowlist, api.Ask, "ls *, cat *", "cat <<EOF\n$(touch x)\nEOF", "ls ${x:-$(touch x)}", "CI=$(touch x) ls .",
		"./bash -c 'ls .'", "case $(touch x) in a) ;; esac", "[[ $(touch x) ]]", "cat <<<$(touch x)")
}

func TestLinesThatShellsReadDifferentlyAsk(t *testing.T) {
	expect(t, api.Allowlist, api.Ask, "ls *, cat *",
		"ls . &>/dev/null touch x", `ls $'\'; touch x; #'`, "[[ a || touch ]]", "ls . || [[ a && touch ]]", "[[ a > f ]]", "((1>2))", "ls $[1]",
		"ls . #\\\ntouch x", "ls \"$\\\n(touch x)\"", "ls .\r# ; touch x", `ls "${x:-'}"; touch x; "'}"`, "ls `ls '`; touch x; `'`",
		"ls \"`ls \"{$,}{x@P}\"`\"", `ls "${x:-"$"[y]}"`, "ls $(cat <<E)\ntouch x\nE", "ls $(cat <<touch)\ntouch",
		"cat <<EOF\nE\\\nOF\ntouch x\nEOF", "ls $(cat <<EOF\nEOF)\ntouch x\nEOF\n)",
	)
}

func TestOptionsThatRunOrWriteAsk(t *testing.T) {
	expect(t, api.Allowlist, api.Ask, "git *, rg *, sort *, tar *, sed *, awk *, npm *, go *, find *, uniq *, ls *, make *",
		"git -c core.pager=x log", "git -C . -c alias.a=!x a", "git --exec-path=. x", "git fetch --upload-pack=x", "git fetch --upl x",
		"git rebase -ix y", "git log --output=f", "git diff *", "git $x", "git bisect run x", "git submodule foreach x",
		"git config core.pager x", "git grep -Ox y", "rg --pre x y", "rg $x", `rg "$x"`, "rg y *.go", "rg -e -- --pre=x", `rg -g -e "$x"`,
		"sort --compress-program=x", "sort -uo f", "sort {-o,f}", "tar --to-command=x -xf a", "tar xIf x a",
		"sed e f", "sed -n '1e x' f", "sed s/a/b/e f", "sed 's/a/b/w f'", "sed -e p -e 'w f'", "sed p -i f", "sed -f s", `sed "$s" f`,
		`awk 'BEGIN{system("x")}'`, `awk '{print | "x"}'`, `awk '{print > "f"}'`, "awk -f s",
		"npm exec x", "npm --prefix . x y", "npm test --script-shell=x", "go test -exec x", "go build --toolexec=x", "go env -w A=b",
		"find . -delete", "find . -fprint f", "find *", `find . -exec ls "$x" -exec ls {} +`, `find . -exec {} \;`, "uniq a b", "make --eval=x",
	)
}

func TestRuleThatSpellsOutTheRiskCoversIt(t *testing.T) {
	expect(t, api.Allowlist, api.Allow, "sed -i *, go build -o *, git log --output=*, source .venv/bin/activate, npm exec tsc *",
		"sed -i s/a/b/ f", "go build -o bin/x .", "git log --output=f", "source .venv/bin/activate", "npm exec tsc -b")
	expect(t, api.Allowlist, api.Ask, "sed -i *, go build -o *", "sed -i 'e x' f", "go build -o x -toolexec y")
}

func TestWrappers(t *testing.T) {
	const named = "sudo apt-get install *, timeout 10 npm test *, sudo git *"
	expect(t, api.Allowlist, api.Allow, named, "sudo apt-get install -y jq", "timeout 10 npm test a", "sudo git log")
	expect(t, api.Allowlist, api.Ask, named, "apt-get install jq", "timeout 11 npm test a", "sudo git -c a=b log")

	const bare = "env *, xargs *, sudo *, timeout *, nice *, command *, exec *, bash *, eval *, ls *, sort *"
	expect(t, api.Allowlist, api.Allow, bare, "env CI=1 ls .", "xargs -0rn1 ls", "xargs -I{} ls {}", "sudo -u a nice -n 5 ls .",
		"timeout -k1 5 ls .", "eval 'ls .'", "bash build.sh", "sudo sh -c 'ls .'")
	expect(t, api.Allowlist, api.Ask, bare, "env PATH=. ls .", "env -S 'rm x' ls .", "sudo -u ls rm x", "sudo -s", "xargs sort",
		"xargs env", "xargs sh -c", "xargs -Ils ls x", "xargs -I{} sh -c 'ls {}'", `timeout "$t" ls rm x`, "nice env command rm x",
		"exec rm x", "bash -c 'rm x'", "eval 'ls .;' rm x", "env CI=$x ls .")
	expect(t, api.Allowlist, api.Ask, "ls *", "sudo ls .", "timeout 5 ls .")
}
