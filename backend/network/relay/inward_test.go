package relay

import (
	"net/http"
	"testing"

	"paddock/backend/api"
)

func TestEverySpellingOfTheLoopbackLeadsInward(t *testing.T) {
	for want, hosts := range map[bool][]string{
		true: {
			"localhost:80", "LocalHost.:80", ComputerHost + ":5432", "127.0.0.2:*", "[::1]:80",
			"[::ffff:127.0.0.1]:80", "0.0.0.0:80", "app.localhost", "*.localhost",
			" http://127.0.0.1:11434/v1", "https://me@localhost/", "postgres://localhost:5432", "ｌｏｃａｌｈｏｓｔ:80", "169.254.0.1",
		},
		false: {"", "example.com", "*.example.com:*", "*", "https://localhost.example.com", "203.0.113.7:80"},
	} {
		for _, host := range hosts {
			if LeadsInward(t.Context(), host) != want {
				t.Errorf("%q: want %t", host, want)
			}
		}
	}
}

func TestOnAConfinedServerNoNameServerLeadsToTheLoopback(t *testing.T) {
	r := newRig(t, func(http.ResponseWriter, *http.Request) {})
	r.point("inward.example", "127.0.0.1")
	grant := *r.grant.Load()
	for _, host := range []string{"inward.example:8080", ComputerHost + ":9090"} {
		must(r.relay.Rules.Put(api.HostRule{Effect: api.Allow, Host: host}))
	}
	verdict := func(host string) api.Verdict {
		target := must(ParseTarget(host))
		return r.relay.checkAddress(grant, target, must(r.relay.locate(t.Context(), target, false))[0]).verdict
	}
	before := verdict("inward.example:8080")
	r.relay.Confine()
	if after, owners := verdict("inward.example:8080"), verdict(ComputerHost+":9090"); before != api.Allow ||
		after != api.Deny || owners != api.Allow {
		t.Errorf("before: %s, after: %s, the owner's own rule: %s", before, after, owners)
	}
	if _, err := r.relay.Direct(false).DialContext(t.Context(), "tcp", "inward.example:8080"); !api.HasCode(err, api.CodeForbidden) ||
		len(take(r, &r.dialled)) > 0 {
		t.Error("the built-in agent's way:", err)
	}
}
