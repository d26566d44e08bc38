package relay

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"testing"

	"paddock/backend/api"
	"paddock/backend/link"
)

// guarded are addresses that the rig's dialer is asked for at most, and never reaches.
var guarded = []string{
	"127.0.0.2", "0.0.0.0", "0.1.2.3", "10.1.2.3", "172.16.0.1", "192.168.1.1", "100.64.0.1",
	"198.18.0.1", "169.254.169.254", "168.63.129.16", "224.0.0.1",
	"255.255.255.255", "::", "fe80::1", "fc00::1", "fd00:ec2::254", "ff02::1", "::ffff:10.0.0.1",
	"::10.0.0.1", "64:ff9b::a9fe:a9fe", "2002:7f00:1::", "198.51.100.9",
}

// reaches reports whether a request got through, and fails the test if a refused one was dialled.
func (r *rig) reaches(host string) bool {
	r.Helper()
	take(r, &r.dialled)
	asked := request("http://" + host)
	asked.Close = true
	got, dialled := r.do(asked), take(r, &r.dialled)
	if got.status != http.StatusOK && (got.status != http.StatusForbidden || dialled != nil) {
		r.Errorf("%s: %+v after dialling %v", host, got, dialled)
	}
	return got.status == http.StatusOK
}

func TestOpenModeRefusesLocalAddresses(t *testing.T) {
	r := newRig(t, witness)
	r.become(api.NetOpen)
	if !r.reaches("a.example") || !r.reaches(publicAddress) || !r.reaches("[2001:db8::1]:8080") {
		t.Error("a public host was refused")
	}
	for _, rules := range []string{"", "*.example", "*:*"} {
		if rules != "" {
			r.rule(api.Allow, rules)
		}
		for _, address := range append(guarded, "127.0.0.1", "::1") {
			r.point("a.example", address)
			if r.reaches("a.example") || r.reaches(net.JoinHostPort(address, "80")) {
				t.Errorf("%s was reached with the rule %q", address, rules)
			}
		}
		if r.reaches(ComputerHost) || r.reaches("a.localhost") {
			t.Errorf("the computer was reached with the rule %q", rules)
		}
	}
}

func TestRuleThatNamesTheHostOrTheAddressOpensIt(t *testing.T) {
	r := newRig(t, witness)
	r.become(api.NetOpen)
	r.point("db.example", "10.0.0.5")
	r.point("wiki.example", "10.0.0.6")
	r.rule(api.Allow, "db.example")
	r.rule(api.Allow, "10.0.0.6:80")
	for host, want := range map[string]bool{
		"db.example": true, "db.example:81": false, "10.0.0.5": false, "wiki.example": true, "10.0.0.6": true, "wiki.example:81": false,
	} {
		if r.reaches(host) != want {
			t.Errorf("%s: want %t", host, want)
		}
	}
	r.rule(api.Deny, "10.0.0.5")
	if r.reaches("db.example") {
		t.Error("a name led to a denied address")
	}
}

func TestOnlyAStoredRuleLetsANameLeadToThisComputerOrToMetadata(t *testing.T) {
	r := newRig(t, witness)
	r.allow([]string{"mirror.example"})
	for address, want := range map[string]bool{"10.0.0.5": true, "127.0.0.1": false, "169.254.169.254": false} {
		if r.point("mirror.example", address); r.reaches("mirror.example") != want {
			t.Errorf("a registry at %s: want %t", address, want)
		}
	}
}

func TestTheAddressThatWasCheckedIsDialled(t *testing.T) {
	r := newRig(t, witness)
	r.become(api.NetOpen)
	r.point("mixed.example", "10.0.0.5", publicAddress, "::1")
	r.do(request("http://mixed.example"))
	if lookups, dialled := take(r, &r.lookups), take(r, &r.dialled); len(lookups) != 1 || fmt.Sprint(dialled) != "["+publicAddress+":80]" {
		t.Errorf("looked up %v, dialled %v", lookups, dialled)
	}
}

