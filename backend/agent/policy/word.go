package policy

import (
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// hole stands for text that is known only when the command runs. No argument can hold a NUL.
const hole = "\x00"

// word is an argument, as far as it is known in advance.
type word struct {
	text     string // unquoted, with holes
	source   string // as it was typed
	span     span
	many     bool // may become several arguments, or none
	splits   bool // those arguments need not start as text does
	noOption bool // starts with a hole, but never with a dash
}

func (w word) known() bool { return !strings.Contains(w.text, hole) }

// mightBeOption reports whether w is an option, or could expand to one.
func (w word) mightBeOption() bool {
	return w.splits || strings.HasPrefix(w.text, "-") || strings.HasPrefix(w.text, hole) && !w.noOption
}

func (w word) isOption() bool { return strings.HasPrefix(w.text, "-") }

// optionAmong returns which of the options w is or holds in a cluster, and the text after it.
func (w word) optionAmong(options map[string]bool) (name, value string) {
	if name, value, _ = strings.Cut(w.text, "="); options[name] {
		return name, value
	}
	for i := 1; w.isOption() && !strings.HasPrefix(w.text, "--") && i < len(w.text); i++ {
		if name = "-" + w.text[i:i+1]; name != "--" && options[name] {
			return name, w.text[i+1:]
		}
	}
	return "", ""
}

func (w word) mightVanish() bool { return w.many && strings.Trim(w.text, hole) == "" }

// program is the name that w has without its folder. File names on macOS ignore case.
func (w word) program() string { return strings.ToLower(path.Base(w.text)) }

func joinWords(words []word, spell func(word) string) string {
	texts := make([]string, len(words))
	for i, w := range words {
		texts[i] = spell(w)
	}
	return strings.Join(texts, " ")
}

func unquoted(w word) string { return w.text }

// wordBuilder removes quotes, and remembers which bytes had none, since only those can glob.
type wordBuilder struct {
	word
	bytes []byte
	bare  []byte // bytes, with an underscore for each quoted one
}

// word reads an argument, and raises a doubt if its braces could make code.
func (s *script) word(node *syntax.Word) word {
	b := wordBuilder{word: word{source: s.text(node), span: s.span(node)}}
	b.addParts(node.Parts, false)
	b.text = string(b.bytes)
	s.checkBraces(node, string(b.bare))
	if from, to := expandingStretch(string(b.bare)); from < to {
		b.text, b.many = b.text[:from]+hole+b.text[to:], true
	}
	return b.word
}

func (b *wordBuilder) addParts(parts []syntax.WordPart, quoted bool) {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			b.addLiteral(part.Value, quoted)
		case *syntax.SglQuoted:
			if part.Dollar { // bash decodes it and dash does not
				b.addQuoted(hole)
			} else {
				b.addQuoted(part.Value)
			}
		case *syntax.DblQuoted:
			if part.Dollar {
				b.addQuoted(hole)
			} else {
				b.addParts(part.Parts, true)
			}
		case *syntax.ParamExp:
			b.addParameter(part, quoted)
		case *syntax.ProcSubst:
			b.addQuoted("/dev/fd/" + hole)
		case *syntax.ArithmExp:
			b.addHole(false)
		default:
			b.addHole(!quoted)
		}
	}
}

func (b *wordBuilder) addParameter(p *syntax.ParamExp, quoted bool) {
	switch name := plainParameter(p); {
	case isCount(p):
		b.noOption = b.noOption || len(b.bytes) == 0
		b.addHole(false)
	case quoted && (name == "HOME" || name == "PWD"):
		b.addQuoted("/" + hole)
	default:
		b.addHole(!quoted || p.Param == nil || p.Param.Value == "@" || p.Index != nil || mentionsList(p))
	}
}

// mentionsList finds the like of "${x:-$@}", which makes several words in spite of its quotes.
func mentionsList(p *syntax.ParamExp) bool {
	return p.Exp != nil && p.Exp.Word != nil && p.Exp.Word.Lit() == ""
}

func (b *wordBuilder) addHole(splits bool) {
	b.addQuoted(hole)
	if splits {
		b.many, b.splits = true, true
	}
}

func (b *wordBuilder) addLiteral(text string, quoted bool) {
	for i := 0; i < len(text); i++ {
		escape := text[i] == '\\' && i+1 < len(text) && (!quoted || strings.IndexByte("$`\"\\", text[i+1]) >= 0)
		if escape {
			i++
		}
		if escape || quoted {
			b.addQuoted(text[i : i+1])
		} else {
			b.bytes, b.bare = append(b.bytes, text[i]), append(b.bare, text[i])
		}
	}
}

func (b *wordBuilder) addQuoted(text string) {
	b.bytes = append(b.bytes, text...)
	for range len(text) {
		b.bare = append(b.bare, '_')
	}
}

// expandingStretch spans the globs and brace lists of a word. Braces are never multiplied out.
func expandingStretch(bare string) (from, to int) {
	from = len(bare)
	include := func(first, last int) {
		if first >= 0 && last >= first {
			from, to = min(from, first), max(to, last+1)
		}
	}
	include(strings.IndexAny(bare, "*?"), strings.LastIndexAny(bare, "*?"))
	include(strings.Index(bare, "["), strings.LastIndex(bare, "]"))
	include(braceList(bare))
	return from, to
}

// braceList returns the outermost braces of the like of {a,b} or {1..9}, or -1 twice. {} and @{u} are plain text.
func braceList(bare string) (first, last int) {
	first, last = strings.Index(bare, "{"), strings.LastIndex(bare, "}")
	if first < 0 || last < first || !strings.Contains(bare[first:last], ",") && !strings.Contains(bare[first:last], "..") {
		return -1, -1
	}
	return first, last
}
