// Package rules holds the allow rules that set-up suggests.
package rules

import (
	_ "embed"
	"strings"
)

//go:embed starter.txt
var starter string

// Starter returns allow patterns for everyday read, build and test commands.
func Starter() []string {
	var patterns []string
	for line := range strings.Lines(starter) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "#") {
			patterns = append(patterns, line)
		}
	}
	return patterns
}
