package projectfile

import (
	"context"
	"maps"
	"slices"
	"time"

	"paddock/backend/agent/policy"
	"paddock/backend/api"
	"paddock/backend/network/relay"
	"paddock/backend/network/secret"
	"paddock/backend/sandbox/caps"
	"paddock/backend/text/quantity"
)

// Settings returns those of the sandbox's settings that a file can hold. The file gets committed, so a variable that
// looks like a key is left out, and so is a cap at its default, which may not suit another computer.
func (f *Feature) Settings(ctx context.Context) (api.ProjectSettings, error) {
	s := f.Sandbox
	record := s.Record()
	settings := api.ProjectSettings{
		Setup: record.Setup.Command, Image: record.ProjectFile.Settings.Image, Browser: record.Browser, Hide: record.Hide,
		Env: maps.Clone(record.Env),
	}
	maps.DeleteFunc(settings.Env, secret.LooksLikeKey)
	if s.Can().Cap {
		has, err := caps.Machine(ctx, s.Manager.Engines, record.Isolation, record.Endpoint)
		if err != nil {
			return settings, err
		}
		own, usual := caps.Of(record), caps.Defaults(has)
		settings.ChangeCaps = api.ChangeCaps{
			CPUs: ifNew(own.CPUs, usual.CPUs), Memory: ifNew(own.Memory, usual.Memory),
			Pids: ifNew(own.Pids, usual.Pids), Disk: ifNew(int64(record.Limits.Disk.Value), usual.Disk),
		}
		settings.Approval = ifNew(record.Approval, api.AllowAlways)
	}
	if record.IdleSeconds > 0 {
		settings.Idle = quantity.Time(time.Duration(record.IdleSeconds) * time.Second)
	}
	if record.Net == api.NetNone {
		settings.Net = api.NetNone
	}
	for _, rule := range s.Manager.Approvals.CheckedRules() {
		switch {
		case rule.Sandbox != s.Name || rule.Exact || rule.Problem != nil || rule.Pattern == policy.Everyday:
		case rule.Effect == api.Allow:
			settings.Allow = append(settings.Allow, rule.Pattern)
		default:
			settings.Deny = append(settings.Deny, rule.Pattern)
		}
	}
	for _, rule := range f.Relay.Rules.List(relay.Grant{Sandbox: s.Name, ProjectHosts: record.ProjectFile.Settings.Hosts}) {
		_, private := relay.PublicPattern(rule.Host)
		if rule.Sandbox != "" && rule.Effect == api.Allow && rule.Overruled == "" && private == nil &&
			!slices.Contains(settings.Hosts, rule.Host) {
			settings.Hosts = append(settings.Hosts, rule.Host)
		}
	}
	return settings, nil
}
