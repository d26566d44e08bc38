package setup

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// checkEachLine makes a script that runs under -e end at any line that fails. The shell by itself overlooks `a && b` when a fails.
// The check goes at the start of the next line, which keeps line numbers and here-documents whole, and does nothing after `set +e`.
func checkEachLine(script string) string {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return script // the shell says what is wrong
	}
	var starts []uint
	check := func(lines []*syntax.Stmt, nested bool) {
		for i := 1; i < len(lines); i++ {
			if !nested || !isGuarded(lines[i-1]) {
				starts = append(starts, lines[i].Pos().Offset())
			}
		}
	}
	check(file.Stmts, false)
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.IfClause:
			check(node.Then, true)
		case *syntax.ForClause:
			check(node.Do, true)
		case *syntax.WhileClause:
			check(node.Do, true)
		case *syntax.CaseItem:
			check(node.Stmts, true)
		case *syntax.Block:
			check(node.Stmts, true)
		case *syntax.Subshell:
			check(node.Stmts, true)
		case *syntax.Word:
			return false // a substitution is a part of its line
		}
		return true
	})
	slices.Sort(starts)
	for _, start := range slices.Backward(starts) {
		script = script[:start] + "(exit $?); " + script[start:]
	}
	return script
}

// isGuarded reports whether a line is a short `if`, as `[ -d "$x" ] && continue` is in a loop.
func isGuarded(line *syntax.Stmt) bool {
	switch command := line.Cmd.(type) {
	case *syntax.BinaryCmd:
		return command.Op == syntax.AndStmt && (isGuarded(command.X) || isGuarded(command.Y))
	case *syntax.CallExpr:
		return len(command.Args) > 0 && slices.Contains([]string{"[", "test", "break", "continue", "return"}, command.Args[0].Lit())
	case *syntax.TestClause:
		return true
	}
	return false
}
