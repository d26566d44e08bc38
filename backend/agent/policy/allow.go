package policy

import (
	"slices"
	"strings"

	"paddock/backend/api"
)

// innerSpace stands for a space inside an argument. Only * matches it, so that
// `npm run test *` does not cover the script named "test evil".
const innerSpace = "\x01"

// subject is a call as allow patterns see it.
type subject struct {
	text    string
	spelled int // how much of text a pattern must give before its first *
}

func (s subject) coveredBy(pattern string) bool {
	if !matches(pattern, "*", s.text) {
		return false
	}
	star := strings.IndexByte(pattern, '*')
	return star < 0 || star >= s.spelled
}

func bounded(w word) string { return strings.ReplaceAll(w.text, " ", innerSpace) }

func asTyped(w word) string {
	if w.known() {
		return w.source
	}
	return bounded(w)
}

// subjects lists the texts through which a pattern can cover a call: the call itself and each of its
// wrappers, with quotes removed and as typed. A wrapper's pattern counts only if it names the call.
func subjects(c *call) []subject {
	var found []subject
	if c.input != nil && len(c.words) == 1 && c.words[0].text == "cat" {
		found = append(found, subject{text: "cat -"}) // the same command, in the form that `cat *` covers
	}
	named := 0 // words to spell out
	if c.risk != nil {
		named = c.risk.index + 1
	}
	for ; c != nil; c, named = c.wrapper, c.offset+max(named, 1) {
		for _, spell := range []func(word) string{bounded, asTyped} {
			found = append(found, subject{joinWords(c.words, spell), spelledLength(c.words[:min(named, len(c.words))], spell)})
		}
	}
	return slices.Compact(found)
}

// spelledLength leaves out the value of a final --option=value, so that `--output=*` names the option.
func spelledLength(words []word, spell func(word) string) int {
	length := len(joinWords(words, spell))
	if len(words) > 0 {
		if name, value, _ := strings.Cut(spell(words[len(words)-1]), "="); strings.HasPrefix(name, "-") {
			length -= len(value)
		}
	}
	return length
}

func covers(pattern string, texts []subject) bool {
	return slices.ContainsFunc(texts, func(s subject) bool { return s.coveredBy(pattern) })
}

// cover returns the rules that cover calls, and the calls that none covers.
func cover(rules []api.Rule, calls []*call) (used []api.Rule, uncovered []*call) {
	for _, c := range calls {
		if c.free {
			continue
		}
		texts := subjects(c)
		i := slices.IndexFunc(rules, func(rule api.Rule) bool { return covers(rule.Pattern, texts) })
		if i < 0 {
			uncovered = append(uncovered, c)
		} else if !slices.Contains(used, rules[i]) {
			used = append(used, rules[i])
		}
	}
	return used, uncovered
}
