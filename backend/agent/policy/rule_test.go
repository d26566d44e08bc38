package policy_test

import (
	"strings"
	"testing"

	"paddock/backend/agent/policy"
	"paddock/backend/api"
)

func TestCheckRule(t *testing.T) {
	long := strings.Repeat("x", policy.MaxCommand)
	for rule, want := range map[api.Rule]api.Code{
		{Effect: api.Ask, Pattern: "ls"}:                             api.CodeInvalid,
		{Effect: api.Allow, Pattern: " "}:                            api.CodeInvalid,
		{Effect: api.Deny, Pattern: "rm * "}:                         api.CodeInvalid,
		{Effect: api.Allow, Pattern: "a\nb"}:                         api.CodeInvalid,
		{Effect: api.Allow, Pattern: "\xff", Exact: true}:            api.CodeInvalid,
		{Effect: api.Allow, Pattern: long}:                           api.CodeTooLarge,
		{Effect: api.Deny, Pattern: long + long + long, Exact: true}: api.CodeTooLarge,
	} {
		if err := policy.CheckRule(rule); !api.HasCode(err, want) || api.AsError(err).Next == "" {
			t.Errorf("%.20q: got %v, want %s with a next step", rule.Pattern, err, want)
		}
	}
	for _, rule := range append(ruleList(starterRules()), api.Rule{Effect: api.Deny, Pattern: "\n" + long, Exact: true}) {
		if err := policy.CheckRule(rule); err != nil {
			t.Errorf("%.20q: %v", rule.Pattern, err)
		}
	}
}

func TestOffersGoFromNarrowToWide(t *testing.T) {
	for command, want := range map[string]string{
		"rm -rf dist":             "rm -rf dist, rm -rf *, rm *",
		"make; ls .; make; wc -l": "make; wc -l, wc *",
		`git commit -m "a b"`:     `git commit -m "a b", git commit -m *, git commit *, git *`,
		"sudo apt-get install jq": "sudo apt-get install jq, sudo apt-get install *, sudo apt-get *",
		"sort -o f g":             "sort -o f g, sort -o f *, sort -o *",
		"rm *.o":                  "exact, rm *",
		"rm '*'; make":            "exact",
		"ls . > f":                "exact",
		"PATH=. make":             "exact",
		"ls 'x":                   "exact",
	} {
		var offers []string
		for _, offer := range decide(t, api.Allowlist, ruleList("ls *"), policy.Request{Command: command}).Offers {
			var choices []string
			for _, choice := range offer.Choices {
				if choice.Exact {
					choice.Pattern = "exact"
				}
				choices = append(choices, choice.Pattern)
			}
			offers = append(offers, strings.Join(choices, ", "))
		}
		if got := strings.Join(offers, "; "); got != want {
			t.Errorf("%q: got %q, want %q", command, got, want)
		}
	}
}

func TestExactRuleMatchesOneRequestOnly(t *testing.T) {
	requests := []policy.Request{
		{Command: "ls * >f"},
		{Command: "ls a >f"},
		{Command: "ls * >f", Env: map[string]string{"A": "1", "B": "2"}},
		{Command: "ls * >f", Env: map[string]string{"A": `1" B="2`}},
		{Command: "ls * >f", Env: map[string]string{`A="1" B`: "2"}},
		{Command: "# env A=\"1\" B=\"2\"\nls * >f"},
	}
	for i, approved := range requests {
		exact := decide(t, api.Allowlist, nil, approved).Offers[0].Choices
		for j, req := range requests {
			if got := decide(t, api.Allowlist, exact, req); (got.Verdict == api.Allow) != (i == j) {
				t.Errorf("%q gives %s for %+v", exact[0].Pattern, got.Verdict, req)
			}
		}
	}
}

func TestExactRulesAndDenials(t *testing.T) {
	req := policy.Request{Command: "rm x", Env: map[string]string{"A": "1"}}
	exact := decide(t, api.Allowlist, nil, req).Offers[0].Choices[0]
	for _, deny := range []api.Rule{{Effect: api.Deny, Pattern: "rm *"}, {Effect: api.Deny, Pattern: "rm x", Exact: true}} {
		if got := decide(t, api.Allowlist, []api.Rule{exact, deny}, req); got.Verdict != api.Deny {
			t.Errorf("%+v: got %s", deny, got.Verdict)
		}
	}
	if got := decide(t, api.ApprovalAlways, []api.Rule{exact}, req); got.Verdict != api.Ask {
		t.Errorf("approval-always: got %s", got.Verdict)
	}
}
