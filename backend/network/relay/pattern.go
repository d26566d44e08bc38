package relay

import (
	"net"
	"net/url"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/idna"

	"paddock/backend/api"
)

const anything = "*"

// pattern is the host of a rule: a Target whose host may be * or *.NAME, and whose port may be *.
type pattern Target

// split takes a pattern in its normal form apart.
func split(text string) pattern {
	host, port, err := net.SplitHostPort(text)
	if err != nil {
		return pattern{Host: text}
	}
	return pattern{host, port}
}

// parsePattern reads what a person types, which may be a pasted address: of the web, or with a port.
func parsePattern(text string) (pattern, error) {
	wrong := api.Errorf(api.CodeInvalid, "%.80q is not a host.", text).
		Then("Write one like example.com, *.example.com, example.com:5432 or example.com:*.")
	if text = strings.TrimSpace(text); len(text) > 2048 {
		return pattern{}, wrong
	}
	if address, err := url.Parse(text); err == nil &&
		(address.Scheme == "http" || address.Scheme == "https" || address.Port() != "") && address.Host != "" {
		text = address.Host
	}
	text, anyPort := strings.CutSuffix(text, ":"+anything)
	given := split(text)
	name, wild := strings.CutPrefix(given.Host, anything+".")
	if given.Host == anything {
		name = "any"
	}
	// A name in ASCII stays as a program would send it: the library makes an empty label of "xn--".
	if ascii, err := idna.Lookup.ToASCII(name); err == nil && utf8.RuneCountInString(name) < len(name) {
		name = ascii
	}
	target, err := ParseTarget(Target{name, given.Port}.String())
	switch {
	case err != nil || anyPort && target.Port != "" || wild && net.ParseIP(name) != nil:
		return pattern{}, wrong
	case given.Host == anything:
		target.Host = anything
	case wild && target.Host == ComputerHost:
		target.Host = anything + "." + strings.ToLower(name)
	case wild:
		target.Host = anything + "." + target.Host
	}
	if anyPort {
		target.Port = anything
	}
	return pattern(target), nil
}

func (p pattern) String() string { return Target(p).String() }

// coversHost reports whether p stands for a host. Only a deny covers the computer with a wildcard.
func (p pattern) coversHost(host string, effect api.Verdict) bool {
	suffix, wild := strings.CutPrefix(p.Host, anything)
	return p.Host == host || wild && strings.HasSuffix(host, suffix) && (effect == api.Deny || host != ComputerHost)
}

// covers reports whether p stands for a target. With no port, an allow is for the web and a deny for all.
func (p pattern) covers(t Target, effect api.Verdict) bool {
	return p.coversHost(t.Host, effect) &&
		(p.Port == t.Port || p.Port == anything || p.Port == "" && (effect == api.Deny || t.Port == "80" || t.Port == "443"))
}

// normalRule checks a rule that a person gives, and writes its host in the normal form.
func normalRule(rule api.HostRule) (api.HostRule, error) {
	p, err := parsePattern(rule.Host)
	switch onePort := p.Port != "" && p.Port != anything; {
	case err != nil:
		return rule, err
	case rule.Effect != api.Allow && rule.Effect != api.Deny:
		return rule, api.Errorf(api.CodeInvalid, "A rule must allow or deny.").Then("Choose one.")
	case p.Host == ComputerHost && rule.Effect == api.Allow && !onePort:
		return rule, api.Errorf(api.CodeInvalid, "Each port of this computer needs its own rule.").Then("Write one like %s:5432.", ComputerHost)
	case rule.Local && (p.Host != ComputerHost || rule.Effect != api.Allow):
		return rule, api.Errorf(api.CodeInvalid, "Only an allowed port of this computer can appear on localhost inside.").
			Then("Write one like %s:5432.", ComputerHost)
	}
	return api.HostRule{Sandbox: rule.Sandbox, Effect: rule.Effect, Host: p.String(), Local: rule.Local, Origin: api.OriginPerson}, nil
}
