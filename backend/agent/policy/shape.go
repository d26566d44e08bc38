package policy

import (
	"slices"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"

	"paddock/backend/api"
	"paddock/backend/text/lazyregexp"
)

const (
	operators = "|&;<>"
	exactHint = "For one whole line, to the letter, use `paddock policy allow --exact` or `deny --exact`."
)

// toolCall is how other tools write a rule, as in Bash(git push:*).
var toolCall = lazyregexp.New(`^\w+\((.*?)(:\*)?\)$`)

// checkShape refuses a pattern that would not match the line that it looks like, and names the form that would.
// Patterns are matched against the words of one simple command, and never see the shell's syntax around those.
func checkShape(rule api.Rule) error {
	pattern := rule.Pattern
	refuse := func(why string) *api.Error {
		return api.Errorf(api.CodeInvalid, "The pattern %s does not do what it looks like: %s.", quote(pattern), why)
	}
	if strings.ContainsFunc(pattern, func(r rune) bool { return r != ' ' && unicode.IsSpace(r) }) {
		return refuse("it holds a space that is not a plain one").Then("Write `%s`.", strings.Join(strings.Fields(pattern), " "))
	}
	if inner := toolCall().FindStringSubmatch(pattern); inner != nil {
		return refuse("a pattern is the command alone").Then("Write `%s`.", inner[1]+strings.Replace(inner[2], ":", " ", 1))
	}
	const compound = "a pattern is matched against one command at a time, never a pipe, list or loop"
	code, statements, parsed := parsePattern(pattern)
	if first, _, _ := strings.Cut(pattern, " "); !parsed && (strings.ContainsAny(pattern, operators) || syntax.IsKeyword(first)) {
		return refuse(compound).Then("Write one command a rule, with no %s. In an argument, * can stand for those.", operators)
	} else if !parsed {
		return nil // a piece of an argument, such as *eval(*
	}
	forms := patternsFor(code, statements, rule.Effect)
	if slices.Equal(forms, []string{code}) {
		return nil
	}
	why, hint := compound, exactHint
	if len(statements) == 1 {
		switch simple, isSimple := statements[0].Cmd.(*syntax.CallExpr); {
		case len(statements[0].Redirs) > 0:
			why, hint = "a pattern never sees a redirection", "In `allowlist` mode, writing to a file with > always asks. "+hint
		case !isSimple || statements[0].Semicolon.IsValid() || statements[0].Negated:
		case len(simple.Assigns) > 0:
			why = "a pattern never sees the variables before a command"
		case !slices.Equal(forms, patternsFor(code, statements, api.Deny)):
			why = "only * covers a variable, a substitution or a glob"
		default:
			why, hint = "a command's words are matched with one space between them, and with no comment", ""
		}
	}
	return refuse(why).Then("%s", strings.TrimSpace(suggest(forms, rule.Effect)+" "+hint))
}

// parsePattern reads a pattern as shell code. Its last * may stand for the end of a quotation, which the code then has.
func parsePattern(pattern string) (code string, statements []*syntax.Stmt, parsed bool) {
	for _, end := range []string{"", `"`, `'`} {
		if statements, err := parse(pattern + end); err == nil {
			return pattern + end, statements, true
		}
	}
	return "", nil, false
}

// patternsFor lists the patterns that match the simple commands of some code, leaving out those in substitutions.
func patternsFor(code string, statements []*syntax.Stmt, effect api.Verdict) (patterns []string) {
	s := &script{reading: &reading{}, code: code}
	add := func(words []string) {
		if pattern := strings.Join(words, " "); pattern != "" && !slices.Contains(patterns, pattern) {
			patterns = append(patterns, pattern)
		}
	}
	for _, statement := range statements {
		syntax.Walk(statement, func(node syntax.Node) bool {
			var words []string
			switch node := node.(type) {
			case *syntax.CallExpr:
				for _, arg := range node.Args {
					if effect == api.Allow && expands(s.text(arg)) {
						words = append(words, "*")
					} else {
						words = append(words, s.text(arg))
					}
				}
			case *syntax.DeclClause:
				words = append(words, node.Variant.Value)
				for _, arg := range node.Args {
					words = append(words, s.text(arg))
				}
			default:
				return true
			}
			add(words)
			return false
		})
	}
	return patterns
}

// expands reports whether a word of a pattern is, its stars aside, one that is known only when the command runs.
func expands(source string) bool {
	line := read(Request{Command: ": " + strings.ReplaceAll(source, "*", "x")})
	return len(line.calls) > 0 && slices.ContainsFunc(line.calls[0].words, func(w word) bool { return !w.known() })
}

// suggest names the forms that match, but never one that matches everything.
func suggest(forms []string, effect api.Verdict) string {
	forms = slices.DeleteFunc(forms, func(form string) bool { return strings.Trim(form, "* ") == "" })
	switch {
	case len(forms) == 0:
		return "Name a program and its arguments, as in `npm test *`."
	case len(forms) == 1:
		return "Write `" + forms[0] + "`."
	case effect == api.Deny:
		return "Deny one of its commands: `" + strings.Join(forms, "` or `") + "`."
	}
	return "Allow each of its commands: `" + strings.Join(forms, "` and `") + "`."
}
