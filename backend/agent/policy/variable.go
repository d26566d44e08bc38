package policy

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"paddock/backend/text/lazyregexp"
)

var (
	harmlessVariables = setOf(`CGO_ENABLED CI COLUMNS DEBUG FORCE_COLOR GOARCH GOOS NODE_ENV NO_COLOR
		PYTHONDONTWRITEBYTECODE PYTHONUNBUFFERED RUST_BACKTRACE RUST_LOG TERM TZ`)
	// In some other encodings a backslash can be half of a character, which changes how a line is parsed.
	harmlessLocale = lazyregexp.New(`^(?:C|POSIX|\w+\.(?i:utf-?8))$`)
	lowerCaseName  = lazyregexp.New(`^[a-z_][a-z0-9_]*$`)
)

func isHarmlessSetting(name, value string) bool {
	switch name {
	case "LANG", "LC_ALL":
		return harmlessLocale.MatchString(value)
	case "PAGER", "GIT_PAGER":
		return value == "cat" || value == ""
	case "IFS":
		return value == ""
	}
	return harmlessVariables[name]
}

func (s *script) checkVariable(name, value string, at span) {
	s.noteQuotedCode(value)
	if !isHarmlessSetting(name, value) {
		s.doubt(at, hasSideEffect, "It sets "+quote(name)+", which is not known to be harmless.")
	}
}

// checkSetting looks at an argument of the form NAME=value.
func (s *script) checkSetting(w word) {
	name, value, found := strings.Cut(w.text, "=")
	if !found || w.many {
		name, value = w.source, hole
	}
	s.checkVariable(name, value, w.span)
}

func (s *script) checkAssignment(assign *syntax.Assign) {
	switch {
	case assign.Name == nil || assign.Index != nil:
		s.doubt(s.span(assign), evaluatesText, reasonArithmetic)
	case assign.Append || assign.Array != nil:
		s.doubt(s.span(assign), hasSideEffect, "It adds to "+quote(assign.Name.Value)+".")
	case assign.Value == nil:
		s.checkVariable(assign.Name.Value, "", s.span(assign))
	default:
		s.checkVariable(assign.Name.Value, s.word(assign.Value).text, s.span(assign))
	}
}

// checkLoopVariable looks at a name that for or read sets. It reaches programs only if it was exported
// before, and of lower-case names only those for proxies and npm commonly are.
func (s *script) checkLoopVariable(name string, at span) {
	if !lowerCaseName.MatchString(name) || strings.HasSuffix(name, "_proxy") || strings.HasPrefix(name, "npm_") {
		s.checkVariable(name, hole, at)
	}
}
