package policy

import (
	"strings"

	"paddock/backend/text/lazyregexp"
)

var (
	shells = setOf("ash bash csh dash fish ksh mksh sh tcsh zsh")
	// The shells whose language is the one parsed here. With -c they need no rule of their own.
	trustedShell        = lazyregexp.New(`^(?:/bin/|/usr/bin/)?(?:bash|dash|sh)$`)
	harmlessShellOption = lazyregexp.New(`^(?:-[celnuvx]*o?|--|--login|--noprofile|--norc|--version|--help)$`)
	shellOptionValue    = lazyregexp.New(`^(?:[-+][a-zA-Z]*[oO]|--rcfile|--init-file)$`)
)

// readShell reads what a shell is told to run: text after -c, or its input. Script files are not inspected.
func (s *script) readShell(c *call) {
	letters, operands := s.readShellOptions(c)
	switch {
	case strings.Contains(letters, "c") && len(operands) > 0:
		c.free = trustedShell.MatchString(c.words[0].text)
		if !c.free {
			s.doubt(c.span(), hasSideEffect, quote(c.words[0].source)+" may read its code differently from bash.")
		}
		s.readCode(operands[0])
	case c.onlyDescribesItself():
	case len(operands) == 0 || strings.Contains(letters, "s") || isStream(operands[0]):
		s.readInput(c)
	case operands[0].mightBeOption():
		s.doubt(c.span(), hidesCommand, "It runs shell code that is not known in advance.")
	}
}

func (s *script) readShellOptions(c *call) (letters string, operands []word) {
	args := c.words[1:]
	for len(args) > 0 && args[0].known() && strings.IndexAny(args[0].text, "-+") == 0 {
		option := args[0]
		args = args[1:]
		harmless := harmlessShellOption.MatchString(option.text)
		if shellOptionValue.MatchString(option.text) && len(args) > 0 {
			harmless = harmless && harmlessSetArgument.MatchString(args[0].text)
			args = args[1:]
		}
		if !harmless {
			s.doubt(option.span, hasSideEffect, quote(option.source)+" can change what the shell runs.")
		}
		if option.text == "--" || option.text == "-" {
			break
		}
		if !strings.HasPrefix(option.text, "--") {
			letters += option.text
		}
	}
	return letters, args
}

// readInput handles a shell that takes its code from a pipe or a here-document.
func (s *script) readInput(c *call) {
	level := hidesCommand
	if c.input != nil {
		level = hasSideEffect
		s.readCode(*c.input)
	}
	s.doubt(c.span(), level, quote(c.words[0].source)+" runs whatever its input holds.")
}

func isStream(file word) bool {
	return strings.HasPrefix(file.text, "/dev/") || strings.HasPrefix(file.text, "/proc/")
}
