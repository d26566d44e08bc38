//go:build unix

package tool

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"paddock/backend/api"
)

// maxNeedles bounds the passes over the text, of which each needle makes one.
const maxNeedles = 64

// linePattern is a compiled grep pattern. Go's regexp is many times slower
// than a search for fixed text, so it sees only lines that hold a needle.
type linePattern struct {
	regexp *regexp.Regexp
	// needles are texts of which every matching line holds one; nil if unknown.
	needles []needle
	// beyondASCII is set if the pattern names other characters.
	beyondASCII bool
}

func compileLinePattern(source string) (*linePattern, error) {
	if source == "" {
		return nil, api.Errorf(api.CodeInvalid, "The pattern is empty.").Then("Give a regular expression; ^ matches every line.")
	}
	if err := checkText("pattern", source, maxPatternBytes); err != nil {
		return nil, err
	}
	tree, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		return nil, patternError(err)
	}
	compiled, err := regexp.Compile(source)
	if err != nil {
		return nil, patternError(err)
	}
	return &linePattern{
		regexp:  compiled,
		needles: requiredNeedles(tree),
		beyondASCII: strings.ContainsFunc(source, func(r rune) bool { return r >= utf8.RuneSelf }) ||
			strings.Contains(source, `\x`) || strings.Contains(strings.ToLower(source), `\p`) || hasWideLiteral(tree),
	}, nil
}

func patternError(err error) error {
	cause := err.Error()
	if parse, ok := errors.AsType[*syntax.Error](err); ok {
		cause = string(parse.Code) + " in `" + parse.Expr + "`"
	}
	return api.Errorf(api.CodeInvalid, "The pattern is not a valid regular expression: %s.", cause).
		Then("Put a backslash before characters such as ( and [ to match them. RE2 has no look-around or back-references.")
}

func hasWideLiteral(tree *syntax.Regexp) bool {
	if tree.Op == syntax.OpLiteral {
		return slices.Max(tree.Rune) >= utf8.RuneSelf
	}
	return slices.ContainsFunc(tree.Sub, hasWideLiteral)
}

// requiredNeedles returns texts of which every match holds one, or nil.
func requiredNeedles(tree *syntax.Regexp) []needle {
	switch tree.Op {
	case syntax.OpLiteral:
		if tree.Flags&syntax.FoldCase != 0 {
			return foldedNeedles(tree.Rune)
		}
		return []needle{newNeedle(string(tree.Rune))}
	case syntax.OpCharClass:
		return classNeedles(tree.Rune)
	case syntax.OpCapture, syntax.OpPlus:
		return requiredNeedles(tree.Sub[0])
	case syntax.OpRepeat:
		if tree.Min > 0 {
			return requiredNeedles(tree.Sub[0])
		}
	case syntax.OpConcat:
		var best []needle
		for _, part := range tree.Sub {
			if needles := requiredNeedles(part); needles != nil && (best == nil || cost(needles) < cost(best)) {
				best = needles
			}
		}
		return best
	case syntax.OpAlternate:
		var all []needle
		for _, branch := range tree.Sub {
			needles := requiredNeedles(branch)
			if all = append(all, needles...); needles == nil || len(all) > maxNeedles {
				return nil
			}
		}
		return all
	}
	return nil
}

// classNeedles spells out a class as small as \d. ranges holds pairs of bounds.
func classNeedles(ranges []rune) []needle {
	const maxClassSize = 10
	var needles []needle
	for bounds := range slices.Chunk(ranges, 2) {
		for r := bounds[0]; r <= bounds[1]; r++ {
			if len(needles) == maxClassSize {
				return nil
			}
			needles = append(needles, newNeedle(string(r)))
		}
	}
	return needles
}

// foldedNeedles finds a literal that ignores case, by its longest run of
// characters that ASCII folding gets right.
func foldedNeedles(literal []rune) []needle {
	var longest string
	for run := range strings.FieldsFuncSeq(string(literal), func(r rune) bool {
		return r >= utf8.RuneSelf && unicode.SimpleFold(r) != r
	}) {
		if len(run) > len(longest) {
			longest = strings.ToLower(run)
		}
	}
	if longest == "" {
		// No such run: look for each case of the first letter.
		needles := []needle{newNeedle(string(literal[0]))}
		for r := unicode.SimpleFold(literal[0]); r != literal[0]; r = unicode.SimpleFold(r) {
			needles = append(needles, newNeedle(string(r)))
		}
		return needles
	}

	lower := newNeedle(longest)
	lower.folded = true
	needles := []needle{lower}
	if 'a' <= lower.anchor && lower.anchor <= 'z' {
		upper := lower
		upper.anchor -= 'a' - 'A'
		needles = append(needles, upper)
	}
	// Two ASCII letters have a third case: the Kelvin sign and the long s.
	if strings.Contains(longest, "k") {
		needles = append(needles, newNeedle("\u212a"))
	}
	if strings.Contains(longest, "s") {
		needles = append(needles, newNeedle("\u017f"))
	}
	return needles
}
