package policy

import "strings"

// call is one program or builtin that a line starts.
type call struct {
	words []word
	input *word // its here-document, if it has one

	// A call such as the rm of `sudo rm x` has a wrapper, among whose words it starts at offset.
	wrapper *call
	offset  int
	depth   int

	risk *risk
	free bool   // needs no allow rule, since all it does is checked by itself
	why  string // it is no everyday command
}

// risk is an argument that makes a program run or write something else.
// A rule covers the call only if it spells out every word up to that one.
type risk struct {
	index  int
	reason string
}

func (c *call) span() span { return spanOf(c.words) }

func (c *call) onlyDescribesItself() bool {
	return len(c.words) == 2 && (c.words[1].text == "--version" || c.words[1].text == "--help")
}

// addRisk keeps the last risky word, since spelling that out spells out the earlier ones.
func (c *call) addRisk(index int) {
	if c.risk == nil || index > c.risk.index {
		c.risk = &risk{index, quote(c.words[index].source) + " can make " + quote(c.words[0].text) + " run or write something else."}
	}
}

func (s *script) readCall(c *call) {
	size := 0
	for _, w := range c.words {
		size += len(w.source) + 1
	}
	if !s.spend(size, c.span()) {
		return
	}
	s.calls = append(s.calls, c)

	first := c.words[0]
	if !first.known() {
		level := hasSideEffect // deny rules need only the last part of a path
		if first.many || strings.Contains(first.program(), hole) {
			level = hidesCommand
		}
		s.doubt(first.span, level, "The program "+quote(first.source)+" is not known in advance.")
	}
	program := first.program()
	s.checkBuiltin(c)
	s.checkArguments(c, program)
	switch {
	case shells[program]:
		s.readShell(c)
	case program == "find":
		s.readFind(c)
	default:
		s.readWrapper(c, program)
	}
}

// readWrapped reads the command that starts at an offset in the wrapper's words.
func (s *script) readWrapped(wrapper *call, offset int, words []word) {
	switch {
	case len(words) == 0:
	case wrapper.depth >= maxNesting:
		s.doubt(wrapper.span(), hidesCommand, reasonTooComplex)
	default:
		s.readCall(&call{words: words, input: wrapper.input, wrapper: wrapper, offset: offset, depth: wrapper.depth + 1})
	}
}

// setOf makes a set of the words in a list.
func setOf(list string) map[string]bool {
	set := map[string]bool{}
	for name := range strings.FieldsSeq(list) {
		set[name] = true
	}
	return set
}
