package scenario

import (
	"slices"
	"strings"
	"testing"

	"paddock/backend/api"
)

func TestARemoteGrantsNoMoreThanWasAsked(t *testing.T) {
	t.Parallel()
	p := paired(t)
	p.check(p.local.client().ChangeSettings(t.Context(), api.ChangeSettings{Approval: api.ApprovalAlways}))
	p.local.paddock("policy", "deny", "git push *")
	p.local.paddock("policy", "allow", "ls")
	name := p.create(p.local.folder("shop"))
	equal(t, "the mode, on a server that lets commands run freely", p.sandbox(name).Approval, api.ApprovalAlways)
	rules := slices.DeleteFunc(data[[]api.Rule](p.person, "policy", "ls"), func(rule api.Rule) bool { return rule.Sandbox != name })
	equal(t, "only the denial came along", len(rules) == 1 && rules[0].Effect == api.Deny && rules[0].Pattern == "git push *", true)

	p.fails(1, []string{"set", name, "--hide", "*.db", "--approval", "allow-always", "--containers", "--yes"}, "--allow-host")
	equal(t, "after a refused change", p.sandbox(name).Approval == api.ApprovalAlways && len(p.sandbox(name).Hide) == 0, true)

	_, err := p.local.Feed(strings.NewReader("made-up-key"), "paddock", "secret", "set", name, "--env", "GIVEN_KEY", "--host", "example.com")
	p.check(err)
	p.local.paddock("remote", "give", remoteName, name, "--sandbox", name)
	defer p.paddock("secret", "rm", name)
	p.local.paddock("remote", "give", remoteName, name)
	keys := data[[]api.Secret](p.person, "secret", "ls")
	equal(t, "a key that is given again stays limited",
		slices.ContainsFunc(keys, func(key api.Secret) bool { return key.ID == name && key.Limited }), true)
}
