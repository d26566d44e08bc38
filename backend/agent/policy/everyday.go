package policy

import (
	"slices"

	"paddock/backend/api"
)

// Everyday is the pattern of the allow rule that covers every command but those that publish, push or discard work.
// It holds only for a request that is Undoable.
const Everyday = "@everyday"

func isEveryday(rule api.Rule) bool { return rule.Pattern == Everyday }

// beyondEveryday is what is left of a line for the patterns to cover. What a command writes or sets can be undone,
// so the only doubts that remain are those about which commands run.
func beyondEveryday(line *reading) *reading {
	left := &reading{doubts: slices.DeleteFunc(slices.Clone(line.doubts), func(d doubt) bool { return !line.obscuredBy(d) })}
	for _, c := range line.calls {
		if effect := c.effect(); effect != "" {
			marked := *c
			marked.free, marked.why = false, quote(c.name())+" "+effect+"."
			left.calls = append(left.calls, &marked)
		}
	}
	return left
}

// effect says why a call is no everyday one, and is empty if it is.
func (c *call) effect() string {
	switch {
	case c.onlyDescribesItself():
		return ""
	case c.publishes():
		return "can publish, or change something outside the sandbox"
	case c.discards():
		return "can discard work"
	}
	return ""
}

// arguments are the words after a program or its subcommand.
type arguments []word

// has finds one of the options, also in a cluster such as -fd, or before its value.
func (args arguments) has(options string) bool {
	_, found := args.find(options)
	return found
}

// find returns the value of the first of the options: the text attached to it, or else the next word.
func (args arguments) find(options string) (value string, found bool) {
	wanted := setOf(options)
	for i, arg := range args {
		name, value := arg.optionAmong(wanted)
		switch {
		case name != "" && value == "" && i+1 < len(args):
			return args[i+1].text, true
		case name != "":
			return value, true
		case arg.text == "--":
			return "", false
		}
	}
	return "", false
}

func (args arguments) operands() []word {
	return slices.DeleteFunc(slices.Clone(args), word.isOption)
}

// startsWith reports whether one of the first operands is in the set.
func (args arguments) startsWith(count int, set map[string]bool) bool {
	operands := args.operands()
	return slices.ContainsFunc(operands[:min(count, len(operands))], func(w word) bool { return set[w.text] })
}
