// Package policy decides whether a shell command line is allowed, asked about or denied.
package policy

import "paddock/backend/api"

// MaxCommand is the length in bytes of the longest command line.
const MaxCommand = 128<<10 - 1

// Request is a command line and the variables that its caller sets for it.
type Request struct {
	Command string
	Env     map[string]string
}

// Decide judges a request.
func Decide(mode api.ApprovalMode, rules []api.Rule, req Request) api.Decision {
	return api.Decision{Verdict: api.Ask}
}

// CheckRule says why a rule cannot be stored.
func CheckRule(rule api.Rule) error { return nil }

// Visible shows invisible characters as escapes.
func Visible(text string) string { return text }
