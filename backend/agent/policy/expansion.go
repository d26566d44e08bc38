package policy

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"paddock/backend/text/lazyregexp"
)

// Bash evaluates a variable's value in arithmetic, and a value such as a[$(rm x)] runs its substitution.
const (
	reasonArithmetic   = "It does arithmetic or uses an array, where a variable's value can run a command."
	reasonVariableName = "It takes text as a variable's name, which can run a command."
)

var integer = lazyregexp.New(`^ *-?[0-9]+$`)

func (s *script) checkParameter(p *syntax.ParamExp) {
	at := s.span(p)
	switch {
	case p.Excl:
		s.doubt(at, evaluatesText, reasonVariableName)
	case !isConstantIndex(p.Index), p.Slice != nil && (!isNumeric(p.Slice.Offset) || !isNumeric(p.Slice.Length)):
		s.doubt(at, evaluatesText, reasonArithmetic)
	case p.Repl != nil:
		s.checkOperand(p.Repl.Orig)
		s.checkOperand(p.Repl.With)
	case p.Exp == nil:
	case p.Exp.Op == syntax.OtherParamOps:
		s.doubt(at, evaluatesText, quote(s.text(p))+" can run what the variable holds.")
	case p.Exp.Op == syntax.AssignUnset || p.Exp.Op == syntax.AssignUnsetOrNull:
		s.doubt(at, hasSideEffect, quote(s.text(p))+" sets a variable.")
		s.checkOperand(p.Exp.Word)
	default:
		s.checkOperand(p.Exp.Word)
	}
}

// checkOperand looks at the y of ${x:-y}, where shells disagree about what quotes and brackets mean.
func (s *script) checkOperand(operand *syntax.Word) {
	if operand != nil {
		s.checkOperandParts(operand.Parts)
	}
}

func (s *script) checkOperandParts(parts []syntax.WordPart) {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.ParamExp, *syntax.CmdSubst:
		case *syntax.DblQuoted:
			if part.Dollar || strings.ContainsAny(s.text(part), "'\\`(){}") {
				s.doubtDialect(part)
			}
			s.checkOperandParts(part.Parts)
		default:
			// Bash drops the inner quotes of "${x:-"$"[y]}" and then finds arithmetic.
			if strings.ContainsAny(s.text(part), "'\"\\`(){}$") {
				s.doubtDialect(part)
			}
		}
	}
}

func (s *script) checkArithmetic(node *syntax.ArithmExp) {
	if node.Bracket {
		s.doubtDialect(node)
	} else if !isNumeric(node.X) {
		s.doubt(s.span(node), evaluatesText, reasonArithmetic)
	}
}

// checkComparison looks at [[ x -eq y ]], whose operands are arithmetic.
func (s *script) checkComparison(test *syntax.BinaryTest) {
	switch test.Op {
	case syntax.TsEql, syntax.TsNeq, syntax.TsLeq, syntax.TsGeq, syntax.TsLss, syntax.TsGtr:
		if !isNumeric(test.X) || !isNumeric(test.Y) {
			s.doubt(s.span(test), evaluatesText, reasonArithmetic)
		}
	}
}

// isNumeric reports whether an expression, if there is one, is made of numbers alone.
func isNumeric(expr syntax.Node) bool {
	switch expr := expr.(type) {
	case nil:
		return true
	case *syntax.BinaryArithm:
		return isNumeric(expr.X) && isNumeric(expr.Y)
	case *syntax.UnaryArithm:
		return isNumeric(expr.X)
	case *syntax.ParenArithm:
		return isNumeric(expr.X)
	case *syntax.Word:
		return len(expr.Parts) == 1 && isNumeric(expr.Parts[0])
	case *syntax.Lit:
		return integer.MatchString(expr.Value)
	case *syntax.ParamExp:
		return isCount(expr)
	}
	return false
}

func isConstantIndex(index syntax.ArithmExpr) bool {
	if w, ok := index.(*syntax.Word); ok && (w.Lit() == "@" || w.Lit() == "*") {
		return true
	}
	return isNumeric(index)
}

// isCount reports whether p always expands to digits.
func isCount(p *syntax.ParamExp) bool {
	name := plainParameter(p)
	return p.Length || name == "?" || name == "#" || name == "$"
}

// plainParameter returns the x of $x or ${x}, and nothing for any other expansion.
func plainParameter(p *syntax.ParamExp) string {
	if p.Param == nil || p.Excl || p.Length || p.Index != nil || p.Slice != nil || p.Repl != nil || p.Exp != nil {
		return ""
	}
	return p.Param.Value
}
