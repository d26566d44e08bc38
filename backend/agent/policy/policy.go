// Package policy decides whether a shell command line is allowed, asked about or denied.
//
// A line is first read into the calls it makes and the doubts it raises, with no regard to any rule.
// Rules are then matched against the calls. Nothing here touches a file or starts a process.
package policy

import (
	"slices"

	"paddock/backend/api"
)

// MaxCommand is the length in bytes of the longest command line: Linux's limit for one argument.
const MaxCommand = 128<<10 - 1

// Request is a command line and the variables that its caller sets for it.
type Request struct {
	Command string
	Env     map[string]string
	// Undoable is true if it would run in a container whose files can all be brought back.
	Undoable bool
}

// Decide rules on a request. Deny rules win in every mode, and an unknown mode asks.
func Decide(mode api.ApprovalMode, rules []api.Rule, req Request) api.Decision {
	set := sortRules(rules, req)
	if len(set.exactDeny) > 0 {
		return denied(req, set.exactDeny, []span{{0, len(req.Command)}})
	}
	if mode == api.AllowAlways && len(set.deny) == 0 {
		return decided(api.Allow, req, reasonAllowAlways)
	}

	line := read(req)
	certain, possible := findDenials(set.deny, line)
	switch {
	case len(certain.rules) > 0:
		return denied(req, certain.rules, certain.spans)
	case mode == api.ApprovalAlways:
		return decided(api.Ask, req, "Every command needs approval in this sandbox.")
	case mode != api.AllowAlways && mode != api.Allowlist:
		return decided(api.Ask, req, "The approval mode "+quote(string(mode))+" is unknown, so every command asks.")
	case len(set.exactAllow) > 0:
		decision := decided(api.Allow, req, "This exact command is allowed.")
		decision.Rules = set.exactAllow[:1]
		return decision
	case mode == api.AllowAlways:
		return decideDespiteDenyRules(req, line, possible)
	default:
		return decideByAllowlist(req, line, set.allow, possible)
	}
}

// decideDespiteDenyRules allows all that is sure to stay clear of the deny rules.
func decideDespiteDenyRules(req Request, line *reading, possible denial) api.Decision {
	if len(possible.rules) > 0 {
		decision := decided(api.Ask, req, mightBeDenied(possible.rules[0]), possible.spans...)
		decision.Rules = possible.rules
		return decision
	}
	for _, d := range line.doubts {
		if line.obscuredBy(d) {
			return decided(api.Ask, req, d.reason+" Deny rules cannot be checked.", d.span)
		}
	}
	return decided(api.Allow, req, reasonAllowAlways)
}

func decideByAllowlist(req Request, line *reading, allow []api.Rule, possible denial) api.Decision {
	everyday := slices.IndexFunc(allow, isEveryday)
	used, uncovered := cover(allow, line.calls)
	widened := everyday >= 0 && req.Undoable && len(uncovered)+len(line.doubts) > 0
	if widened {
		line = beyondEveryday(line)
		used, uncovered = cover(allow, line.calls)
	}
	reason := coverageReason(allow, used, uncovered, line.doubts, possible.rules)
	patternsSuffice := len(line.doubts) == 0 && len(possible.rules) == 0
	if patternsSuffice && len(uncovered) == 0 {
		if widened {
			used, reason = append(used, allow[everyday]), "It is an everyday command, and its changes to shared files can be undone."
		}
		decision := decided(api.Allow, req, reason)
		decision.Rules = used
		return decision
	}

	marks := slices.Clone(possible.spans)
	for _, c := range uncovered {
		marks = append(marks, c.span())
	}
	for _, d := range line.doubts {
		marks = append(marks, d.span)
	}
	decision := decided(api.Ask, req, reason, marks...)
	decision.Rules = possible.rules
	if patternsSuffice {
		decision.Offers = patternOffers(req, uncovered)
	}
	if decision.Offers == nil {
		decision.Offers = exactOffer(req)
	}
	return decision
}

func denied(req Request, rules []api.Rule, marks []span) api.Decision {
	decision := decided(api.Deny, req, "The rule "+quote(rules[0].Pattern)+" denies this.", marks...)
	decision.Rules = rules
	return decision
}

func decided(verdict api.Verdict, req Request, reason string, marks ...span) api.Decision {
	return api.Decision{Verdict: verdict, Reason: reason, Parts: splitParts(req.Command, marks)}
}
