package relay

import (
	"context"
	"net"
	"slices"
	"strings"

	"paddock/backend/api"
)

// LeadsInward reports whether a rule's host, a key's host or a web address is this computer's
// loopback or a link-local address, as far as the computer itself can tell. It asks no name server.
func LeadsInward(ctx context.Context, text string) bool {
	p, err := parsePattern(text)
	if target, _, notURL := ParseURL(text); notURL == nil {
		p, err = pattern(target), nil
	}
	if err != nil {
		return false // nothing stores it
	}
	inward := func(host string) bool { return classOfHost(host) >= loopback }
	if inward(p.Host) || strings.HasSuffix(p.Host, ".localhost") {
		return true
	}
	if net.ParseIP(p.Host) == nil {
		for _, address := range fromHostsFile(ctx, p.Host) {
			if inward(address) {
				return true
			}
		}
	}
	return false
}

// Confine is for a server whose devices may name hosts, but not its loopback. From
// now on no name server, which anyone may run, can lead a name to where LeadsInward objects.
func (r *Relay) Confine() { r.confined.Store(true) }

func (r *Relay) distrusts(target Target, at place) bool {
	return r.confined.Load() && at.class >= loopback && !at.known && net.ParseIP(target.Host) == nil
}

func (r *Relay) dialDirect(ctx context.Context, network, address string) (net.Conn, error) {
	if !r.confined.Load() {
		return r.outside.dial(ctx, network, address)
	}
	target, err := ParseTarget(address)
	if err != nil {
		return nil, err
	}
	places, err := r.locate(ctx, target, false)
	if err != nil {
		return nil, err
	}
	if places = slices.DeleteFunc(places, func(at place) bool { return r.distrusts(target, at) }); len(places) == 0 {
		return nil, api.Errorf(api.CodeForbidden, "%s leads to the server's loopback.", target.Host).
			Then("To allow it, start `paddock serve` there with --allow-loopback.")
	}
	conn, _, err := r.outside.dialAny(ctx, places)
	return conn, err
}
