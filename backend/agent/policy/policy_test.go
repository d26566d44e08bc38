package policy_test

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"paddock/assets/rules"
	"paddock/backend/agent/policy"
	"paddock/backend/api"
	"paddock/backend/text/visible"
)

// TestMain fixes the property tests' defaults. Flags on the command line still override them.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "1000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// ruleList reads patterns separated by commas. A leading ! makes a deny rule.
func ruleList(patterns string) []api.Rule {
	var list []api.Rule
	for pattern := range strings.SplitSeq(patterns, ", ") {
		if denied, ok := strings.CutPrefix(pattern, "!"); ok {
			list = append(list, api.Rule{Effect: api.Deny, Pattern: denied})
		} else if pattern != "" {
			list = append(list, api.Rule{Effect: api.Allow, Pattern: pattern})
		}
	}
	return list
}

func starterRules() string { return strings.Join(rules.Starter(), ", ") }

// failer is what testing.T and rapid.T have in common.
type failer interface {
	Helper()
	Errorf(format string, args ...any)
}

// decide also checks all that must hold of any decision.
func decide(t failer, mode api.ApprovalMode, list []api.Rule, req policy.Request) api.Decision {
	t.Helper()
	decision := policy.Decide(mode, list, req)
	var joined strings.Builder
	for _, part := range decision.Parts {
		joined.WriteString(part.Text)
	}
	if joined.String() != req.Command {
		t.Errorf("%q: the parts join to %q", req.Command, joined.String())
	}
	if decision.Reason == "" || decision.Reason != visible.Text(decision.Reason) {
		t.Errorf("%q: the reason %q cannot be shown", req.Command, decision.Reason)
	}
	if len(decision.Offers) > 0 && (mode != api.Allowlist || decision.Verdict != api.Ask) {
		t.Errorf("%q: offers with %s in %s", req.Command, decision.Verdict, mode)
	}
	for _, offer := range decision.Offers {
		for _, choice := range offer.Choices {
			checkChoiceCovers(t, list, req, decision.Offers, offer, choice)
		}
	}
	return decision
}

// checkChoiceCovers takes one choice of one offer, and the narrowest of every other.
func checkChoiceCovers(t failer, list []api.Rule, req policy.Request, offers []api.Offer, own api.Offer, choice api.Rule) {
	t.Helper()
	if err := policy.CheckRule(choice); err != nil || choice.Effect != api.Allow {
		t.Errorf("%q: the offered %+v is no allow rule: %v", req.Command, choice, err)
	}
	list = append(slices.Clone(list), choice)
	for _, other := range offers {
		if other.Choices[0] != own.Choices[0] {
			list = append(list, other.Choices[0])
		}
	}
	if after := policy.Decide(api.Allowlist, list, req); after.Verdict != api.Allow {
		t.Errorf("%q: still %s with %+v: %s", req.Command, after.Verdict, choice, after.Reason)
	}
}

func expect(t *testing.T, mode api.ApprovalMode, want api.Verdict, patterns string, commands ...string) {
	t.Helper()
	for _, command := range commands {
		got := decide(t, mode, ruleList(patterns), policy.Request{Command: command})
		if got.Verdict != want {
			t.Errorf("%s, %q: got %s, want %s: %s", mode, command, got.Verdict, want, got.Reason)
		}
		if mode == api.Allowlist && got.Verdict == api.Ask && len(got.Offers) == 0 {
			t.Errorf("%q: asks with nothing on offer", command)
		}
	}
}

