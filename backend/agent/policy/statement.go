package policy

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// visit checks one node of the syntax tree. Kinds of node that it does not know raise a doubt.
func (s *script) visit(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.Stmt:
		s.readStatement(node)
	case *syntax.DeclClause:
		s.readDeclaration(node)
	case *syntax.WordIter:
		s.checkLoopVariable(node.Name.Value, s.span(node.Name))
		for _, item := range node.Items {
			s.word(item)
		}
	case *syntax.FuncDecl:
		s.doubt(s.span(node), hasSideEffect, "It defines a function, which can stand in for any program.")
	case *syntax.ForClause:
		if node.Select {
			s.doubtDialect(node)
		}
	case *syntax.ParamExp:
		s.checkParameter(node)
	case *syntax.ArithmExp:
		s.checkArithmetic(node)
	case *syntax.ArithmCmd, *syntax.LetClause, *syntax.CStyleLoop, *syntax.ArrayExpr:
		s.doubt(s.span(node), evaluatesText, reasonArithmetic)
	case *syntax.TestClause:
		s.checkTestDialect(node)
	case *syntax.BinaryTest:
		s.checkComparison(node)
	case *syntax.UnaryTest:
		if node.Op == syntax.TsVarSet || node.Op == syntax.TsRefVar {
			s.doubt(s.span(node), evaluatesText, reasonVariableName)
		}
	case *syntax.SglQuoted:
		s.noteQuotedCode(node.Value)
		if node.Dollar && strings.Contains(node.Value, "'") {
			s.doubtDialect(node)
		}
	case *syntax.Lit:
		s.noteQuotedCode(node.Value)
	case *syntax.CmdSubst:
		s.checkSubstitution(node)
	case *syntax.Comment:
		s.checkComment(node)
	case nil, *syntax.CallExpr, *syntax.Assign, *syntax.Redirect, *syntax.Word, *syntax.DblQuoted,
		*syntax.BinaryCmd, *syntax.Block, *syntax.Subshell, *syntax.IfClause, *syntax.WhileClause,
		*syntax.CaseClause, *syntax.CaseItem, *syntax.TimeClause, *syntax.ProcSubst, *syntax.ParenTest,
		*syntax.BinaryArithm, *syntax.UnaryArithm, *syntax.ParenArithm, *syntax.ArrayElem:
		// Checked with their parent, or only holding other nodes.
	default:
		s.doubtDialect(node)
	}
	return s.work <= maxWork
}

func (s *script) noteQuotedCode(text string) {
	s.quotesCode = s.quotesCode || strings.Contains(text, "$(") || strings.Contains(text, "`")
}

func (s *script) readStatement(statement *syntax.Stmt) {
	var input *word
	for _, redirect := range statement.Redirs {
		s.checkRedirect(redirect, statement)
		if text := s.inlineInput(redirect); text != nil {
			input = text
		}
	}
	simple, ok := statement.Cmd.(*syntax.CallExpr)
	if !ok {
		return
	}
	for _, assign := range simple.Assigns {
		s.checkAssignment(assign)
	}
	if len(simple.Args) > 0 {
		c := &call{input: input}
		for _, arg := range simple.Args {
			c.words = append(c.words, s.word(arg))
		}
		s.readCall(c)
	}
}

// readDeclaration turns export, declare and their kind, which the parser sets apart, back into a call.
func (s *script) readDeclaration(node *syntax.DeclClause) {
	c := &call{words: []word{s.word(&syntax.Word{Parts: []syntax.WordPart{node.Variant}})}}
	for _, arg := range node.Args {
		var w word
		if arg.Value != nil {
			w = s.word(arg.Value)
		}
		switch {
		case arg.Index != nil || arg.Array != nil || arg.Append:
			w.text = hole
		case arg.Name != nil && arg.Naked:
			w.text = arg.Name.Value
		case arg.Name != nil:
			w.text = arg.Name.Value + "=" + w.text
		}
		w.source, w.span = s.text(arg), s.span(arg)
		c.words = append(c.words, w)
	}
	s.readCall(c)
}
