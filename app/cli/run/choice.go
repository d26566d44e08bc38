package run

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"paddock/backend/api"
)

// settingsOf words those of a sandbox that the flags of run can change, by each flag's name.
func settingsOf(s api.Sandbox) map[string]string {
	setup := ""
	if s.Setup != nil {
		setup = s.Setup.Command
	}
	settings := map[string]string{
		"approval": string(s.Approval), "net": string(s.Net), "idle": s.Idle, "setup": setup,
		"hide": strings.Join(s.Hide, " "), "show": strings.Join(s.Show, " "),
	}
	for name, on := range map[string]bool{
		"ssh-agent": s.SSHAgent, "browser": s.Browser != nil, "containers": s.Containers != nil, "share-deps": s.ShareDeps,
		"ephemeral": s.Ephemeral, "unprotected": s.Unprotected, "unattended": s.Unattended,
	} {
		settings[name] = map[bool]string{false: "off", true: "on"}[on]
	}
	return settings
}

// changedSettings lists what a run has changed in a sandbox that it reuses. Rules are those that there were before.
func changedSettings(before, now api.Sandbox, request api.CreateSandbox, rules []api.Rule) (changes []string) {
	was, is := settingsOf(before), settingsOf(now)
	for _, name := range slices.Sorted(maps.Keys(is)) {
		switch {
		case was[name] == is[name]:
		case was[name] == "":
			changes = append(changes, fmt.Sprintf("%s is now %s", name, is[name]))
		case is[name] == "":
			changes = append(changes, fmt.Sprintf("%s is now off (was %s)", name, was[name]))
		default:
			changes = append(changes, fmt.Sprintf("%s is now %s (was %s)", name, is[name], was[name]))
		}
	}
	for _, rule := range api.RulesFrom(now.Name, request.Allow, request.Deny) {
		same := func(old api.Rule) bool {
			return old.Sandbox == rule.Sandbox && old.Effect == rule.Effect && old.Pattern == rule.Pattern
		}
		if !slices.ContainsFunc(rules, same) {
			changes = append(changes, fmt.Sprintf("a new rule, %s %q", rule.Effect, rule.Pattern))
		}
	}
	if len(request.Env) > 0 { // the service keeps the values to itself
		changes = append(changes, "env sets "+strings.Join(slices.Sorted(maps.Keys(request.Env)), ", "))
	}
	return changes
}
