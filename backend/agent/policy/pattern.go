package policy

import "strings"

// matches reports whether text fits a pattern in which wildcard stands for any text.
// The leftmost place for each literal piece is always a right one, so it never backtracks.
func matches(pattern, wildcard, text string) bool {
	piece, pattern, more := strings.Cut(pattern, wildcard)
	text, ok := strings.CutPrefix(text, piece)
	if !ok || !more {
		return ok && text == ""
	}
	for {
		if piece, pattern, more = strings.Cut(pattern, wildcard); !more {
			return strings.HasSuffix(text, piece)
		}
		if _, text, ok = strings.Cut(text, piece); !ok {
			return false
		}
	}
}

// mightMatch reports whether some filling of the holes in text would fit the pattern.
func mightMatch(pattern, text string) bool {
	if !strings.Contains(text, hole) {
		return matches(pattern, "*", text)
	}
	if !strings.Contains(pattern, "*") {
		return matches(text, hole, pattern)
	}
	// Each side's wildcards can swallow the other's middle, so only the ends can disagree.
	patternHead, patternTail := literalEnds(pattern, "*")
	textHead, textTail := literalEnds(text, hole)
	return (strings.HasPrefix(patternHead, textHead) || strings.HasPrefix(textHead, patternHead)) &&
		(strings.HasSuffix(patternTail, textTail) || strings.HasSuffix(textTail, patternTail))
}

func literalEnds(text, wildcard string) (head, tail string) {
	head, _, _ = strings.Cut(text, wildcard)
	return head, text[strings.LastIndex(text, wildcard)+1:]
}
