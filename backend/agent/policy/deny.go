package policy

import (
	"path"
	"slices"
	"strings"

	"paddock/backend/api"
)

// denial is a set of deny rules and the stretches that they match.
type denial struct {
	rules []api.Rule
	spans []span
}

func (d *denial) add(rule api.Rule, at span) {
	if !slices.Contains(d.rules, rule) {
		d.rules = append(d.rules, rule)
	}
	d.spans = append(d.spans, at)
}

// findDenials returns the deny rules that match a call, and those that would for some value of an expansion.
func findDenials(rules []api.Rule, line *reading) (certain, possible denial) {
	if len(rules) == 0 {
		return certain, possible
	}
	for _, c := range line.calls {
		sure, unsure := disguises(c.words)
		for _, rule := range rules {
			if slices.ContainsFunc(sure, func(text string) bool { return matches(rule.Pattern, "*", text) }) {
				certain.add(rule, c.span())
			} else if slices.ContainsFunc(unsure, func(text string) bool { return mightMatch(rule.Pattern, text) }) {
				possible.add(rule, c.span())
			}
		}
	}
	return certain, possible
}

// disguises lists the commands that a call amounts to: with and without the program's folder,
// and without each run of leading options. The unsure ones are what it may amount to.
func disguises(words []word) (sure, unsure []string) {
	first := words[0]
	names := slices.Compact([]string{first.text, path.Base(first.text), first.program()})
	sure = append(sure, joinWords(words, func(w word) string { return w.source }))
	if !first.known() {
		names = names[len(names)-1:]
	}

	positions := optionEnds(words)
	if len(positions) == 0 {
		positions = []position{{index: 1}}
	}
	for i, at := range positions {
		args := words[at.index:]
		if i == maxPositions {
			return sure, append(unsure, first.program()+" "+hole)
		}
		for _, name := range names {
			if !at.guess {
				sure = append(sure, joinWords(append([]word{{text: name}}, args...), unquoted))
			}
			unsure = append(unsure, expansions(name, args)...)
		}
		if len(args) > 0 && args[0].splits && (at.guess || strings.HasPrefix(args[0].text, "-")) {
			unsure = append(unsure, first.program()+" "+hole)
		}
	}
	return sure, unsure
}

// expansions spells a call so that its holes also account for words that vanish and for the home folder.
func expansions(name string, args []word) []string {
	var text strings.Builder
	text.WriteString(name)
	shortest, separator := len(name), " "
	for _, arg := range args {
		text.WriteString(separator)
		if strings.HasPrefix(arg.source, "~") {
			_, rest, _ := strings.Cut(arg.text, "/")
			arg.text = "/" + hole + rest
		}
		text.WriteString(arg.text)
		if separator = ""; !arg.mightVanish() {
			shortest, separator = text.Len(), " "
		}
	}
	return slices.Compact([]string{text.String(), text.String()[:shortest]})
}
