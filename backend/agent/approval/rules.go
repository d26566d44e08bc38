package approval

import (
	"slices"

	"paddock/backend/agent/policy"
	"paddock/backend/api"
)

const maxRules = 10_000

// Rules lists all rules, global and of every sandbox.
func (d *Desk) Rules() []api.Rule {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Clone(d.rules)
}

// rulesOf lists the rules that hold for a request. Global allow rules are written for containers, so a host sandbox gets none of them.
func (d *Desk) rulesOf(request Request) []api.Rule {
	return slices.DeleteFunc(slices.Clone(d.rules), func(rule api.Rule) bool {
		if rule.Sandbox == "" {
			return request.OnHost && rule.Effect == api.Allow
		}
		return rule.Sandbox != request.Sandbox
	})
}

// Try says what a sandbox's rules make of a command, and runs nothing.
func (d *Desk) Try(sandbox api.Sandbox, command string) (api.Decision, error) {
	if err := checkSize(Request{Subject: command}); err != nil {
		return api.Decision{}, err
	}
	d.mu.Lock()
	rules := d.rulesOf(Request{Sandbox: sandbox.Name, OnHost: sandbox.Isolation == api.Host})
	d.mu.Unlock()
	return policy.Decide(sandbox.Approval, rules, policy.Request{Command: command}), nil
}

// CheckedRules is Rules with the problem of each one that an earlier release stored, and that would now be refused.
func (d *Desk) CheckedRules() []api.Rule {
	rules := d.Rules()
	for i, rule := range rules {
		if err := policy.CheckRule(rule); err != nil {
			rules[i].Problem = api.AsError(err)
		}
	}
	return rules
}

// AddRules stores all the rules or none. They apply at once, also to waiting commands.
func (d *Desk) AddRules(rules []api.Rule) ([]api.Rule, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	defer d.reconsider()
	return d.addRules(rules)
}

// AddRulesWith has save store the rules together with a sandbox's mode. No command is decided while only one of them has changed.
func (d *Desk) AddRulesWith(rules []api.Rule, save func() error) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	defer d.reconsider()
	if err := d.checkNew(rules); err != nil {
		return err
	}
	if err := save(); err != nil || len(rules) == 0 {
		return err
	}
	return d.reloadRules()
}

// CheckNew says why the rules cannot be added, if they cannot.
func (d *Desk) CheckNew(rules []api.Rule) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.checkNew(rules)
}

func (d *Desk) checkNew(rules []api.Rule) error {
	if len(d.rules)+len(rules) > maxRules {
		return api.Errorf(api.CodeTooLarge, "Paddock keeps %d rules at most.", maxRules).Then("Remove some, or use wider patterns.")
	}
	return CheckRules(rules)
}

func (d *Desk) addRules(rules []api.Rule) ([]api.Rule, error) {
	if err := d.checkNew(rules); err != nil {
		return nil, err
	}
	added, err := d.store.AddRules(rules)
	if err != nil {
		return nil, err
	}
	return added, d.reloadRules()
}

// DeleteRule removes a rule.
func (d *Desk) DeleteRule(id int64) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	defer d.reconsider()
	if !slices.ContainsFunc(d.rules, func(rule api.Rule) bool { return rule.ID == id }) {
		return api.Errorf(api.CodeNotFound, "There is no rule %d.", id).Then("List them with `paddock policy ls`.")
	}
	if err := d.store.DeleteRule(id); err != nil {
		return err
	}
	return d.reloadRules()
}

// Forget drops the rules of a sandbox that was deleted from the store.
func (d *Desk) Forget(sandbox string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.rules = slices.DeleteFunc(d.rules, func(rule api.Rule) bool { return rule.Sandbox == sandbox })
	d.revisions.Rules++
}

func (d *Desk) reloadRules() error {
	rules, err := d.store.Rules()
	if err == nil {
		d.rules = rules
		d.revisions.Rules++
	}
	return err
}

// remember adds the rules of an "always" to the request's sandbox, provided
// that they do cover the request.
func (d *Desk) remember(w *waiting, chosen []api.Rule) ([]api.Rule, error) {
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
	if decision := policy.Decide(api.Allowlist, append(d.rulesOf(w.request), chosen...), w.command()); decision.Verdict != api.Allow {
		return nil, api.Errorf(api.CodeInvalid, "These rules would not allow the command. %s", decision.Reason).Then("Choose rules that cover all of it.")
	}
	return d.addRules(chosen)
}

// CheckRules says what is wrong with the first rule that cannot be stored.
func CheckRules(rules []api.Rule) error {
	for _, rule := range rules {
		if err := policy.CheckRule(rule); err != nil {
			return err
		}
	}
	return nil
}
