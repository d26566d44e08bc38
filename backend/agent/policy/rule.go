package policy

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"paddock/backend/api"
)

const (
	maxPattern = 4096
	// maxExact leaves room for the variables beside the longest command.
	maxExact = 2 * MaxCommand
	// envHeader opens the line that carries a request's variables in an exact rule.
	envHeader = "# env"
)

// CheckRule returns an *api.Error that says why a rule cannot be stored, or nil if it can.
func CheckRule(rule api.Rule) error {
	limit := maxPattern
	if rule.Exact {
		limit = maxExact
	}
	switch pattern := rule.Pattern; {
	case rule.Effect != api.Allow && rule.Effect != api.Deny:
		return api.Errorf(api.CodeInvalid, "A rule cannot have the effect %s.", quote(string(rule.Effect))).
			Then("Choose allow or deny.")
	case strings.TrimSpace(pattern) == "":
		return api.Errorf(api.CodeInvalid, "The rule's pattern is empty.").Then("Write a command, such as `npm test *`.")
	case len(pattern) > limit:
		return api.Errorf(api.CodeTooLarge, "The rule's pattern is %d bytes long, and the limit is %d.", len(pattern), limit).
			Then("Shorten it; in a pattern, * stands for any text.")
	case !utf8.ValidString(pattern) || strings.Contains(pattern, hole):
		return api.Errorf(api.CodeInvalid, "The rule's pattern holds bytes that are not text.").Then("Type it again.")
	case isEveryday(rule) && (rule.Exact || rule.Effect == api.Deny):
		return api.Errorf(api.CodeInvalid, "%s stands for many commands, and can only be allowed.", Everyday).
			Then("To be asked about everyday commands, remove the rule that allows them.")
	case rule.Exact:
		return nil
	case strings.ContainsFunc(pattern, unicode.IsControl):
		return api.Errorf(api.CodeInvalid, "The pattern %s holds a line break, tab or other control character.", quote(pattern)).
			Then("Write one command a rule, with spaces between its words.")
	case pattern != strings.Trim(pattern, " "):
		return api.Errorf(api.CodeInvalid, "The pattern %s starts or ends with a space, so it would never match.", quote(pattern)).
			Then("Remove the space.")
	}
	return checkShape(rule)
}

// ruleSet holds the pattern rules by effect, and those exact rules that match the request at hand.
type ruleSet struct {
	allow, deny           []api.Rule
	exactAllow, exactDeny []api.Rule
}

func sortRules(rules []api.Rule, req Request) ruleSet {
	var set ruleSet
	exact := exactText(req)
	for _, rule := range rules {
		switch {
		case rule.Effect == api.Allow && !rule.Exact:
			set.allow = append(set.allow, rule)
		case rule.Effect == api.Deny && !rule.Exact:
			set.deny = append(set.deny, rule)
		case rule.Effect == api.Allow && rule.Pattern == exact:
			set.exactAllow = append(set.exactAllow, rule)
		// Adding a variable must not get a command past its denial.
		case rule.Effect == api.Deny && (rule.Pattern == exact || rule.Pattern == req.Command):
			set.exactDeny = append(set.exactDeny, rule)
		}
	}
	return set
}

// exactText is the pattern of the exact rule for a request. No two requests share one:
// a command that imitates the header gets an empty header in front.
func exactText(req Request) string {
	if len(req.Env) == 0 && !strings.HasPrefix(req.Command, envHeader) {
		return req.Command
	}
	header := []string{envHeader}
	for _, name := range slices.Sorted(maps.Keys(req.Env)) {
		value := strconv.Quote(req.Env[name])
		if !syntax.ValidName(name) {
			name = strconv.Quote(name)
		}
		header = append(header, name+"="+value)
	}
	return strings.Join(header, " ") + "\n" + req.Command
}

// CheckRules says what is wrong with the first rule that cannot be stored.
func CheckRules(rules []api.Rule) error {
	for _, rule := range rules {
		if err := CheckRule(rule); err != nil {
			return err
		}
	}
	return nil
}
