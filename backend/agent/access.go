package agent

import (
	"fmt"
	"slices"
	"strings"

	"paddock/backend/api"
	"paddock/backend/egress"
	"paddock/backend/secret"
	"paddock/backend/store"
)

// Access keeps each agent's way to its model: a key, and perhaps a base URL.
type Access struct {
	Store *store.Store
	Vault *secret.Vault
}

func baseURLKey(id string) string { return "baseUrl:" + id }

func (a Access) baseURL(id string) (address string) {
	_ = a.Store.Get(baseURLKey(id), &address) // unreadable reads as none; the key still goes to its own host only
	return address
}

func (a Access) key(definition Definition) (secret.Secret, bool) {
	keys := a.Vault.For("")
	at := slices.IndexFunc(keys, func(key secret.Secret) bool { return definition.Key != nil && key.Env == definition.Key.Env })
	if at < 0 {
		return secret.Secret{}, false
	}
	return keys[at], true
}

// List describes the agents.
func (a Access) List() []api.Agent {
	var list []api.Agent
	for _, definition := range All() {
		described := api.Agent{ID: definition.ID, Title: definition.Title}
		if definition.Key != nil {
			described.KeyName, described.BaseURL = definition.Key.Name, a.baseURL(definition.ID)
			_, described.HasKey = a.key(definition)
		}
		list = append(list, described)
	}
	return list
}

func withKey(id string) (Definition, error) {
	definition, err := Find(id)
	if err == nil && definition.Key == nil {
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
	key, stored := a.key(definition)
	if !stored {
		key.ID, key.Env = a.freeID(definition.Key.ID), definition.Key.Env
	}
	if given.Key != "" {
		key.Value, key.Hosts = given.Key, []string{host}
	} else if !slices.Contains(key.Hosts, host) && !slices.Contains(key.Hosts, strings.TrimSuffix(host, ":443")) {
		return api.Errorf(api.CodeInvalid, "There is no key for %s.", host).Then("Enter the key with the address: a stored key is never sent to a new host.")
	}
	if err := a.Vault.Set(key); err != nil {
		return err
	}
	return a.Store.Set(baseURLKey(id), given.BaseURL)
}

// freeID keeps a new key from replacing another, such as one sandbox's own.
func (a Access) freeID(stem string) string {
	id, taken := stem, a.Vault.List()
	for n := 2; slices.ContainsFunc(taken, func(key api.Secret) bool { return key.ID == id }); n++ {
		id = fmt.Sprintf("%s-%d", stem, n)
	}
	return id
}

func keyHost(baseURL string) (string, error) {
	target, address, err := egress.ParseURL(baseURL)
	switch {
	case err != nil:
		return "", err
	case address.Scheme != "https" && target.Host != egress.ComputerHost:
		return "", api.Errorf(api.CodeInvalid, "The key would travel to %s unencrypted.", target.Host).Then("Use an https address.")
	case strings.ContainsAny(baseURL, "@?#"):
		return "", api.Errorf(api.CodeInvalid, "A base URL cannot hold a login or a query.").Then("Give the address alone, and the key in its own field.")
	}
	return target.String(), nil
}

// Clear forgets an agent's key and base URL.
func (a Access) Clear(id string) error {
	definition, err := withKey(id)
	if err != nil {
		return err
	}
	if _, err := a.Vault.Delete(func(key secret.Secret) bool { return key.Sandbox == "" && key.Env == definition.Key.Env }); err != nil {
		return err
	}
	return a.Store.Set(baseURLKey(id), "")
}

// Environment is what a sandbox needs in order to use its keys: placeholders and base URLs.
func (a Access) Environment(sandbox string) []string {
	var env []string
	for _, key := range a.Vault.For(sandbox) {
		env = append(env, key.Env+"="+secret.Placeholder(key.Env))
	}
	for _, definition := range All() {
		if _, inside, err := egress.ParseURL(a.baseURL(definition.ID)); err == nil && definition.Key != nil {
			env = append(env, definition.Key.BaseURLEnv+"="+inside.String())
		}
	}
	return env
}