func TestDefiningExamples(t *testing.T) {
	for _, example := range []struct {
		want              api.Verdict
		patterns, command string
	}{
		{api.Allow, "cd *, git status *, head *", "cd sub && git status -s 2>&1 | head -5"},
		{api.Allow, "git commit *", `git commit -m "x && y"`},
		{api.Allow, "echo *", "echo x 2>/dev/null"},
		{api.Allow, "npm test *", "bash -lc 'NODE_ENV=test npm test a.js'"},
		{api.Allow, "node *", "node $script"},
		{api.Ask, "node *", "node"},
		{api.Ask, "ls *", "ls .; touch x"},
		{api.Ask, "ls *", "ls . && touch x"},
		{api.Ask, "ls *", "ls . || touch x"},
		{api.Ask, "ls *", "ls . & touch x"},
		{api.Ask, "ls *", "ls . | touch x"},
		{api.Ask, "ls *", "ls .\ntouch x"},
		{api.Ask, "ls *", "ls . $(touch x)"},
		{api.Ask, "ls *", "ls . `touch x`"},
		{api.Ask, "ls *", "ls . <(touch x)"},
		{api.Ask, "echo *", "echo x > keep.txt"},
		{api.Ask, "npm test *", "PATH=. npm test a.js"},
		{api.Ask, "find *", `find . -exec touch x \;`},
		{api.Ask, "xargs *", "xargs touch"},
		{api.Ask, "env *", "env touch x"},
		{api.Ask, "sudo *", "sudo touch x"},
		{api.Deny, "git *, !git restore *", "git -C . restore f"},
		{api.Deny, "git *, !git restore *", "/usr/bin/git restore f"},
	} {
		expect(t, api.Allowlist, example.want, example.patterns, example.command)
	}
}

func TestModes(t *testing.T) {
	expect(t, api.AllowAlways, api.Allow, "", "rm -rf x > y", "$x", "(")
	expect(t, api.ApprovalAlways, api.Ask, "ls *", "ls .", "")
	expect(t, "", api.Ask, "ls *", "ls .")
	expect(t, "newer", api.Deny, "!ls *", "ls .")
}

func TestRequestVariables(t *testing.T) {
	for name, want := range map[string]api.Verdict{"NODE_ENV": api.Allow, "PATH": api.Ask, "BASH_FUNC_npm%%": api.Ask} {
		req := policy.Request{Command: "npm test a.js", Env: map[string]string{name: "."}}
		if got := decide(t, api.Allowlist, ruleList("npm test *"), req); got.Verdict != want {
			t.Errorf("%s: got %s, want %s", name, got.Verdict, want)
		}
	}
}

func TestReasonsAndMarks(t *testing.T) {
	for command, want := range map[string]struct{ reason, marked string }{
		"npm test a && rm -rf dist":  {"“npm test” is allowed. No rule covers “rm”.", "npm test a && «rm -rf dist»"},
		"bash -c 'npm test é; rm x'": {"“npm test” is allowed. No rule covers “rm”.", "bash -c 'npm test é; «rm x»'"},
		"npm test a > log":           {"“npm test” is allowed. It writes to “log”.", "npm test a «> log»"},
		"npm publish":                {"No rule covers “npm publish”.", "«npm publish»"},
		"ls; sudo git push -f":       {"The rule “git push *” denies this.", "ls; sudo «git push -f»"},
	} {
		got := decide(t, api.Allowlist, ruleList("npm test *, !git push *"), policy.Request{Command: command})
		marked := ""
		for _, part := range got.Parts {
			if part.Marked {
				part.Text = "«" + part.Text + "»"
			}
			marked += part.Text
		}
		if got.Reason != want.reason || marked != want.marked {
			t.Errorf("got %q and %q, want %+v", got.Reason, marked, want)
		}
	}
}

func TestDecisionNamesItsRules(t *testing.T) {
	list := ruleList("ls *, cat *, wc *, !rm *")
	for command, want := range map[string][]api.Rule{"ls a | wc -l; ls b": {list[0], list[2]}, "ls a; rm a": {list[3]}} {
		if got := decide(t, api.Allowlist, list, policy.Request{Command: command}); !slices.Equal(got.Rules, want) {
			t.Errorf("%q: got %v, want %v", command, got.Rules, want)
		}
	}
}
