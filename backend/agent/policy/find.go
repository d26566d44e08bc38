package policy

import "strings"

var findActions = setOf("-exec -execdir -ok -okdir")

// readFind reads the commands of find's -exec and its kind. Every such word counts as an action,
// even where find would take it for a value, so that none can hide behind another.
func (s *script) readFind(c *call) {
	for i, arg := range c.words {
		if arg.splits {
			s.doubtWrapper(c, arg)
		}
		if !findActions[arg.text] {
			continue
		}
		end := i + 1
		for end < len(c.words) && !endsFindAction(c.words, end) {
			end++
		}
		if !s.spend(end-i, c.span()) {
			return
		}
		typed := c.words[i+1 : end]
		command := withPlaceholder(typed, "{}")
		for j, w := range typed {
			if mightMatch(";", w.text) { // would end the action early
				s.doubt(w.span, hasSideEffect, quote(w.source)+" is not known in advance, and can change what “find” runs.")
			}
			if strings.HasPrefix(w.text, "{}") {
				command[j].noOption = true
				command[j].many = w.many || end < len(c.words) && c.words[end].text == "+"
			}
		}
		s.readWrapped(c, i+1, command)
	}
}

func endsFindAction(words []word, i int) bool {
	return words[i].text == ";" || words[i].text == "+" && words[i-1].text == "{}"
}
