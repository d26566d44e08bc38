package policy

import (
	"slices"
	"strings"

	"paddock/backend/text/lazyregexp"
)

var (
	// These change what later commands mean, or assign to names of their own choosing.
	shellChangers = setOf(`bind compgen complete declare enable fc getopts hash history let local mapfile nameref
		readarray readonly shopt typeset unalias unset`)
	harmlessSetArgument = lazyregexp.New(`^(?:[-+][eufvxE]*o?|pipefail|errexit|nounset|xtrace)$`)
	harmlessReadOption  = lazyregexp.New(`^-[rs]+$`)
	// %n makes bash's printf assign to the variable that its argument names.
	assigningFormat = lazyregexp.New(`%[^a-zA-Z%]*[hjlLtz]*n`)
)

// checkBuiltin looks at the builtins that reach beyond their own output.
func (s *script) checkBuiltin(c *call) {
	name, args := c.words[0].text, c.words[1:]
	changesShell := func(level severity) {
		s.doubt(c.span(), level, quote(name)+" can change what other commands do.")
	}
	switch name {
	case "export":
		c.free = len(args) > 0
		for _, arg := range args {
			s.checkSetting(arg)
		}
	case "read":
		s.checkRead(args)
	case "set":
		if slices.ContainsFunc(args, func(w word) bool { return !harmlessSetArgument.MatchString(w.text) }) {
			changesShell(hasSideEffect)
		}
	case "printf":
		if printfMightAssign(args) {
			s.doubt(c.span(), evaluatesText, "With these arguments “printf” may set a variable.")
		}
	case "test", "[":
		if testMightEvaluate(args) {
			s.doubt(c.span(), evaluatesText, "An unquoted expansion or “-v” can make a test run a command.")
		}
	case "wait", "jobs":
		if slices.ContainsFunc(args, func(w word) bool { return w.mightBeOption() && w.source != "$!" && w.text != "-l" }) {
			changesShell(evaluatesText)
		}
	case "source", ".":
		s.checkSource(c)
	case "eval":
		s.readCode(withoutDashes(args)...)
	case "trap":
		changesShell(hasSideEffect)
		if args = withoutDashes(args); len(args) > 0 {
			s.readCode(args[0])
		}
	case "alias":
		changesShell(hidesCommand)
	default:
		if shellChangers[name] {
			changesShell(evaluatesText)
		}
	}
}

func withoutDashes(args []word) []word {
	if len(args) > 0 && args[0].text == "--" {
		return args[1:]
	}
	return args
}

func (s *script) checkRead(args []word) {
	for _, arg := range args {
		switch {
		case harmlessReadOption.MatchString(arg.text):
		case arg.mightBeOption() || strings.ContainsAny(arg.text, "["+hole):
			s.doubt(arg.span, evaluatesText, quote(arg.source)+" can make “read” set any variable.")
		default:
			s.checkLoopVariable(arg.text, arg.span)
		}
	}
}

func (s *script) checkSource(c *call) {
	switch args := withoutDashes(c.words[1:]); {
	case len(args) == 0:
	case isStream(args[0]):
		s.readInput(c)
	case !args[0].known():
		s.doubt(c.span(), hasSideEffect, "It runs a file that is not known in advance.")
	default:
		c.addRisk(len(c.words) - len(args))
	}
}

func printfMightAssign(args []word) bool {
	if len(args) > 0 && args[0].text != "--" && args[0].mightBeOption() && !strings.HasPrefix(args[0].text, "--") {
		return args[0].many || len(args) > 1
	}
	if args = withoutDashes(args); len(args) == 0 {
		return false
	}
	format := args[0]
	return format.many || len(args) > 1 && (!format.known() || assigningFormat.MatchString(format.text))
}

// testMightEvaluate finds the like of `test -v 'a[$(rm x)]'`, however it is put together.
func testMightEvaluate(args []word) bool {
	for i, arg := range args {
		if arg.many {
			return true
		}
		if i > 0 && strings.ContainsAny(arg.text, "["+hole) && mightMatch("-v", args[i-1].text) {
			return true
		}
	}
	return false
}
