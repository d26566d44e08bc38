package relay

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"

	"paddock/backend/api"
)

var loopbacks = []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()}

// place is an address that a name leads to.
type place struct {
	netip.AddrPort
	class class
	// known is true where the computer itself says so, and not a name server that anyone may run.
	known bool
}

// locate finds where a target leads. It is called only for one that is allowed.
func (r *Relay) locate(ctx context.Context, target Target, proxied bool) ([]place, error) {
	if proxied { // such a computer may have no name server that answers
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Second)
		defer cancel()
	}
	var addresses []netip.Addr
	known := true
	if literal, err := netip.ParseAddr(target.Host); err == nil {
		addresses = []netip.Addr{literal}
	} else if target.Host == ComputerHost || strings.HasSuffix(target.Host, ".localhost") {
		addresses = loopbacks
	} else if addresses, err = r.outside.resolver.LookupNetIP(ctx, "ip", target.Host); err != nil {
		return nil, err
	} else if slices.ContainsFunc(addresses, netip.Addr.IsLoopback) {
		known = len(fromHostsFile(ctx, target.Host)) > 0
	}
	port, _ := strconv.ParseUint(target.Port, 10, 16)
	var places []place
	near := r.outside.ownNetworks()
	for _, address := range addresses {
		at := place{netip.AddrPortFrom(address.Unmap(), uint16(port)), classOf(address), known && address.IsLoopback()}
		if at.class == public && within(at.Addr(), near) {
			at.class = private
		}
		places = append(places, at)
	}
	return places, nil
}

func fromHostsFile(ctx context.Context, host string) []string {
	refuse := func(context.Context, string, string) (net.Conn, error) { return nil, errors.ErrUnsupported }
	offline := net.Resolver{PreferGo: true, Dial: refuse}
	found, _ := offline.LookupHost(ctx, host)
	return found
}

// checkAddress checks the very address that is dialled for a target, whatever name led to it.
func (r *Relay) checkAddress(grant Grant, target Target, at place) decision {
	rules := r.Rules.For(grant)
	byName := decide(grant.Mode, rules, target)
	if byName.verdict != api.Allow {
		return byName
	}
	if at.class == loopback && int(at.Port()) == r.ownPort {
		return ownAPI
	}
	if at.class == loopback && len(grant.secretsFor(target)) > 0 && r.forwarded(int(at.Port())) {
		return keyToSandbox
	}
	address, _ := ParseTarget(at.String()) // an address and a port are a target
	for _, rule := range rules {
		if p := split(rule.Host); rule.Effect == api.Deny && p.Host == address.Host && p.covers(address, api.Deny) {
			return denial(rule)
		}
	}
	if at.class.admits(byName.naming) && !r.distrusts(target, at) || at.known && byName.naming == implied {
		return byName
	}
	if byAddress := decide(grant.Mode, rules, address); byAddress.verdict == api.Allow && byAddress.naming > unnamed {
		return byAddress
	}
	return decision{
		verdict: api.Deny, rule: at.class.String(), why: fmt.Sprintf("it leads to %s (%s), and no stored rule names it", at.class, at.Addr()),
	}
}
