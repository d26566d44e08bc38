package chat

import (
	"slices"
	"strings"
	"unicode"

	"paddock/backend/agent/chat/model"
	"paddock/backend/api"
	"paddock/backend/network/relay"
	"paddock/backend/network/secret"
)

// A subscription's token is for Claude Code alone.
const subscriptionEnv = "CLAUDE_CODE_OAUTH_TOKEN"

// endpoint is a model's server with its key.
type endpoint struct {
	model.Server
	close func()
}

// connect finds the way to a model. A typed key serves in place of a stored one.
func (a *Agent) connect(sandbox string, chosen api.ChatModel, typed string) (endpoint, error) {
	key, err := a.keyFor(sandbox, chosen)
	if typed != "" {
		key, err = bind(chosen, typed)
	}
	if err != nil {
		return endpoint{}, err
	}
	transport := a.parts.Transport(key.Value != "")
	server := model.Server{ChatModel: chosen, Key: key.Value, Workspace: key.Workspace, Official: isOfficial(chosen), Transport: transport}
	return endpoint{server, transport.CloseIdleConnections}, nil
}

func isOfficial(chosen api.ChatModel) bool { return chosen.BaseURL == providers[chosen.Provider].url }

// hide keeps the key out of a text.
func (w endpoint) hide(text string) string {
	if w.Key == "" {
		return text
	}
	return strings.ReplaceAll(text, w.Key, "[key]")
}

// keyFor picks among a sandbox's keys that are bound to a model's host. Only a provider's own server must have one.
func (a *Agent) keyFor(sandbox string, chosen api.ChatModel) (secret.Secret, error) {
	var granted []secret.Secret
	for _, key := range a.parts.Vault.Granted(sandbox) {
		if key.Env != subscriptionEnv {
			granted = append(granted, secret.Secret{Secret: key})
		}
	}
	p, bound := providers[chosen.Provider], relay.KeysFor(chosen.BaseURL, granted)
	if len(bound) == 0 && isOfficial(chosen) {
		return secret.Secret{}, api.Errorf(api.CodeInvalid, "The built-in agent has no API key for %s.", p.title).
			Then("Store one with `paddock secret set %s`, or choose a local model, which needs none.", chosen.Provider)
	}
	if len(bound) == 0 {
		return secret.Secret{}, nil
	}
	best := bound[max(0, slices.IndexFunc(bound, func(key secret.Secret) bool { return key.Env == p.env }))]
	for _, key := range relay.KeysFor(chosen.BaseURL, a.parts.Vault.For(sandbox)) {
		if key.ID == best.ID {
			return key, nil
		}
	}
	return best, api.Errorf(api.CodeUnavailable, "The key %s is in the system's keyring, which has not given it.", best.ID).
		Then("Unlock the keyring, under Keys.")
}

// bind makes a key that is good for a model's host alone.
func bind(chosen api.ChatModel, value string) (secret.Secret, error) {
	target, _, err := relay.ParseURL(chosen.BaseURL)
	if err != nil {
		return secret.Secret{}, err
	}
	host := strings.TrimSuffix(target.String(), ":443")
	key := secret.Secret{Secret: api.Secret{Hosts: []string{host}}, Value: secret.Trim(value)}
	switch preset, _ := secret.PresetOfValue(value); {
	case len(relay.KeysFor(chosen.BaseURL, []secret.Secret{key})) == 0:
		return key, api.Errorf(api.CodeInvalid, "The key would travel to %s unencrypted.", target.Host).Then("Use an https address.")
	case preset.Env == subscriptionEnv:
		return key, api.Errorf(api.CodeInvalid, "That is a subscription's token, which only Claude Code can use.").Then("Enter an API key.")
	case len(key.Value) > secret.MaxValue || strings.ContainsFunc(key.Value, unicode.IsControl):
		return key, api.Errorf(api.CodeInvalid, "That cannot be a key.").Then("Paste the key alone, on one line.")
	}
	return key, nil
}

// storeKey replaces the key that a sandbox uses for a model's host, and keeps who gets it. With none, it adds one for every sandbox.
func (a *Agent) storeKey(sandbox string, chosen api.ChatModel, value string) error {
	key, err := bind(chosen, value)
	if err != nil {
		return err
	}
	env := providers[chosen.Provider].env
	taken := slices.ContainsFunc(a.parts.Vault.Granted(""), func(other api.Secret) bool { return other.Env == env })
	switch old, _ := a.keyFor(sandbox, chosen); {
	case old.ID != "":
		key.Secret = old.Secret
	case isOfficial(chosen) && !taken:
		key.ID, key.Env = a.parts.Vault.FreeID(string(chosen.Provider)), env
	default:
		key.ID = a.parts.Vault.FreeID("model")
		key.Env = strings.ToUpper(strings.ReplaceAll(key.ID, "-", "_")) + "_SERVER_KEY"
	}
	return a.parts.Vault.Set(key)
}
