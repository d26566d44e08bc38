// Package lazyregexp compiles a package's regular expressions on first use, so that no program pays for them as it starts.
package lazyregexp

import (
	"regexp"
	"sync"
)

// Regexp returns the compiled expression.
type Regexp func() *regexp.Regexp

// New panics on first use if the expression is wrong.
func New(expression string) Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// MatchString is that of [regexp.Regexp].
func (r Regexp) MatchString(text string) bool { return r().MatchString(text) }
