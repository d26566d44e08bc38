package relay

import (
	"fmt"
	"strings"
	"testing"

	"paddock/backend/api"
)

func TestParsePattern(t *testing.T) {
	for text, want := range map[string]string{
		"Example.COM.": "example.com", "*.example.com:8443": "*.example.com:8443",
		"example.com:*": "example.com:*", "*": "*", "*:22": "*:22", "*:*": "*:*",
		"https://me:made-up@example.com:8443/a?b": "example.com:8443", "bücher.example": "xn--bcher-kva.example",
		"my_host": "my_host", "localhost:5432": ComputerHost + ":5432",
		"[2001:db8::1]:*": "[2001:db8::1]:*", "2001:db8::1": "2001:db8::1", "10.0.0.5:22": "10.0.0.5:22",
		"postgres://me:made-up@db.example:5432/shop": "db.example:5432", "*.localhost": "*.localhost",
		"": "", "*example.com": "", "a.*.com": "", "*.10.0.0.5": "", "example.com:0": "", "a:1:*": "",
		"10.0.0.0/8": "", "ftp://example.com": "", strings.Repeat("a", 3000): "",
	} {
		if got, err := parsePattern(text); got.String() != want || (err != nil) != (want == "") {
			t.Errorf("%.40q: got %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestDecide(t *testing.T) {
	for _, c := range []struct {
		mode                api.NetMode
		allow, deny, target string
		want                api.Verdict
	}{
		{api.NetAsk, "a.example", "", "a.example:443", api.Allow},
		{api.NetAsk, "a.example", "", "a.example:22", api.Ask},
		{api.NetAsk, "a.example", "", "b.a.example:443", api.Ask},
		{api.NetAsk, "a.example:*", "", "a.example:22", api.Allow},
		{api.NetAsk, "*.a.example", "", "c.b.a.example:80", api.Allow},
		{api.NetAsk, "*.a.example", "", "a.example:80", api.Ask},
		{api.NetAsk, "*.a.example", "", "nota.example:80", api.Ask},
		{api.NetAsk, "a.example:22", "a.example", "a.example:22", api.Deny},
		{api.NetAsk, "a.example", "*.example:443", "a.example:443", api.Deny},
		{api.NetAsk, "a.example", "*.example:443", "a.example:80", api.Allow},
		{api.NetAsk, "*.internal:*", "", ComputerHost + ":1", api.Ask},
		{api.NetAsk, "", "", "10.0.0.1:80", api.Deny},
		{api.NetOpen, "", "", "a.example:22", api.Allow},
		{api.NetOpen, "", "a.example", "a.example:22", api.Deny},
		{api.NetOpen, ComputerHost + ":1", "", ComputerHost + ":2", api.Deny},
		{api.NetOpen, ComputerHost + ":1", "*", ComputerHost + ":1", api.Deny},
		{api.NetNone, "a.example", "", "a.example:443", api.Deny},
		{"", "a.example", "", "a.example:443", api.Deny},
	} {
		rules := []api.HostRule{{Effect: api.Allow, Host: c.allow, Origin: api.OriginPerson}, {Effect: api.Deny, Host: c.deny}}
		if got := decide(c.mode, rules, must(ParseTarget(c.target))); got.verdict != c.want {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func listed(rules *HostRules, grant Grant) (text string) {
	for _, rule := range rules.List(grant) {
		text += fmt.Sprintf("%s %s %s%s; ", rule.Effect, rule.Host, rule.Origin, strings.TrimSuffix(" under "+rule.Overruled, " under "))
	}
	return text
}

func TestListIsEditedAndKept(t *testing.T) {
	r := newRig(t, witness)
	grant := Grant{
		Sandbox: "box", Registries: []string{"npm.example:443", "apt.example:80"},
		AgentHosts: []string{"model.example"}, Secrets: r.grant.Load().Secrets,
	}
	rules := r.relay.Rules
	must(rules.Put(api.HostRule{Effect: api.Deny, Host: "*.test"}))
	must(rules.Put(api.HostRule{Sandbox: "other", Effect: api.Allow, Host: "theirs.example"}))
	r.rule(api.Deny, "a.test")
	r.rule(api.Allow, "A.test")
	must(rules.remember(trafficKey{"box", Target{"once.example", "22"}}, api.Answer{Verdict: api.Allow}))
	must(rules.remember(trafficKey{"box", Target{"b.example", "443"}}, api.Answer{Verdict: api.Deny}))
	r.rule(api.Allow, "b.example")
	for host, want := range map[string]bool{"apt.example:80": true, "api.example.com": false, "*.test": false, "theirs.example": false} {
		if err := rules.Delete(grant, host); (err == nil) != want {
			t.Errorf("removing %s: %v", host, err)
		}
	}
	for host, next := range map[string]string{"npm.example": "npm.example:443", "*.test": "--global"} {
		if got := fmt.Sprintf("%+v", *api.AsError(rules.Delete(grant, host))); !strings.Contains(got, next) {
			t.Errorf("removing %s: %s", host, got)
		}
	}
	stored, builtIn := "deny *.test person; allow a.test person under *.test; allow b.example person; ",
		"allow api.example.com key; allow model.example agent; allow npm.example:443 registry; "
	if got := listed(rules, grant); got != stored+"allow once.example:22 answer; "+builtIn {
		t.Errorf("got %s", got)
	}
	if got := listed(r.newRelay(t.TempDir()).Rules, grant); got != stored+builtIn {
		t.Errorf("after a restart: %s", got)
	}
}
