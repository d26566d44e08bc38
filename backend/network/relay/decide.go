package relay

import (
	"fmt"
	"slices"

	"paddock/backend/api"
	"paddock/backend/network/secret"
)

// Grant is what a sandbox has, beside the rules that the relay keeps.
type Grant struct {
	// Sandbox is empty for a throw-away, which never asks and is not logged.
	Sandbox string
	// Requester is who a card says is asking.
	Requester  string
	Mode       api.NetMode
	Registries []string // HOST or HOST:PORT
	AgentHosts []string
	// ProjectHosts are the patterns of its paddock.toml.
	ProjectHosts []string
	// Unasked are refused where they would raise a card.
	Unasked []string
	Secrets []secret.Secret
	// FileSecrets lie in its folders. Unlike a stored key, one does not allow its hosts.
	FileSecrets []secret.Secret
}

func (g Grant) secretsFor(target Target) []secret.Secret {
	return slices.DeleteFunc(slices.Concat(g.Secrets, g.FileSecrets), func(s secret.Secret) bool { return !target.in(s.Hosts) })
}

// builtIn are the rules that a sandbox has without anyone adding them.
func (g Grant) builtIn() (rules []api.HostRule) {
	add := func(origin api.HostRuleOrigin, hosts []string) {
		for _, host := range hosts {
			target, err := ParseTarget(host)
			if err == nil && !slices.ContainsFunc(rules, func(rule api.HostRule) bool { return rule.Host == target.String() }) {
				rules = append(rules, api.HostRule{Sandbox: g.Sandbox, Effect: api.Allow, Host: target.String(), Origin: origin})
			}
		}
	}
	for _, key := range g.Secrets {
		add(api.OriginKey, key.Hosts)
	}
	add(api.OriginAgent, g.AgentHosts)
	add(api.OriginRegistry, g.Registries)
	for _, host := range g.ProjectHosts {
		rules = append(rules, api.HostRule{Sandbox: g.Sandbox, Effect: api.Allow, Host: host, Origin: api.OriginProject})
	}
	return rules
}

// naming is how deliberately a rule names a host, which decides where that host may lead.
type naming int

const (
	unnamed    naming = iota // a wildcard or the mode lets it pass
	implied                  // a click on a card, or a list that Paddock made
	deliberate               // a person stored the rule, or a key for the host
)

// decision is what the rules say about a target. Its zero value allows nothing.
type decision struct {
	verdict api.Verdict
	rule    string // for the log
	why     string // for the program, with a denial
	naming  naming
}

// decide applies a sandbox's mode and rules to a target.
func decide(mode api.NetMode, rules []api.HostRule, target Target) decision {
	if mode != api.NetAsk && mode != api.NetOpen {
		return decision{verdict: api.Deny, rule: "mode none", why: "this sandbox has no network"}
	}
	var best decision
	for _, rule := range rules {
		p := split(rule.Host)
		if !p.covers(target, rule.Effect) {
			continue
		}
		if rule.Effect == api.Deny {
			return denial(rule)
		}
		level := unnamed
		if p.Host == target.Host && rule.Origin != api.OriginProject { // whoever writes that file may also run the name's server
			level = implied
			if rule.Origin == api.OriginPerson || rule.Origin == api.OriginKey {
				level = deliberate
			}
		}
		if best.verdict == "" || level > best.naming {
			best = decision{verdict: api.Allow, rule: describe(rule), naming: level}
		}
	}
	class := classOfHost(target.Host)
	switch {
	case best.verdict == api.Allow && class.admits(best.naming):
		return best
	case target.Host == ComputerHost && best.naming > unnamed:
		return best
	case target.Host == ComputerHost && mode == api.NetAsk:
		return decision{verdict: api.Ask}
	case class != public:
		return decision{verdict: api.Deny, rule: class.String(), why: "it is " + class.String() + ", which needs a rule of its own"}
	case mode == api.NetOpen:
		return decision{verdict: api.Allow, rule: "mode open"}
	default:
		return decision{verdict: api.Ask}
	}
}

func denial(rule api.HostRule) decision {
	why := fmt.Sprintf("the rule %q denies it", rule.Host)
	if rule.Origin == api.OriginAnswer {
		why = "the user denied it"
	}
	if rule.Reason != "" {
		why += fmt.Sprintf(" (%s)", rule.Reason)
	}
	return decision{verdict: api.Deny, rule: describe(rule), why: why}
}

func describe(rule api.HostRule) string {
	switch rule.Origin {
	case api.OriginAnswer:
		return "your answer"
	case api.OriginAgent:
		return "the agent's own host"
	case api.OriginRegistry:
		return "a package registry"
	case api.OriginProject:
		return api.ProjectFileName
	case api.OriginKey:
		return "a key's host"
	default:
		return "rule “" + rule.Host + "”"
	}
}

// overruling is the deny rule, if there is one, that leaves nothing of an allow rule.
func overruling(rules []api.HostRule, allow api.HostRule) string {
	p := split(allow.Host)
	for _, rule := range rules {
		if allow.Effect == api.Allow && rule.Effect == api.Deny && split(rule.Host).covers(Target(p), api.Deny) {
			return rule.Host
		}
	}
	return ""
}
