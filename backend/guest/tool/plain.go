//go:build unix

package tool

import (
	"path"
	"slices"
	"strings"

	"paddock/backend/api"
	"paddock/backend/internal/process"
)

// bashWords are bash's keywords and built-in commands, but for true and false, whose programs do the same.
const bashWords = " . : alias bg bind break builtin caller case cd command compgen complete compopt continue coproc declare dirs " +
	"disown do done echo elif else enable esac eval exec exit export fc fg fi for function getopts hash help history if in jobs kill " +
	"let local logout mapfile popd printf pushd pwd read readarray readonly return select set shift shopt source suspend test then " +
	"time times trap type typeset ulimit umask unalias unset until wait while "

// withoutBash returns what bash would start in its own place, for a command that is only a program and plain words.
// Bash takes longer to start than most such programs run.
func withoutBash(shell process.Spec, args api.ExecArgs) (direct process.Spec, plain bool) {
	words := strings.Fields(args.Command)
	if path.Base(shell.Argv[0]) != "bash" || len(args.Env) > 0 || strings.Contains(shell.Dir, "..") ||
		strings.ContainsFunc(args.Command, isSyntax) || slices.ContainsFunc(shell.Env, steersBash) {
		return direct, false
	}
	switch name := words[0]; {
	case strings.ContainsAny(name, "=%"), strings.Contains(bashWords, " "+name+" "), len(words) > 1 && (name == "true" || name == "false"):
		return direct, false
	}
	direct = shell
	direct.Argv = words
	program, err := direct.Program()
	direct.Env = slices.Concat([]string{"SHLVL=0"}, shell.Env, []string{"_=" + program})
	return direct, err == nil
}

func isSyntax(r rune) bool {
	return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune(" _./:,+@%=-", r)
}

// steersBash is true of a variable that changes what bash makes of plain words, such as an exported function.
func steersBash(entry string) bool {
	name, value, _ := strings.Cut(entry, "=")
	return strings.HasPrefix(name, "BASH") || name == "SHELLOPTS" || name == "EXECIGNORE" || name == "PATH" && strings.Contains(value, "~")
}
