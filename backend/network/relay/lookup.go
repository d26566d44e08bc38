package relay

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"paddock/backend/api"
	"paddock/backend/link"
)

const (
	maxNamedPorts = 256
	maxRecords    = 32
)

// Lookup answers a guest about a name. Only for one that is allowed does a query go out, and never for an address.
func (r *Relay) Lookup(ctx context.Context, grant Grant, asked link.Lookup) (records link.Records) {
	if asked.Type != link.RecordService && asked.Type != link.RecordText {
		return records
	}
	// A service record's name, such as _mongodb._tcp.HOST, belongs to its host.
	host := asked.Name
	for labels := 0; labels < 2 && strings.HasPrefix(host, "_"); labels++ {
		_, host, _ = strings.Cut(host, ".")
	}
	target, err := ParseTarget(host)
	if _, notName := ParseTarget(asked.Name); err != nil || notName != nil || target.Port != "" {
		return records
	}
	rules := r.Rules.For(grant)
	if target.Host == ComputerHost || !slices.ContainsFunc(append(namedPorts(rules, target.Host), 443), func(port int) bool {
		return decide(grant.Mode, rules, Target{target.Host, strconv.Itoa(port)}).verdict == api.Allow
	}) {
		return records
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	if asked.Type == link.RecordText {
		texts, _ := r.outside.resolver.LookupTXT(ctx, asked.Name)
		return link.Records{Texts: texts[:min(len(texts), maxRecords)]}
	}
	_, services, _ := r.outside.resolver.LookupSRV(ctx, "", "", asked.Name)
	for _, service := range services[:min(len(services), maxRecords)] {
		records.Services = append(records.Services, link.Service(*service))
	}
	return records
}

// namedPorts are those that some rule gives for a host.
func namedPorts(rules []api.HostRule, host string) (ports []int) {
	for _, rule := range rules {
		p := split(rule.Host)
		if port, err := strconv.Atoi(p.Port); err == nil && p.coversHost(host, rule.Effect) &&
			!slices.Contains(ports, port) && len(ports) < maxNamedPorts {
			ports = append(ports, port)
		}
	}
	return ports
}

// LocalPorts are the computer's ports that answer on localhost inside a sandbox.
func (r *Relay) LocalPorts(grant Grant) []int {
	local := slices.DeleteFunc(r.Rules.For(grant), func(rule api.HostRule) bool { return !rule.Local })
	return namedPorts(local, ComputerHost)
}
