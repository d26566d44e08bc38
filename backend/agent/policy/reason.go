package policy

import (
	"slices"
	"strings"

	"paddock/backend/api"
	"paddock/backend/text/visible"
)

const reasonAllowAlways = "This sandbox allows every command that no rule denies."

// A reason has to fit a notification.
const (
	maxQuoted = 40 // characters
	maxListed = 3
)

func mightBeDenied(rule api.Rule) string {
	return "Depending on how it is expanded or read, it may match the deny rule " + quote(rule.Pattern) + "."
}

// coverageReason says what is allowed, what is not covered, and the first other cause for asking.
func coverageReason(allow, used []api.Rule, uncovered []*call, doubts []doubt, mightDeny []api.Rule) string {
	var allowed, missing, causes, sentences []string
	for _, rule := range used {
		allowed = appendName(allowed, strings.TrimSuffix(rule.Pattern, " *"))
	}
	if len(mightDeny) > 0 {
		causes = append(causes, mightBeDenied(mightDeny[0]))
	}
	if len(doubts) > 0 {
		causes = append(causes, doubts[0].reason)
	}
	for _, c := range uncovered {
		switch {
		case c.why != "":
			causes = append(causes, c.why)
		case c.risk != nil:
			causes = append(causes, c.risk.reason)
		case c.words[0].known():
			missing = appendName(missing, c.nameBeside(allow))
		}
	}

	if len(allowed) == 1 {
		sentences = append(sentences, allowed[0]+" is allowed.")
	} else if len(allowed) > 1 {
		sentences = append(sentences, list(allowed, "and")+" are allowed.")
	}
	if len(missing) > 0 {
		sentences = append(sentences, "No rule covers "+list(missing, "or")+".")
	}
	if len(causes) > 0 {
		sentences = append(sentences, causes[0])
	}
	if len(sentences) == 0 {
		return "The line starts no program."
	}
	return strings.Join(sentences, " ")
}

// name is the program, with its subcommand if it has one.
func (c *call) name() string {
	if hasSubcommands(c.words[0].program()) {
		if starts := subcommandStarts(c.words); len(starts) > 0 {
			return c.words[0].text + " " + c.words[starts[0].index].source
		}
	}
	return c.words[0].text
}

// nameBeside is the whole command where its name alone would read as if these rules had nothing for that program.
func (c *call) nameBeside(allow []api.Rule) string {
	name := c.name()
	if slices.ContainsFunc(allow, func(rule api.Rule) bool { return strings.HasPrefix(rule.Pattern+" ", name+" ") }) {
		return joinWords(c.words, func(w word) string { return w.source })
	}
	return name
}

func appendName(names []string, name string) []string {
	if len(names) > maxListed || slices.Contains(names, quote(name)) {
		return names
	}
	return append(names, quote(name))
}

func list(names []string, conjunction string) string {
	if len(names) > maxListed {
		names = append(names[:maxListed:maxListed], "others")
	}
	last := len(names) - 1
	if last == 0 {
		return names[0]
	}
	return strings.Join(names[:last], ", ") + " " + conjunction + " " + names[last]
}

// quote sets the agent's text into a sentence: short, and with nothing hidden in it.
func quote(text string) string {
	count := 0
	for i := range text {
		if count++; count > maxQuoted {
			text = text[:i] + "…"
			break
		}
	}
	return "“" + visible.Text(text) + "”"
}
