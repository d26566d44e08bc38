package policy

import (
	"strings"

	"paddock/backend/text/lazyregexp"
)

var (
	gitDiffGuard  = guard{risky: "--ext-diff --output", valued: "-G -n -S -U --author --format --grep --since --until"}
	gitFetchGuard = guard{runs: "--upload-pack --exec"}
	gitPushGuard  = guard{runs: "--receive-pack --exec"}
	npmGuard      = guard{risky: "--browser --call --editor --git --globalconfig --node-options --package --script-shell --shell --userconfig"}
	makeGuard     = guard{risky: "-E -f --eval --file --makefile", valued: "-C -j"}
	pytestGuard   = guard{risky: "--basetemp --junit-xml --junitxml --log-file", valued: "-k -m"}
	anyUseGuard   = guard{always: true}
)

// guards is keyed by program, or by program and subcommand.
var guards = map[string]guard{
	"cargo": {risky: "-Z --config", valued: "-p"},
	"file":  {risky: "-C --compile"},
	"find": {words: true, risky: "-delete -files0-from -fls -fprint -fprint0 -fprintf",
		valued: "-iname -ipath -maxdepth -mmin -mtime -name -newer -path -regex -size -type"},
	"flock": {runs: "-c --command"},
	"go": {words: true, valued: "-bench -C -run -skip -tags", risky: `-blockprofile -compiler -coverprofile -cpuprofile
		-debug-actiongraph -debug-runtime-trace -debug-trace -exec -extld -fixtool -gccgoflags -gcflags -ldflags -memprofile
		-mutexprofile -o -outputdir -overlay -testlogfile -toolexec -trace -vettool`},
	"go env": {words: true, risky: "-u -w"},
	"make":   makeGuard, "gmake": makeGuard,
	"man": {runs: "-P -H --pager --html"},
	"npm": npmGuard, "pnpm": npmGuard, "yarn": npmGuard,
	"npm edit": anyUseGuard, "npm explore": anyUseGuard,
	"pytest": pytestGuard,
	"rg":     {runs: "--pre --hostname-bin", valued: "-A -B -C -e -g -m -t --glob --regexp --type"},
	"rsync":  {runs: "-e --rsh --rsync-path"},
	"scp":    {runs: "-S", risky: "-D -F -o"},
	"sort":   {runs: "--compress-program", risky: "-o --output", valued: "-k -S -t"},
	"split":  {runs: "--filter"},
	"tar": {runs: "-F -I --info-script --new-volume-script --rmt-command --rsh-command --to-command --use-compress-program",
		risky: "--checkpoint-action --index-file", valued: "-C -f"},
	"tree": {risky: "-o -R"},
	"zip":  {runs: "--unzip-command", risky: "-T"},

	"gdb": anyUseGuard, "parallel": anyUseGuard,
	"runuser": {always: true, runs: "-c --command"},
	"script":  {always: true, runs: "-c --command"},
	"su":      {always: true, runs: "-c --command"},

	"git blame": gitDiffGuard, "git diff": gitDiffGuard, "git diff-files": gitDiffGuard, "git diff-index": gitDiffGuard,
	"git diff-tree": gitDiffGuard, "git format-patch": gitDiffGuard, "git log": gitDiffGuard, "git range-diff": gitDiffGuard,
	"git reflog": gitDiffGuard, "git rev-list": gitDiffGuard, "git shortlog": gitDiffGuard, "git show": gitDiffGuard,
	"git whatchanged": gitDiffGuard,
	"git fetch":       gitFetchGuard, "git fetch-pack": gitFetchGuard, "git ls-remote": gitFetchGuard, "git pull": gitFetchGuard,
	"git push": gitPushGuard, "git send-pack": gitPushGuard,
	"git archive": {runs: "--exec", risky: "-o --output"},
	"git clone":   {runs: "-u --upload-pack", risky: "-c --config --template", valued: "-b"},
	"git grep":    {runs: "-O --open-files-in-pager", valued: "-A -B -C -e"},
	"git init":    {risky: "--template"},
	"git rebase":  {runs: "-x --exec"},
	"git stash":   {risky: "--ext-diff --output", valued: "-m"},
	"git daemon":  anyUseGuard, "git difftool": anyUseGuard, "git filter-branch": anyUseGuard, "git for-each-repo": anyUseGuard,
	"git instaweb": anyUseGuard, "git merge-index": anyUseGuard, "git mergetool": anyUseGuard, "git remote-ext": anyUseGuard,
	"git send-email": anyUseGuard,
}

var (
	harmlessGitSetting = lazyregexp.New(`(?i)^(?:user\.(?:name|email)=.*|color\.\w+=\w+|core\.quotepath=\w+|core\.pager=cat)$`)
	gitConfigReaders   = setOf("get list -l --list --get --get-all --get-regexp")
	// gitRunners are the words after which a subcommand runs the rest of the line.
	gitRunners = map[string]string{"bisect": "run", "submodule": "foreach"}
)

// checkGitGlobals looks at settings, through which git can be made to run anything, and at git's own wrappers.
func (s *script) checkGitGlobals(c *call) {
	for _, at := range optionEnds(c.words) {
		arg, rest := c.words[at.index], c.words[at.index+1:]
		name, _, _ := strings.Cut(arg.text, "=")
		switch {
		case len(rest) == 0:
		case name == "-c" && harmlessGitSetting.MatchString(rest[0].text):
		case name == "-c" && strings.HasPrefix(strings.ToLower(rest[0].text), "alias."):
			s.doubt(rest[0].span, hidesCommand, "It defines an alias, which can stand for any command.")
		case name == "-c":
			s.addRisk(c, at.index+1)
		case name == "--config-env" || name == "--exec-path" || strings.Contains(name, hole):
			s.addRisk(c, at.index)
		case name == "config" && !gitConfigReaders[rest[0].text] && (len(rest) > 1 || rest[0].mightBeOption() || rest[0].many):
			s.addRisk(c, len(c.words)-1)
		case gitRunners[name] != "":
			s.checkGitRunner(c, at.index+1, gitRunners[name])
			return
		}
	}
}

func (s *script) checkGitRunner(c *call, start int, runner string) {
	for i := start; i < len(c.words); i++ {
		if mightMatch(runner, c.words[i].text) {
			s.addRisk(c, i)
			rest := c.words[i+1:]
			for len(rest) > 0 && strings.HasPrefix(rest[0].text, "-") {
				rest = rest[1:]
			}
			s.readCode(rest...)
			return
		}
	}
}
