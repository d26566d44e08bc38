package policy

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

var (
	harmlessTargets     = setOf("/dev/null /dev/stdout /dev/stderr")
	harmlessDescriptors = setOf("1 2 -")
)

func (s *script) checkRedirect(redirect *syntax.Redirect, statement *syntax.Stmt) {
	target := s.word(redirect.Word)
	at := span{s.span(redirect).from, target.span.to}
	descriptor := ""
	if redirect.N != nil {
		descriptor = redirect.N.Value
	}
	if len(descriptor) > 1 { // {name}> sets a variable in bash; dash takes it, and 10>, for an argument
		s.doubtDialect(redirect.N)
	}

	switch redirect.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		s.checkHeredoc(redirect)
	case syntax.WordHdoc:
	case syntax.RdrIn:
		if mightMatch("/dev/tcp/*", target.text) || mightMatch("/dev/udp/*", target.text) {
			s.doubt(at, hasSideEffect, "Reading from "+quote(target.source)+" may open a network connection.")
		} else if descriptor != "" && descriptor != "0" {
			// After 1<file, a write to /dev/stdout would land in that file.
			s.doubt(at, hasSideEffect, "It opens "+quote(target.source)+" on another descriptor than its input.")
		}
	case syntax.DplIn, syntax.DplOut:
		if !harmlessDescriptors[target.text] {
			s.doubt(at, hasSideEffect, "It redirects to "+quote(target.source)+".")
		}
	default:
		if !harmlessTargets[target.text] {
			s.doubt(at, hasSideEffect, "It writes to "+quote(target.source)+".")
		}
	}

	// Dash reads `a &>/dev/null b` as `a &` and then the command b.
	if redirect.Op == syntax.RdrAll || redirect.Op == syntax.AppAll {
		if statement.Cmd != nil && statement.Cmd.End().After(redirect.OpPos) {
			s.doubt(s.span(statement), hidesCommand, "Where sh runs it, the words after “&>” are a command of their own.")
		}
	}
}

// inlineInput returns the text of a here-document or here-string.
func (s *script) inlineInput(redirect *syntax.Redirect) *word {
	switch {
	case redirect.Op == syntax.WordHdoc:
		return new(s.word(redirect.Word))
	case redirect.Hdoc != nil:
		var b wordBuilder
		if strings.ContainsAny(s.text(redirect.Word), `\'"`) {
			b.addQuoted(redirect.Hdoc.Lit())
		} else {
			b.addParts(redirect.Hdoc.Parts, true)
		}
		return &word{text: string(b.bytes), source: s.text(redirect.Hdoc), span: s.span(redirect.Hdoc)}
	}
	return nil
}
