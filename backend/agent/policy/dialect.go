package policy

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"paddock/backend/text/lazyregexp"
)

// This file finds text that bash, dash and the parser do not all read alike.

var (
	// The parser drops NUL and takes a carriage return for a space; bash marks its own quoting with 01 and 7f.
	misreadCharacter = lazyregexp.New(`[\x00\x01\r\x7f]`)
	// A line continuation can glue an operator together, and does not continue a comment.
	misreadContinuation = lazyregexp.New(`[^ \t]\\\n|#.*\\\n`)
	// Dash runs what follows && as a command; one that starts with a dash names no program.
	harmlessConjunction = lazyregexp.New(`&& +(?:! +)?-[a-zA-Z] `)
	// Bash expands braces first and reads the result again: {$,}{x@P} gives ${x@P}, and {Z..a} a backquote.
	bracesMakingCode = lazyregexp.New(`\$|[A-Z]\.\.[a-z]|[a-z]\.\.[A-Z]`)
	plainDelimiter   = lazyregexp.New(`^(?:\\?[\w-]+|'[\w-]+'|"[\w-]+")$`)
)

func (s *script) doubtDialect(node syntax.Node) {
	s.doubt(s.span(node), hidesCommand, "Shells differ in how they read "+quote(s.text(node))+".")
}

func (s *script) checkCharacters() {
	if misreadCharacter.MatchString(s.code) {
		s.doubt(s.place, hidesCommand, "The line holds a control character that shells read in different ways.")
	}
	if strings.Contains(s.code, "\\\n") && misreadContinuation.MatchString(s.code) {
		s.doubt(s.place, hidesCommand, "A backslash continues a line in the middle of a word or a comment.")
	}
}

// checkComment makes sure that the # starts a word, since nowhere else do shells see a comment.
func (s *script) checkComment(comment *syntax.Comment) {
	if from, _ := s.offsets(comment); from > 0 && strings.IndexByte(" \t\n;", s.code[from-1]) < 0 {
		s.doubtDialect(comment)
	}
}

// checkTestDialect looks at [[ ]], which to dash is an ordinary command that any operator ends.
func (s *script) checkTestDialect(test *syntax.TestClause) {
	text := s.text(test)
	if strings.ContainsAny(harmlessConjunction().ReplaceAllString(text, ""), "|&;<>\n") {
		s.doubt(s.span(test), evaluatesText, "Where sh runs it, "+quote(text)+" is several commands or a redirection.")
	}
}

// checkBraces takes the unquoted characters of a word.
func (s *script) checkBraces(node *syntax.Word, bare string) {
	if from, to := braceList(bare); from >= 0 && bracesMakingCode.MatchString(bare[:to]) {
		s.doubtDialect(node)
	}
}

// enclosingSubstitution returns the innermost $( ) around a position that the walk has reached.
func (s *script) enclosingSubstitution(at syntax.Pos) *syntax.CmdSubst {
	for len(s.substitutions) > 0 {
		last := len(s.substitutions) - 1
		if node := s.substitutions[last]; at.After(node.Left) && node.Right.After(at) {
			return node
		}
		s.substitutions = s.substitutions[:last]
	}
	return nil
}

func (s *script) checkSubstitution(node *syntax.CmdSubst) {
	s.substitutions = append(s.substitutions, node)
	text := s.text(node)
	// Shells look for the closing backquote before they parse what lies between.
	tangled := node.Backquotes && (strings.ContainsAny(text, `\#"`) || strings.Contains(text, "<<") || strings.Count(text, "`") != 2)
	if tangled || node.TempFile || node.ReplyVar {
		s.doubtDialect(node)
	}
}

// checkHeredoc makes sure that every shell ends the document where the parser did.
func (s *script) checkHeredoc(redirect *syntax.Redirect) {
	written := s.text(redirect.Word)
	if !plainDelimiter.MatchString(written) {
		s.doubtDialect(redirect.Word)
		return
	}
	// Dash ends a document with its substitution, and runs the lines that bash would take for the body.
	if around := s.enclosingSubstitution(redirect.OpPos); around != nil {
		if redirect.Hdoc == nil || redirect.Hdoc.Pos().After(around.Right) {
			s.doubtDialect(around)
		}
	}
	if redirect.Hdoc == nil {
		return
	}
	delimiter, body := strings.Trim(written, `\'"`), s.text(redirect.Hdoc)
	if delimiter == written && strings.Contains(body, "\\\n") {
		s.doubtDialect(redirect.Hdoc)
	}
	for line := range strings.Lines(body) {
		// Inside $( ), bash also stops at a line that starts with the delimiter and holds a bracket.
		rest, found := strings.CutPrefix(strings.TrimLeft(line, "\t"), delimiter)
		if found && (rest == "\n" || strings.Contains(rest, ")")) {
			s.doubtDialect(redirect.Hdoc)
			return
		}
	}
}
