package chat

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"paddock/backend/agent/chat/model"
	"paddock/backend/api"
	"paddock/backend/network/relay"
	"paddock/backend/store"
)

// provider is what differs between the two.
type provider struct{ title, url, env string }

var providers = map[api.Provider]provider{
	api.Anthropic: {"Anthropic", "https://api.anthropic.com", "ANTHROPIC_API_KEY"},
	api.OpenAI:    {"OpenAI", "https://api.openai.com/v1", "OPENAI_API_KEY"},
}

const maxModels = 2000

// Access says which model a sandbox's next conversation would use, and whether it can. The empty name stands for a new sandbox.
func (a *Agent) Access(sandbox string) (api.ChatAccess, error) {
	sandbox, err := a.nameOf(sandbox)
	if err != nil {
		return api.ChatAccess{}, err
	}
	chosen, err := a.resolve(sandbox, api.ChatModel{}, api.ChatModel{})
	if err != nil {
		return api.ChatAccess{}, err
	}
	key, err := a.keyFor(sandbox, chosen)
	access := api.ChatAccess{Model: chosen, Key: key.ID}
	if err != nil {
		access.Problem = api.AsError(err)
	}
	return access, nil
}

// nameOf returns a sandbox's name as keys know it.
func (a *Agent) nameOf(sandbox string) (string, error) {
	if sandbox == "" {
		return "", nil
	}
	found, err := a.parts.Sandboxes.Get(sandbox)
	return found.Name, err
}

// SetModel chooses the model of new conversations, and stores a key for its host if one is given.
// The sandbox, if any, is the one whose key that replaces.
func (a *Agent) SetModel(sandbox string, request api.SetChatModel) error {
	sandbox, err := a.nameOf(sandbox)
	if err != nil {
		return err
	}
	chosen, err := a.resolve(sandbox, request.Model, api.ChatModel{})
	if err == nil && request.Key != "" {
		err = a.storeKey(sandbox, chosen, request.Key)
	}
	if err != nil {
		return err
	}
	return a.parts.Store.Set(store.KeyChatModel, chosen)
}

// Models asks a server for its models.
func (a *Agent) Models(ctx context.Context, request api.FindChatModels) ([]string, error) {
	sandbox, err := a.nameOf(request.Sandbox)
	if err != nil {
		return nil, err
	}
	chosen, err := a.resolve(sandbox, request.Model, api.ChatModel{})
	if err != nil {
		return nil, err
	}
	endpoint, err := a.connect(sandbox, chosen, request.Key)
	if err != nil {
		return nil, err
	}
	defer endpoint.close()
	names, err := model.New(endpoint.Server).Models(ctx)
	return append([]string{}, names[:min(len(names), maxModels)]...), err
}

// resolve fills in what a request leaves out: from the conversation's model, else from the default. Neither carries over to another server.
func (a *Agent) resolve(sandbox string, asked, last api.ChatModel) (api.ChatModel, error) {
	if last.Provider == "" {
		if err := a.parts.Store.Get(store.KeyChatModel, &last); err != nil {
			return asked, err
		}
	}
	address, err := baseURL(asked.BaseURL)
	if err != nil {
		return asked, err
	}
	chosen := api.ChatModel{Provider: asked.Provider, Model: strings.TrimSpace(asked.Model), BaseURL: address}
	if chosen.Provider == "" && address != last.BaseURL && strings.HasSuffix(address, "/v1") {
		chosen.Provider = api.OpenAI
	}
	chosen.Provider = cmp.Or(chosen.Provider, last.Provider, a.providerWithKey(sandbox))
	if chosen.Provider == api.Anthropic {
		chosen.BaseURL = strings.TrimSuffix(address, "/v1") // its SDK adds that
	}
	if chosen.Provider == last.Provider && (address == "" || chosen.BaseURL == last.BaseURL) {
		chosen.BaseURL, chosen.Model = last.BaseURL, cmp.Or(chosen.Model, last.Model)
	}
	if chosen.BaseURL == "" {
		chosen.BaseURL = a.usualURL(providers[chosen.Provider])
	}
	if chosen.Provider == api.Anthropic {
		chosen.Model = cmp.Or(chosen.Model, model.DefaultClaude)
	}
	return chosen, nil
}

func (a *Agent) providerWithKey(sandbox string) api.Provider {
	has := func(p api.Provider) bool {
		return slices.ContainsFunc(a.parts.Vault.Granted(sandbox), func(key api.Secret) bool { return key.Env == providers[p].env })
	}
	if has(api.OpenAI) && !has(api.Anthropic) {
		return api.OpenAI
	}
	return api.Anthropic
}

// usualURL is the gateway that a terminal agent uses with the provider's key, or else the provider's own server.
func (a *Agent) usualURL(p provider) string {
	for _, agent := range a.parts.Agents() {
		if address, _ := baseURL(agent.BaseURL); address != "" && slices.Contains(agent.KeyEnvs, p.env) {
			return address
		}
	}
	return p.url
}

// baseURL checks an address, and writes it as this computer can dial it.
func baseURL(text string) (string, error) {
	if text = strings.TrimSpace(text); text == "" {
		return "", nil
	}
	if strings.ContainsAny(text, "@?#") {
		return "", api.Errorf(api.CodeInvalid, "A base URL cannot hold a login or a query.").
			Then("Give the address alone, and store the key in Paddock.")
	}
	target, _, err := relay.ParseURL(text)
	if err != nil {
		return "", api.AsError(err).Then("Write one like http://localhost:11434/v1.")
	}
	address, _ := url.Parse(text) // it has just been parsed
	if address.Host = strings.ToLower(address.Host); target.Host == relay.ComputerHost {
		address.Host = strings.Replace(address.Host, relay.ComputerHost, "localhost", 1)
	}
	address.Path = strings.TrimRight(address.Path, "/")
	for _, route := range []string{"/chat/completions", "/responses", "/messages"} {
		address.Path = strings.TrimSuffix(address.Path, route)
	}
	return address.String(), nil
}
