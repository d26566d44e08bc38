package relay

import (
	"slices"
	"sync"

	"paddock/backend/api"
	"paddock/backend/store"
)

const maxHostRules = 10_000

// removed is the effect of a stored rule that takes a built-in one off the list.
const removed = api.Ask

// HostRules holds the rules for hosts: the stored ones, and the answers to cards.
type HostRules struct {
	store   *store.Store
	changed func() // called with mu free

	mu      sync.Mutex // guards both lists
	stored  []api.HostRule
	answers []api.HostRule
}

// For lists the rules that hold for a sandbox, or the global ones for a Grant that names none.
func (h *HostRules) For(grant Grant) []api.HostRule {
	rules, builtIn := []api.HostRule{}, grant.builtIn()
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, rule := range slices.Concat(h.stored, h.answers) {
		switch {
		case rule.Sandbox != "" && rule.Sandbox != grant.Sandbox:
		case rule.Effect == removed:
			builtIn = slices.DeleteFunc(builtIn, func(given api.HostRule) bool { return same(given, rule) && given.Origin != api.OriginKey })
		default:
			rules = append(rules, rule)
		}
	}
	return append(rules, builtIn...)
}

// decide applies all that holds for a sandbox to a target.
func (h *HostRules) decide(grant Grant, target Target) decision {
	decided := decide(grant.Mode, h.For(grant), target)
	if decided.verdict == api.Ask && slices.Contains(grant.Unasked, target.Host) {
		return decision{
			verdict: api.Deny, rule: "the agent's start", why: "the agent calls it at each start, so Paddock asks about it only during a turn",
		}
	}
	return decided
}

// List is For as a person sees it: an allow rule that has no effect says why.
func (h *HostRules) List(grant Grant) []api.HostRule {
	rules := h.For(grant)
	denies := slices.DeleteFunc(slices.Clone(rules), func(rule api.HostRule) bool { return rule.Effect != api.Deny })
	for i, rule := range rules {
		rules[i].Overruled = overruling(denies, rule)
	}
	return rules
}

func same(a, b api.HostRule) bool { return a.Sandbox == b.Sandbox && a.Host == b.Host }

// Put stores a rule, in place of one for the same sandbox and host, and of the answers that it covers.
func (h *HostRules) Put(rule api.HostRule) (api.HostRule, error) {
	rule, err := normalRule(rule)
	if err != nil {
		return rule, err
	}
	defer h.changed()
	if err := h.save(rule); err != nil {
		return rule, err
	}
	rule.Overruled = overruling(h.For(Grant{Sandbox: rule.Sandbox}), rule)
	return rule, nil
}

func (h *HostRules) save(rule api.HostRule) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	others := slices.DeleteFunc(slices.Clone(h.stored), func(old api.HostRule) bool { return same(old, rule) })
	if len(others) >= maxHostRules {
		return api.Errorf(api.CodeTooLarge, "Paddock keeps %d rules for hosts at most.", maxHostRules).Then("Remove some, or use wildcards.")
	}
	if err := h.store.PutHostRule(rule); err != nil {
		return err
	}
	h.stored = append(others, rule) //nolint:gocritic // others is a copy
	h.answers = slices.DeleteFunc(h.answers, func(answer api.HostRule) bool {
		return (rule.Sandbox == "" || rule.Sandbox == answer.Sandbox) && rule.Effect != removed &&
			split(rule.Host).covers(Target(split(answer.Host)), rule.Effect)
	})
	return nil
}

// Delete takes a host off the list of a sandbox, or off the global one.
func (h *HostRules) Delete(grant Grant, host string) error {
	p, err := parsePattern(host)
	if err != nil {
		return err
	}
	defer h.changed()
	gone := api.HostRule{Sandbox: grant.Sandbox, Host: p.String(), Effect: removed}
	rules := h.For(grant)
	switch at := slices.IndexFunc(rules, func(rule api.HostRule) bool { return same(rule, gone) }); {
	case at < 0:
		return noSuchRule(rules, gone)
	case rules[at].Origin == api.OriginKey:
		return api.Errorf(api.CodeConflict, "%s is allowed because a key is for it.", gone.Host).Then("Deny the host, or remove the key.")
	case rules[at].Origin == api.OriginAnswer:
		h.drop(&h.answers, func(rule api.HostRule) bool { return same(rule, gone) })
		return nil
	case rules[at].Origin != api.OriginPerson:
		return h.save(gone)
	}
	if err := h.store.DeleteHostRule(gone.Sandbox, gone.Host); err != nil {
		return err
	}
	h.drop(&h.stored, func(rule api.HostRule) bool { return same(rule, gone) })
	return nil
}

func noSuchRule(rules []api.HostRule, wanted api.HostRule) error {
	missing := api.Errorf(api.CodeNotFound, "That list has no rule for %s.", wanted.Host)
	switch at := slices.IndexFunc(rules, func(rule api.HostRule) bool { return split(rule.Host).Host == split(wanted.Host).Host }); {
	case at < 0:
		return missing.Then("See the rules with `paddock net rules`.")
	case rules[at].Sandbox != wanted.Sandbox:
		return missing.Then("A rule holds for every sandbox: remove it with `paddock net rm --global %s`.", rules[at].Host)
	default:
		return missing.Then("It has one for %s: name that.", rules[at].Host)
	}
}

func (h *HostRules) drop(list *[]api.HostRule, match func(api.HostRule) bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	*list = slices.DeleteFunc(*list, match)
}

// remember turns an answer into a rule: for good, or until the sandbox stops.
func (h *HostRules) remember(asked trafficKey, answer api.Answer) (api.HostRule, error) {
	rule := api.HostRule{
		Sandbox: asked.sandbox, Effect: answer.Verdict, Host: asked.target.String(), Origin: api.OriginPerson, Reason: answer.Reason,
	}
	if answer.Always {
		return rule, h.save(rule)
	}
	rule.Origin = api.OriginAnswer
	h.mu.Lock()
	defer h.mu.Unlock()
	h.answers = append(h.answers, rule)
	return rule, nil
}

// endAnswers forgets what was answered for a sandbox that has stopped.
func (h *HostRules) endAnswers(sandbox string) {
	h.drop(&h.answers, func(rule api.HostRule) bool { return rule.Sandbox == sandbox })
	h.changed()
}

// Forget drops the rules of a sandbox that was deleted from the store.
func (h *HostRules) Forget(sandbox string) {
	h.drop(&h.stored, func(rule api.HostRule) bool { return rule.Sandbox == sandbox })
	h.endAnswers(sandbox)
}
