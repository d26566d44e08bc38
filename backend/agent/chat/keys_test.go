//go:build unix

package chat

import (
	"encoding/json"
	"fmt"
	"testing"

	"paddock/backend/api"
	"paddock/backend/network/secret"
	"paddock/tests/rig/chatmodel"
)

const madeUpKey = "made-up-key-0123456789"

func (r *rig) sentKey() string {
	header := r.last().Header
	return header.Get("X-Api-Key") + header.Get("Authorization")
}

func TestNothingComesFromTheEnvironment(t *testing.T) {
	for _, name := range []string{"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID"} {
		t.Setenv(name, madeUpKey)
	}
	t.Setenv("ANTHROPIC_CUSTOM_HEADERS", "X-Extra: "+madeUpKey)
	t.Setenv("OPENAI_CUSTOM_HEADERS", "X-Extra: "+madeUpKey)
	for provider := range providers {
		r := newRig(t, provider)
		r.turn(api.TurnDone, "go", reply{Text: "With no key."})
		r.equal(r.sentKey(), "")
		r.lacks(fmt.Sprint(r.last().Header), madeUpKey)
		r.has(must(r.Access("shop")).Problem.Message, "no API key")
	}
}

func TestAKeyGoesToItsOwnHostAlone(t *testing.T) {
	withBoth(t, func(r *rig) {
		r.model.BaseURL = "https://model.test/v1"
		must(0, r.SetModel("", api.SetChatModel{Model: r.model, Key: "replaced-0123456789"}))
		must(0, r.SetModel("", api.SetChatModel{Model: r.model, Key: madeUpKey + "\r\n"}))
		r.equal(len(r.parts.Vault.List()), 1)
		r.has(r.turn(api.TurnFailed, "go", reply{Status: 307, Header: map[string]string{"Location": r.server.URL + "/elsewhere"}}).text,
			"follows no redirect")
		r.has(r.sentKey(), madeUpKey)
		r.equal(len(r.server.Requests()), 1)

		for _, key := range []api.Secret{
			{ID: "theirs", Env: "THEIRS", Hosts: []string{"other.test"}, Sandboxes: []string{"blog"}},
			{ID: "subscription", Env: subscriptionEnv, Hosts: []string{"other.test"}},
		} {
			must(0, r.parts.Vault.Set(secret.Secret{Secret: key, Value: madeUpKey}))
		}
		for _, other := range []string{
			"https://other.test/v1", "http://model.test/v1", "https://model.test:8443/v1", "https://model.test.other.test/v1",
		} {
			r.model.BaseURL = other
			r.turn(api.TurnDone, "go", reply{Text: "With no key."})
			r.equal(r.sentKey(), "")
		}
		r.model.BaseURL = "http://model.test/v1"
		r.has(r.SetModel("", api.SetChatModel{Model: r.model, Key: madeUpKey}).Error(), "unencrypted")
	})
}

func TestTheKeyStaysOutOfTranscriptAndSandbox(t *testing.T) {
	withEachAPI(t, func(r *rig) {
		must(0, r.SetModel("", api.SetChatModel{Model: r.model, Key: madeUpKey}))
		v := r.turn(api.TurnFailed, "my key is "+madeUpKey,
			reply{
				Text: madeUpKey,
				Calls: calls{
					call("write", `{"path": "a", "content": "`+madeUpKey+`"}`), call("exec", `{"command": "printf made-up-key-; echo 0123456789"}`),
				},
			},
			reply{Status: 401, Body: chatmodel.Error("authentication_error", "Wrong key: "+madeUpKey)})
		r.has(v.text, "Wrong key: [key]")
		r.lacks(string(must(json.Marshal([]any{v.Conversation, v.items, must(r.parts.Store.ChatItems(r.id))}))), madeUpKey)
		r.equal(r.file("a"), "[key]")
	})
}

func TestChoosingAModel(t *testing.T) {
	r := newRig(t, api.OpenAI)
	type m = api.ChatModel
	local := m{Provider: api.OpenAI, Model: "qwen", BaseURL: "http://localhost:1/v1"}
	must(0, r.SetModel("", api.SetChatModel{Model: m{Model: "qwen", BaseURL: " http://host.paddock.internal:1/v1/chat/completions/ "}}))
	for asked, want := range map[m]m{
		{}:                                local,
		{Provider: api.OpenAI}:            local,
		{Model: "other"}:                  {Provider: api.OpenAI, Model: "other", BaseURL: local.BaseURL},
		{BaseURL: "https://model.test/x"}: {Provider: api.OpenAI, BaseURL: "https://model.test/x"},
		{Provider: api.Anthropic, Model: "claude"}: {Provider: api.Anthropic, Model: "claude", BaseURL: providers[api.Anthropic].url},
	} {
		r.equal(must(r.resolve("shop", asked, m{})), want)
	}
	for _, address := range []string{"localhost:11434", "ftp://model.test", "https://me:pw@model.test", "https://model.test/?key=1"} {
		r.equal(api.HasCode(r.SetModel("", api.SetChatModel{Model: m{BaseURL: address}}), api.CodeInvalid), true)
	}

	r.model.Model = ""
	r.equal(r.turn(api.TurnDone, "go", reply{Text: "Yes."}).Model.Model, "scripted")
	r.server.Models = []string{"a", "b"}
	_, err := r.Send(t.Context(), "shop", api.ChatMessage{Text: "go", Model: r.model})
	r.has(fmt.Sprint(err), "the server has 2: a, b")
	r.model.Provider = api.Anthropic
	r.equal(fmt.Sprint(must(r.Models(t.Context(), api.FindChatModels{Model: r.model}))), "[a b]")
}

func TestReplacingASandboxsKeyKeepsItsGrant(t *testing.T) {
	r := newRig(t, api.OpenAI)
	r.model.BaseURL = "https://model.test/v1"
	own := api.Secret{ID: "own", Env: "OWN_KEY", Hosts: []string{"model.test"}, Sandboxes: []string{"shop"}}
	must(0, r.parts.Vault.Set(secret.Secret{Secret: own, Value: "replaced-0123456789"}))
	must(0, r.SetModel("shop", api.SetChatModel{Model: r.model, Key: madeUpKey}))
	r.equal(len(r.parts.Vault.List()), 1)
	r.equal(len(r.parts.Vault.For("blog")), 0)
	r.turn(api.TurnDone, "go", reply{Text: "Yes."})
	r.has(r.sentKey(), madeUpKey)
}
