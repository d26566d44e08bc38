// Package ignore applies the rules of .gitignore files.
package ignore

import (
	"bytes"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// List is one ignore file, linked to those that it overrides. A nil list
// ignores nothing.
type List struct {
	outer  *List
	folder string // absolute, ending in a slash
	rules  []ignoreRule
}

type ignoreRule struct {
	glob       string
	ending     string // the fixed text that every match ends in, as a quick first test
	negated    bool
	folderOnly bool
	anchored   bool // matched against the path from the list's folder, not the name
}

// toDoublestar bridges the dialects: git has named classes, and no braces.
var toDoublestar = strings.NewReplacer(
	`\\`, `\\`, `\{`, `\{`, `\}`, `\}`, "{", `\{`, "}", `\}`,
	"[:alnum:]", "a-zA-Z0-9", "[:alpha:]", "a-zA-Z", "[:digit:]", "0-9", "[:xdigit:]", "0-9a-fA-F",
	"[:lower:]", "a-z", "[:upper:]", "A-Z", "[:space:]", " \t\r", "[:blank:]", " \t",
)

// With returns the list under which content, an ignore file in folder, applies too.
func (l *List) With(folder string, content []byte) *List {
	var rules []ignoreRule
	for line := range strings.Lines(string(bytes.TrimPrefix(content, []byte("\ufeff")))) {
		if rule, ok := parseRule(strings.TrimRight(line, "\r\n")); ok {
			rules = append(rules, rule)
		}
	}
	if len(rules) == 0 {
		return l
	}
	return &List{outer: l, folder: folder, rules: rules}
}

func parseRule(line string) (rule ignoreRule, ok bool) {
	glob := strings.TrimRight(line, " ")
	if strings.HasSuffix(glob, `\`) && len(glob) < len(line) {
		glob += " " // that space was escaped
	}
	if strings.HasPrefix(glob, "#") {
		return rule, false
	}
	glob, rule.negated = strings.CutPrefix(glob, "!")
	glob, rule.folderOnly = strings.CutSuffix(glob, "/")
	rule.anchored = strings.Contains(glob, "/")
	if strings.HasSuffix(glob, "/**") {
		glob += "/*" // for git it is what the folder holds, and not the folder too
	}
	rule.glob = toDoublestar.Replace(strings.TrimPrefix(glob, "/"))
	rule.ending = rule.glob[strings.LastIndexAny(rule.glob, `*?]\/`)+1:]
	return rule, rule.glob != "" && doublestar.ValidatePattern(rule.glob)
}

// Ignores decides on the entry name in folder. The last rule that matches decides,
// and the innermost file that has one.
func (l *List) Ignores(folder, name string, isFolder bool) bool {
	for ; l != nil; l = l.outer {
		for _, rule := range slices.Backward(l.rules) {
			if (rule.folderOnly && !isFolder) || !strings.HasSuffix(name, rule.ending) {
				continue
			}
			subject := name
			if rule.anchored {
				subject = folder[len(l.folder):] + name
			}
			if doublestar.MatchUnvalidated(rule.glob, subject) {
				return !rule.negated
			}
		}
	}
	return false
}
