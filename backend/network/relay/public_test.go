package relay

import (
	"testing"

	"paddock/backend/api"
)

func TestAProjectsHostLeadsOnlyToPublicAddresses(t *testing.T) {
	rules := Grant{Sandbox: "shop", ProjectHosts: []string{"docs.example.com"}}.builtIn()
	got := decide(api.NetAsk, rules, Target{"docs.example.com", "443"})
	if got.verdict != api.Allow || private.admits(got.naming) || loopback.admits(got.naming) {
		t.Errorf("got %+v", got)
	}
}
