package policy

import (
	"slices"
	"strings"
)

// guard describes the options with which a program runs or writes something that its name does not suggest.
type guard struct {
	runs   string // options whose value is a command
	risky  string // other such options
	valued string // harmless options that take a value
	words  bool   // options are whole words after one dash or two, with no clusters or abbreviations
	always bool   // the program or subcommand is a risk whatever its options
}

// plainFlags are known to take no value, so what follows them is not theirs.
var plainFlags = setOf("--cached --name-only --name-status --oneline --staged --stat")

// checkArguments finds the risks among a call's arguments.
func (s *script) checkArguments(c *call, program string) {
	switch program {
	case "sed", "gsed":
		s.checkSed(c)
	case "awk", "gawk", "mawk", "nawk":
		s.checkAwk(c)
	case "uniq":
		s.checkUniq(c)
	case "git":
		s.checkGitGlobals(c)
	case "tar":
		// The first argument is a cluster of options even without a dash.
		if len(c.words) > 1 && !strings.HasPrefix(c.words[1].text, "-") && strings.ContainsAny(c.words[1].text, "IF"+hole) {
			s.addRisk(c, 1)
		}
	}
	if g, ok := guards[program]; ok {
		s.applyGuard(c, g, 1)
	}
	if !hasSubcommands(program) {
		return
	}
	if len(optionEnds(c.words)) > maxPositions {
		s.doubt(c.span(), hidesCommand, reasonTooComplex)
		return
	}
	for _, start := range subcommandStarts(c.words) {
		subcommand := c.words[start.index]
		if !subcommand.known() {
			s.addRisk(c, start.index)
		} else if g, ok := guards[program+" "+subcommand.text]; ok {
			s.applyGuard(c, g, start.index+1)
		}
	}
}

// addRisk marks a word that a rule must spell out. No pattern can spell out an expansion.
func (s *script) addRisk(c *call, index int) {
	w := c.words[index]
	if w.known() {
		c.addRisk(index)
		return
	}
	s.doubt(w.span, hasSideEffect, quote(w.source)+" is not known in advance, and could make "+
		quote(c.words[0].text)+" run or write something else.")
}

func (s *script) applyGuard(c *call, g guard, start int) {
	if g.always {
		s.addRisk(c, len(c.words)-1)
	}
	runs, risky, valued := strings.Fields(g.runs), strings.Fields(g.risky), setOf(g.valued)
	if len(runs)+len(risky) == 0 {
		return
	}
	// An option that is not listed may swallow the next word, even -- or another option.
	mightBeValue := func(i int) bool {
		before := c.words[i-1]
		return i > start && before.mightBeOption() && !plainFlags[before.text] && !strings.Contains(before.text, "=")
	}
	for i := start; i < len(c.words); i++ {
		arg := c.words[i]
		switch {
		case arg.text == "--" && !g.words && !mightBeValue(i):
			return
		case valued[arg.text] && !mightBeValue(i) && i+1 < len(c.words) && !c.words[i+1].many && !c.words[i+1].known():
			i++
		case !arg.mightBeOption():
		case arg.splits || strings.HasPrefix(arg.text, hole):
			s.addRisk(c, i)
		default:
			if value, found := g.match(arg.text, runs, valued); found {
				s.addRisk(c, i)
				s.readOptionCommand(c, i, value)
			} else if _, found := g.match(arg.text, risky, valued); found {
				s.addRisk(c, i)
			}
		}
	}
}

// match reports whether an argument could be one of the options, and returns the value attached to it.
func (g guard) match(arg string, options []string, valued map[string]bool) (value string, found bool) {
	name, value, _ := strings.Cut(arg, "=")
	switch {
	case g.words:
		name = "-" + strings.TrimPrefix(strings.TrimLeft(name, "-"), "test.")
		return value, slices.ContainsFunc(options, func(option string) bool { return mightMatch(option, name) })
	case strings.HasPrefix(arg, "--"):
		name, _, _ = strings.Cut(name, hole)
		return value, arg != "--" && slices.ContainsFunc(options, func(option string) bool { return strings.HasPrefix(option, name) })
	}
	for i := 1; i < len(arg) && !valued["-"+arg[i:i+1]]; i++ {
		if arg[i:i+1] == hole || slices.Contains(options, "-"+arg[i:i+1]) {
			return arg[i+1:], true
		}
	}
	return "", false
}

// readOptionCommand shows the command in an option's value to the deny rules.
// It needs no allow rule of its own, as the option is already a risk.
func (s *script) readOptionCommand(c *call, option int, attached string) {
	value := c.words[option]
	if !value.known() && !strings.Contains(value.text, "=") {
		return
	}
	switch {
	case attached != "":
		value.text = attached
	case option+1 < len(c.words):
		value = c.words[option+1]
	default:
		return
	}
	first := len(s.calls)
	s.readCode(value)
	for _, inner := range s.calls[first:] {
		inner.free = true
	}
}