func TestOwnAPIIsOutOfReachByAnyName(t *testing.T) {
	r := newRig(t, func(http.ResponseWriter, *http.Request) { t.Error("the API was reached") })
	r.become(api.NetAsk)
	r.relay.ownPort = 4444
	if r.reaches(ComputerHost+":4444") || len(r.relay.Questions.Cards()) > 0 {
		t.Error("it was asked for")
	}
	for _, address := range []string{"127.0.0.1", "127.0.0.2", "::1", "0.0.0.0", "::ffff:127.0.0.1"} {
		r.point("a.example", address)
		for _, host := range []string{"a.example:4444", net.JoinHostPort(address, "4444")} {
			if r.rule(api.Allow, host); r.reaches(host) {
				t.Errorf("%s at %s", host, address)
			}
		}
	}
}

func TestNoKeyGoesToAPortThatLeadsIntoASandbox(t *testing.T) {
	r := newRig(t, witness)
	local := onComputer(r.plain.Listener)
	r.relay.forwarded = func(int) bool { return true }
	if r.allow(nil, local); r.reaches(local) {
		t.Error("the key went there")
	}
	if r.allow([]string{local}); !r.reaches(local) {
		t.Error("a sandbox with a rule and no key was refused")
	}
}

func TestComputersProxyIsNoWayRoundTheGuard(t *testing.T) {
	r := newRig(t, witness)
	r.become(api.NetOpen)
	r.useProxy(&url.URL{Scheme: "http", Host: r.plain.Listener.Addr().String()})
	r.point("mixed.example", publicAddress, "10.0.0.5")
	r.point("unknown.example")
	if r.reaches("mixed.example") || r.reaches("10.0.0.5") || r.reaches("a.localhost") || !r.reaches("unknown.example") {
		t.Error("only a name that the proxy alone can resolve should pass")
	}
}

func TestNothingIsLookedUpOutsideBeforeItIsAllowed(t *testing.T) {
	r := newRig(t, witness)
	r.become(api.NetAsk)
	r.rule(api.Deny, "denied.example")
	r.rule(api.Allow, "*.db.example:27017")
	ask := func(name string, kind link.RecordType) link.Records {
		return r.relay.Lookup(t.Context(), *r.grant.Load(), link.Lookup{Name: name, Type: kind})
	}
	for _, name := range []string{"new.example", "denied.example", "_a._tcp.new.example", "_a._b._c.new.example"} {
		for _, kind := range []link.RecordType{"A", link.RecordService, link.RecordText} {
			ask(name, kind)
		}
	}
	r.reaches("denied.example")
	waiting := r.direct("new.example:22")
	defer waiting.Abort()
	r.card(1)
	ask("one.db.example", "A") // no address is looked up for a guest, even an allowed one
	if lookups := take(r, &r.lookups); lookups != nil {
		t.Errorf("looked up: %v", lookups)
	}
	got := fmt.Sprint(ask("_mongodb._tcp.one.db.example", link.RecordService), ask("one.db.example", link.RecordText))
	if !strings.Contains(got, "shard.example.com. 27017") || !strings.Contains(got, "replicaSet") {
		t.Errorf("an allowed name's records: %s", got)
	}
}

func TestAddressesAreTriedInTurn(t *testing.T) {
	var places []place
	for _, address := range []string{"2001:db8::1", "2001:db8::2", "203.0.113.1"} {
		places = append(places, place{AddrPort: netip.AddrPortFrom(netip.MustParseAddr(address), 80)})
	}
	// The first never answers, and the second refuses.
	o := outside{dial: func(ctx context.Context, _, address string) (net.Conn, error) {
		if address == places[1].String() {
			conn, _ := net.Pipe()
			return conn, nil
		}
		if address == places[0].String() {
			<-ctx.Done()
		}
		return nil, net.ErrClosed
	}}
	if _, at, err := o.dialAny(t.Context(), places); err != nil || at != places[1] {
		t.Error(at, err)
	}
	if _, _, err := o.dialAny(t.Context(), places[2:]); err == nil {
		t.Error("no address answered, and there is no error")
	}
}
