package agent

import (
	"slices"
	"strings"

	"paddock/backend/api"
	"paddock/backend/network/relay"
	"paddock/backend/network/secret"
	"paddock/backend/store"
)

// Access keeps each agent's way to its model: a key, and perhaps a base URL.
type Access struct {
	Store *store.Store
	Vault *secret.Vault
}

func baseURLKey(id string) string { return "baseUrl:" + id }

// envs lists the variables that an agent takes a key from, the preferred one first.
func (d Definition) envs() []string {
	if d.Key == nil {
		return nil
	}
	if token, err := secret.FindPreset(d.Key.Token); err == nil {
		return []string{d.Key.Env, token.Env}
	}
	return []string{d.Key.Env}
}

// keyAmong picks the key that the agent would use.
func (d Definition) keyAmong(keys []api.Secret) (api.Secret, bool) {
	for _, env := range d.envs() {
		if at := slices.IndexFunc(keys, func(key api.Secret) bool { return key.Env == env }); at >= 0 {
			return keys[at], true
		}
	}
	return api.Secret{}, false
}

func goesTo(key api.Secret, host string) bool {
	return slices.Contains(key.Hosts, host) || slices.Contains(key.Hosts, strings.TrimSuffix(host, ":443"))
}

// baseURL goes only with a key for its host, so that a login is never sent to a gateway.
func (a Access) baseURL(definition Definition, keys []api.Secret) (address string) {
	key, found := definition.keyAmong(keys)
	if !found {
		return ""
	}
	_ = a.Store.Get(baseURLKey(definition.ID), &address) // unreadable reads as none; the key still goes to its own host only
	if host, err := keyHost(address); err != nil || !goesTo(key, host) {
		return ""
	}
	return address
}

// List describes the agents.
func (a Access) List() []api.Agent {
	var list []api.Agent
	shared := a.Vault.Granted("")
	for _, definition := range All() {
		described := api.Agent{
			ID: definition.ID, Title: definition.Title, KeyEnvs: definition.envs(), Login: definition.Login,
			Gate: definition.Gate, Installable: len(definition.Install) > 0,
		}
		for _, other := range builtIn() {
			if slices.Contains(definition.KeysOf, other.ID) {
				_, stored := Definition{Key: &Key{Env: other.Key.Env}}.keyAmong(shared) // a subscription's token serves its own agent only
				described.KeyEnvs, described.HasKey = append(described.KeyEnvs, other.Key.Env), described.HasKey || stored
			}
		}
		if definition.Key != nil {
			described.KeyName, described.BaseURL = definition.Key.Name, a.baseURL(definition, shared)
			_, described.HasKey = definition.keyAmong(shared)
			described.TokenCommand, described.KeyFirst = definition.Key.TokenCommand, definition.Key.First
			described.KeepsLogin = definition.Key.LoggedIn != ""
		}
		list = append(list, described)
	}
	return list
}

func withKey(id string) (Definition, error) {
	definition, err := Find(id)
	if len(definition.KeysOf) > 0 && definition.Key == nil {
		err = api.Errorf(api.CodeInvalid, "%s has no key of its own.", definition.Title).
			Then("Store one for %s, and it uses that.", strings.Join(definition.KeysOf, " or "))
	} else if err == nil && definition.Key == nil {
		err = api.Errorf(api.CodeInvalid, "%s uses no key.", definition.Title).Then("Store other keys with `paddock secret set`.")
	}
	return definition, err
}

// Set stores an agent's key and base URL. The key is bound to that URL's host.
func (a Access) Set(id string, given api.AgentKey) error {
	definition, err := withKey(id)
	if err != nil {
		return err
	}
	host := definition.Key.Host
	if given.BaseURL = strings.TrimRight(strings.TrimSpace(given.BaseURL), "/"); given.BaseURL != "" {
		if host, err = keyHost(given.BaseURL); err != nil {
			return err
		}
	}
	if given.Key != "" {
		err = a.replaceKey(definition, given.Key, host)
	} else if key, _ := definition.keyAmong(a.Vault.Granted("")); !goesTo(key, host) {
		err = api.Errorf(api.CodeInvalid, "There is no key for %s.", host).
			Then("Enter the key with the address: a stored key is never sent to a new host.")
	}
	if err != nil {
		return err
	}
	return a.Store.Set(baseURLKey(id), given.BaseURL)
}

// replaceKey stores a key or a token, told apart by how it begins, as the one that every sandbox gets.
func (a Access) replaceKey(definition Definition, value, host string) error {
	key := api.Secret{ID: definition.Key.ID, Env: definition.Key.Env, Hosts: []string{host}}
	if preset, known := secret.PresetOfValue(value); known && preset.ID == definition.Key.Token {
		key.ID, key.Env = preset.ID, preset.Env
	}
	key.ID = a.Vault.FreeID(key.ID)
	for _, old := range a.Vault.Granted("") {
		if old.Env == key.Env {
			key.ID, key.Workspace = old.ID, old.Workspace
		}
	}
	if err := a.Vault.Set(secret.Secret{Secret: key, Value: value}); err != nil {
		return err
	}
	// A key that the agent prefers would keep the new one from being used.
	envs := definition.envs()
	return a.remove(envs[:slices.Index(envs, key.Env)])
}

func (a Access) remove(envs []string) error {
	_, err := a.Vault.Delete(func(key secret.Secret) bool { return !key.Limited && slices.Contains(envs, key.Env) })
	return err
}

func keyHost(baseURL string) (string, error) {
	target, address, err := relay.ParseURL(baseURL)
	switch {
	case err != nil:
		return "", err
	case address.Scheme != "https" && target.Host != relay.ComputerHost:
		return "", api.Errorf(api.CodeInvalid, "The key would travel to %s unencrypted.", target.Host).Then("Use an https address.")
	case strings.ContainsAny(baseURL, "@?#"):
		return "", api.Errorf(api.CodeInvalid, "A base URL cannot hold a login or a query.").
			Then("Give the address alone, and the key in its own field.")
	}
	return target.String(), nil
}

// Clear forgets an agent's key and base URL.
func (a Access) Clear(id string) error {
	definition, err := withKey(id)
	if err != nil {
		return err
	}
	if err := a.remove(definition.envs()); err != nil {
		return err
	}
	return a.Store.Set(baseURLKey(id), "")
}
