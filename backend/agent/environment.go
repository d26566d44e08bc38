package agent

import (
	"cmp"
	"fmt"
	"net"
	"slices"
	"strings"

	"paddock/backend/api"
	"paddock/backend/network/relay"
	"paddock/backend/network/secret"
)

// maxGitSettings is half of what Linux allows one variable; past that no command would start.
const maxGitSettings = 64 << 10

// Environment is what a sandbox needs in order to use its keys: placeholders, base URLs
// and git's settings. With no key it is empty, and the agent offers its own login.
func (a Access) Environment(sandbox string) []string {
	var env []string
	keys := a.Vault.Granted(sandbox)
	for _, definition := range All() {
		// An agent prefers an API key, which must not outrank a token that is this sandbox's own.
		ofAgent := func(key api.Secret) bool { return slices.Contains(definition.envs(), key.Env) }
		if slices.ContainsFunc(keys, func(key api.Secret) bool { return key.Limited && ofAgent(key) }) {
			keys = slices.DeleteFunc(keys, func(key api.Secret) bool { return !key.Limited && ofAgent(key) })
		}
	}
	for _, key := range keys {
		env = append(env, key.Env+"="+secret.Placeholder(key.Env))
	}
	for _, definition := range All() {
		if _, inside, err := relay.ParseURL(a.baseURL(definition, keys)); err == nil && definition.Key.BaseURLEnv != "" {
			env = append(env, definition.Key.BaseURLEnv+"="+inside.String())
		}
	}
	if settings := gitSettings(keys); settings != "" {
		// The variable behind `git -c`. It leaves GIT_CONFIG_COUNT and every file to their owners.
		env = append(env, "GIT_CONFIG_PARAMETERS="+settings)
	}
	return env
}

// gitSettings has git answer a key's hosts with its placeholder, as the password.
// The first helper for a host wins, so a sandbox's own keys, which are last, go first.
func gitSettings(keys []api.Secret) string {
	var settings strings.Builder
	for _, key := range slices.Backward(keys) {
		if preset, known := secret.PresetOfVariable(key.Env); known && !preset.Git {
			continue
		}
		for _, origin := range origins(key.Hosts) {
			// Git appends the action, which the colon swallows.
			setting := fmt.Sprintf("credential.%s.helper=!echo username=x-access-token; echo password=%s; :", origin, secret.Placeholder(key.Env))
			if settings.Len()+len(setting) < maxGitSettings {
				fmt.Fprintf(&settings, "'%s' ", setting)
			}
		}
	}
	return strings.TrimSpace(settings.String())
}

// origins are the addresses at which the relay adds a key: over TLS, or on the computer's loopback.
func origins(hosts []string) (list []string) {
	for _, host := range hosts {
		target, err := relay.ParseTarget(host)
		if err != nil || strings.Contains(target.Host, "%") { // an address's zone can hold a quote
			continue
		}
		list = append(list, "https://"+net.JoinHostPort(target.Host, cmp.Or(target.Port, "443")))
		if target.Host == relay.ComputerHost {
			list = append(list, "http://"+net.JoinHostPort(target.Host, cmp.Or(target.Port, "80")))
		}
	}
	return list
}
