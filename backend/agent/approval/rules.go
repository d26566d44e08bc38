package approval

import (
	"slices"

	"paddock/backend/agent/policy"
	"paddock/backend/api"
)

const maxRules = 10_000

// Rules lists all rules, global and of every sandbox.
func (q *Queue) Rules() []api.Rule {
	q.mu.Lock()
	defer q.mu.Unlock()
	return slices.Clone(q.rules)
}

// rulesOf lists the rules that hold for a request. Global allow rules are written for containers, so a host sandbox gets none of them.
func (q *Queue) rulesOf(request Request) []api.Rule {
	return slices.DeleteFunc(slices.Clone(q.rules), func(rule api.Rule) bool {
		if rule.Sandbox == "" {
			return request.OnHost && rule.Effect == api.Allow
		}
		return rule.Sandbox != request.Sandbox
	})
}

// Try says what a sandbox's rules make of a command, and runs nothing.
func (q *Queue) Try(sandbox api.Sandbox, command string, undoable bool) (api.Decision, error) {
	if err := checkSize(Request{Subject: command}); err != nil {
		return api.Decision{}, err
	}
	q.mu.Lock()
	rules := q.rulesOf(Request{Sandbox: sandbox.Name, OnHost: sandbox.Isolation == api.Host})
	q.mu.Unlock()
	return policy.Decide(sandbox.Approval, rules, policy.Request{Command: command, Undoable: undoable}), nil
}

// CheckedRules is Rules with the problem of each one that an earlier release stored, and that would now be refused.
func (q *Queue) CheckedRules() []api.Rule {
	rules := q.Rules()
	for i, rule := range rules {
		if err := policy.CheckRule(rule); err != nil {
			rules[i].Problem = api.AsError(err)
		}
	}
	return rules
}

// AddRules stores all the rules or none. They apply at once, also to waiting commands.
func (q *Queue) AddRules(rules []api.Rule) ([]api.Rule, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	defer q.reconsider()
	return q.addRules(rules)
}

// AddRulesWith has save store the rules together with a sandbox's mode. No command is decided while only one of them has changed.
func (q *Queue) AddRulesWith(rules []api.Rule, save func() error) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	defer q.reconsider()
	if err := q.checkNew(rules); err != nil {
		return err
	}
	if err := save(); err != nil || len(rules) == 0 {
		return err
	}
	return q.reloadRules()
}

// CheckNew says why the rules cannot be added, if they cannot.
func (q *Queue) CheckNew(rules []api.Rule) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.checkNew(rules)
}

func (q *Queue) checkNew(rules []api.Rule) error {
	if len(q.rules)+len(rules) > maxRules {
		return api.Errorf(api.CodeTooLarge, "Paddock keeps %d rules at most.", maxRules).Then("Remove some, or use wider patterns.")
	}
	return policy.CheckRules(rules)
}

func (q *Queue) addRules(rules []api.Rule) ([]api.Rule, error) {
	if err := q.checkNew(rules); err != nil {
		return nil, err
	}
	added, err := q.store.AddRules(rules)
	if err != nil {
		return nil, err
	}
	return added, q.reloadRules()
}

// DeleteRule removes a rule.
func (q *Queue) DeleteRule(id int64) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	defer q.reconsider()
	if !slices.ContainsFunc(q.rules, func(rule api.Rule) bool { return rule.ID == id }) {
		return api.Errorf(api.CodeNotFound, "There is no rule %d.", id).Then("List them with `paddock policy ls`.")
	}
	if err := q.store.DeleteRule(id); err != nil {
		return err
	}
	return q.reloadRules()
}

// Forget drops the rules of a sandbox that was deleted from the store.
func (q *Queue) Forget(sandbox string) {
	q.checking.Delete(sandbox)
	q.mu.Lock()
	defer q.mu.Unlock()
	q.rules = slices.DeleteFunc(q.rules, func(rule api.Rule) bool { return rule.Sandbox == sandbox })
	q.revisions.Rules++
}

func (q *Queue) reloadRules() error {
	rules, err := q.store.Rules()
	if err == nil {
		q.rules = rules
		q.revisions.Rules++
	}
	return err
}

// remember adds the rules of an "always" to the request's sandbox, provided
// that they do cover the request.
func (q *Queue) remember(w *waiting, chosen []api.Rule) ([]api.Rule, error) {
	if len(w.card.Offers) == 0 {
		return nil, api.Errorf(api.CodeConflict, "No rule can allow this from now on. %s", w.card.Reason).
			Then("Allow it once; allow rules count only for commands, in `allowlist` mode.")
	}
	if len(chosen) == 0 {
		for _, offer := range w.card.Offers {
			chosen = append(chosen, offer.Choices[0])
		}
	}
	for i := range chosen {
		chosen[i].Sandbox, chosen[i].Effect = w.request.Sandbox, api.Allow
	}
	if decision := policy.Decide(api.Allowlist, append(q.rulesOf(w.request), chosen...), w.command()); decision.Verdict != api.Allow {
		return nil, api.Errorf(api.CodeInvalid, "These rules would not allow the command. %s", decision.Reason).
			Then("Choose rules that cover all of it.")
	}
	return q.addRules(chosen)
}
