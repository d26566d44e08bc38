package policy

import (
	"fmt"
	"slices"
	"strings"

	"paddock/backend/api"
)

// More than these would not be read on a card.
const (
	maxOffers      = 8
	maxWideChoices = 4
)

// exactOffer is empty for a request that no rule could store.
func exactOffer(req Request) []api.Offer {
	rule := api.Rule{Effect: api.Allow, Pattern: exactText(req), Exact: true}
	if CheckRule(rule) != nil {
		return nil
	}
	return []api.Offer{{Choices: []api.Rule{rule}}}
}

// patternOffers makes one offer for each command with uncovered calls, or none if patterns will not do.
func patternOffers(req Request, uncovered []*call) []api.Offer {
	groups := groupByCommand(uncovered)
	var offers []api.Offer
	seen := map[string]bool{}
	for _, calls := range groups {
		// A line can repeat a command thousands of times, and each pattern that is tried is parsed.
		key := demands(calls)
		if seen[key] {
			continue
		}
		seen[key] = true
		words := outermost(calls[0]).words
		narrow := covering(calls, []string{literalPattern(words)})
		wide := covering(calls, widePatterns(words))
		wide = wide[max(0, len(wide)-maxWideChoices):]
		if len(narrow) == 0 {
			// The narrowest choice must allow no more than was asked for, and only an exact rule does.
			if offers = exactOffer(req); len(groups) == 1 && offers != nil {
				offers[0].Choices = append(offers[0].Choices, wide...)
			}
			return offers
		}
		if !slices.ContainsFunc(offers, func(o api.Offer) bool { return o.Choices[0] == narrow[0] }) {
			offers = append(offers, api.Offer{Choices: slices.Concat(narrow, wide)})
		}
		if len(offers) > maxOffers {
			return nil
		}
	}
	return offers
}

// demands is the same for two groups of calls if the same patterns cover them.
func demands(calls []*call) string {
	var all [][]subject
	for _, c := range calls {
		all = append(all, subjects(c))
	}
	return fmt.Sprintf("%#v", all)
}

func outermost(c *call) *call {
	for c.wrapper != nil {
		c = c.wrapper
	}
	return c
}

// groupByCommand puts a wrapper together with what it wraps, since one rule can name both.
func groupByCommand(calls []*call) [][]*call {
	var groups [][]*call
	indexOf := map[*call]int{}
	for _, c := range calls {
		i, ok := indexOf[outermost(c)]
		if !ok {
			i, indexOf[outermost(c)] = len(groups), len(groups)
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], c)
	}
	return groups
}

// literalPattern matches these words and no others. It is empty if no pattern does.
func literalPattern(words []word) string {
	pattern := joinWords(words, unquoted)
	if strings.ContainsAny(pattern, "*"+hole) {
		return ""
	}
	needsQuotes := slices.ContainsFunc(words, func(w word) bool { return w.text == "" || strings.ContainsAny(w.text, ` '"\`) })
	if needsQuotes || CheckRule(api.Rule{Effect: api.Allow, Pattern: pattern}) != nil {
		return joinWords(words, asTyped)
	}
	return pattern
}

// widePatterns keep ever fewer of the leading words.
func widePatterns(words []word) []string {
	const maxKept = 12
	var patterns []string
	for kept := min(len(words)-1, maxKept); kept > 0; kept-- {
		if head := literalPattern(words[:kept]); head != "" {
			patterns = append(patterns, head+" *")
		}
	}
	return patterns
}

// covering keeps the patterns that can be stored and that cover all the calls.
func covering(calls []*call, patterns []string) []api.Rule {
	var rules []api.Rule
	for _, pattern := range patterns {
		rule := api.Rule{Effect: api.Allow, Pattern: pattern}
		if CheckRule(rule) == nil && !slices.ContainsFunc(calls, func(c *call) bool { return !covers(pattern, subjects(c)) }) {
			rules = append(rules, rule)
		}
	}
	return rules
}
