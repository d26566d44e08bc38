package relay

import (
	"strings"
	"testing"

	"paddock/backend/api"
)

// A target has one spelling, which can stand in a request line, and a rule that is written so decides about it.
func FuzzTarget(f *testing.F) {
	for _, text := range []string{
		"API.example.com.:0443", "[::ffff:127.0.0.1]:80", "[2001:db8::1]", "127.1", "a_b.localhost:1",
		"xn--bcher-kva.example", "xn--", "xn--abc-.example", "K.example:1",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		target, err := ParseTarget(text)
		if err != nil {
			return
		}
		if again, err := ParseTarget(target.String()); again != target || err != nil ||
			strings.Trim(target.String(), "abcdefghijklmnopqrstuvwxyz0123456789_-.:[]") != "" {
			t.Fatalf("%q is %#v, and that is %#v: %v", text, target, again, err)
		}
		deny, err := normalRule(api.HostRule{Effect: api.Deny, Host: target.String()})
		if err != nil || !split(deny.Host).covers(target, api.Deny) {
			t.Errorf("%#v cannot be denied: the rule is %q, %v", target, deny.Host, err)
		}
	})
}

// A stored rule reads back as itself. An allow covers nothing that the same deny does not, and the computer only by its name and port.
func FuzzHostRule(f *testing.F) {
	f.Add("*.Example.com:*", "a.example.com:22")
	f.Add("https://user@bücher.example:8443/path", "xn--bcher-kva.example:8443")
	f.Add("*:5432", "localhost:5432")
	f.Add("*.localhost", "a.localhost:80")
	f.Add("*.localhost.", "a.localhost:80")
	f.Add("[2001:db8::1]:*", "[2001:db8::1]:1")
	f.Fuzz(func(t *testing.T, host, wanted string) {
		deny, err := normalRule(api.HostRule{Effect: api.Deny, Host: host})
		if err != nil {
			return
		}
		if again, err := normalRule(deny); again != deny || err != nil {
			t.Fatalf("%q is stored as %q, and that as %q: %v", host, deny.Host, again.Host, err)
		}
		allow, noAllow := normalRule(api.HostRule{Effect: api.Allow, Host: host})
		target, err := ParseTarget(wanted)
		if noAllow != nil || err != nil || target.Port == "" || !split(allow.Host).covers(target, api.Allow) {
			return
		}
		if decide(api.NetOpen, []api.HostRule{allow, deny}, target).verdict != api.Deny {
			t.Errorf("%q allows %v, but does not deny it", host, target)
		}
		if target.Host == ComputerHost && allow.Host != target.String() {
			t.Errorf("%q reaches %v", allow.Host, target)
		}
	})
}
