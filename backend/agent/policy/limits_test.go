package policy_test

import (
	"strings"
	"testing"

	"paddock/backend/agent/policy"
	"paddock/backend/api"
)

func TestLinesBeyondTheLimitsAsk(t *testing.T) {
	for _, command := range []string{
		"ls " + strings.Repeat("a", policy.MaxCommand),
		strings.Repeat("( ", 5000) + "ls" + strings.Repeat(" )", 5000),
		strings.Repeat("eval ", 100) + "ls",
		strings.Repeat("sudo ", 100) + "ls",
	} {
		for _, mode := range []api.ApprovalMode{api.Allowlist, api.AllowAlways} {
			if got := decide(t, mode, ruleList("*, !rm *"), policy.Request{Command: command}); got.Verdict != api.Ask {
				t.Errorf("%s, %.20q: got %s", mode, command, got.Verdict)
			}
		}
	}
}

func FuzzDecide(f *testing.F) {
	for _, command := range []string{
		commitWithHeredoc, "sudo -u a env CI=1 xargs -I{} git -C . log {} >f", `find . -exec sh -c 'ls "$1"' _ {} \;`,
		"for f in *; do export a=${f:-$((1))}; done # x", "[[ a -eq `b` ]] && sed -n p <<<x", "npm exec -- rg --pre=x",
	} {
		f.Add(command, "git restore *", "PATH")
	}
	f.Fuzz(func(t *testing.T, command, denied, variable string) {
		list := append(ruleList("ls *, git *, sudo *, find *"), api.Rule{Effect: api.Deny, Pattern: denied})
		req := policy.Request{Command: command}
		if variable != "" {
			req.Env = map[string]string{variable: "x"}
		}
		strict, lax := decide(t, api.Allowlist, list, req), decide(t, api.AllowAlways, list, req)
		if (strict.Verdict == api.Deny) != (lax.Verdict == api.Deny) || strict.Verdict == api.Allow && lax.Verdict != api.Allow {
			t.Errorf("allowlist says %s, but allow-always says %s", strict.Verdict, lax.Verdict)
		}
	})
}

func BenchmarkDecide(b *testing.B) {
	list, req := ruleList(starterRules()+", !git push *"), policy.Request{Command: "cd sub && git status -s 2>&1 | head -5"}
	for b.Loop() {
		policy.Decide(api.Allowlist, list, req)
	}
}

func TestARepeatedCommandIsOfferedOnceAtLittleCost(t *testing.T) {
	request := policy.Request{Command: strings.Repeat("x;", 3000)}
	allocations := func(rules string) float64 {
		return testing.AllocsPerRun(1, func() { policy.Decide(api.Allowlist, ruleList(rules), request) })
	}
	if asked, allowed := allocations("y"), allocations("x"); asked > 3*allowed {
		t.Errorf("%.0f allocations to ask, and %.0f to allow", asked, allowed)
	}
	if offers := policy.Decide(api.Allowlist, nil, request).Offers; len(offers) != 1 || offers[0].Choices[0].Pattern != "x" {
		t.Errorf("the offers are %+v", offers)
	}
}
