//go:build unix

package chat

import (
	"fmt"
	"strings"
	"testing"

	"paddock/backend/api"
	"paddock/backend/network/secret"
	"paddock/tests/rig/chatmodel"
)

func refusing(status int, message string) reply {
	return reply{Status: status, Body: chatmodel.Error("invalid_request_error", message)}
}

var look = reply{Thinking: "Look.", Text: "Looking.", Calls: calls{call("glob", `{"pattern": "*"}`)}}

func TestAConversationOfChatCompletionsGoesOnThroughResponses(t *testing.T) {
	r := newRig(t, api.OpenAI)
	r.turn(api.TurnDone, "one", look, look, reply{Thinking: "Old.", Text: "Empty."})
	// A gateway passes on what OpenAI says.
	r.turn(api.TurnDone, "two", refusing(400, chatmodel.UseResponses), look, reply{Text: "Still."})
	r.equal(r.last().Path, "/v1/responses")
	r.has(r.history(), "Empty.", "scripted thought: Look.", `"phase":"commentary"`)
	r.turn(api.TurnDone, "three", reply{Text: "Back."})
	r.lacks(r.history(), "scripted thought")

	r.useOpenAI()
	before := len(r.server.Requests())
	r.turn(api.TurnDone, "four", reply{Thinking: "Unspoken."})
	r.turn(api.TurnDone, "five", reply{Thinking: "Kept.", Text: "Yes."})
	r.equal(len(r.server.Requests()), before+2)
	r.turn(api.TurnDone, "six", refusing(400, "The encrypted content could not be verified."), reply{Text: "Yes."})
	r.lacks(r.history(), "Kept.")
}

func TestOpenAIIsAskedForNoMoreThanTheModelHas(t *testing.T) {
	r := newRig(t, api.OpenAI)
	r.useOpenAI()
	r.turn(api.TurnDone, "one", refusing(400, "Unsupported parameter: 'reasoning.summary'."), look, reply{Text: "Yes."})
	r.equal(r.last().Body.Get("[reasoning,include]").Raw, `[["reasoning.encrypted_content"]]`)
	r.turn(api.TurnDone, "two", refusing(400, "Encrypted content is not supported with this model."), reply{Text: "Yes."})
	r.equal(r.last().Body.Get("[reasoning,include]").Raw, `[]`)
}

func TestEachServersWordsForTooMuch(t *testing.T) {
	r := newRig(t, api.OpenAI)
	r.turn(api.TurnDone, "hello", reply{Text: "Hello."})
	for _, full := range []reply{
		{Status: 400, Body: `[{"error": {"message": "The input token count (9) exceeds the maximum number of tokens allowed (8)."}}]`},
		{Status: 400, Body: `{"error": "This model's maximum prompt length is 131072 but the request contains 537812 tokens."}`},
		{Status: 400, Body: `{"message": "Input is too long for requested model."}`},
		refusing(400, "Invalid request: Your request exceeded model token limit: 262144 (requested: 265424)"),
		refusing(429, "Request too large for gpt-4o in organization org-x on tokens per min (TPM): Limit 30000, Requested 40571."),
	} {
		v := r.turn(api.TurnDone, "more", full, reply{Text: "In short."}, reply{Text: "Done."})
		r.equal(v.items[v.Turn+1].Kind, api.ItemSummary)
	}
	throttled := refusing(429, "Too many tokens, please wait before trying again.")
	r.equal(r.turn(api.TurnDone, "more", throttled, reply{Text: "Done."}).text, "Done.")

	r.id = ""
	r.has(r.turn(api.TurnFailed, "huge", refusing(429, "Request too large for gpt-4o")).text, "larger than the account's rate limit")
}

func TestDeepSeekGetsItsReasoningWithEveryReply(t *testing.T) {
	r := newRig(t, api.OpenAI)
	r.turn(api.TurnDone, "one", reply{Text: "From another model."})
	r.model.Model = chatmodel.DeepSeek
	r.turn(api.TurnDone, "two", look, reply{Thinking: "Plain.", Text: "Empty."})
	r.turn(api.TurnDone, "three", reply{Text: "Yes."})
	r.equal(r.last().Body.Get("messages.#.reasoning_content").Raw, `[" ","Look.","Plain."]`)
}

func TestAKeyThatIsBoundToNoWorkspace(t *testing.T) {
	r := newRig(t, api.Anthropic)
	must(0, r.SetModel("", api.SetChatModel{Model: r.model, Key: madeUpKey}))
	r.has(r.turn(api.TurnFailed, "one", refusing(400, "This API key is not scoped to a workspace, so this request must include "+
		"the anthropic-workspace-id header with the ID of the workspace to use.")).text, "--workspace ID")
	r.equal(len(r.last().Header.Values(api.WorkspaceHeader)), 0)

	store := func(workspace string) error {
		return r.parts.Vault.Set(must(r.parts.Vault.Plan("model", api.SetSecret{Value: madeUpKey, Workspace: &workspace})))
	}
	r.has(fmt.Sprint(store("Default\r\nX: y")), "not the id of a workspace")
	must(0, store(" wrkspc_01MadeUp\n"))
	must(0, r.SetModel("", api.SetChatModel{Model: r.model, Key: madeUpKey + "2"}))
	r.turn(api.TurnDone, "two", reply{Text: "Yes."})
	r.equal(r.last().Header.Get(api.WorkspaceHeader), "wrkspc_01MadeUp")
	r.equal(must(secret.Open(r.keys)).List()[0].Workspace, "wrkspc_01MadeUp")
}

func TestOllamasSmallWindowIsNoticed(t *testing.T) {
	r := newRig(t, api.OpenAI)
	r.server.OllamaWindow = 4096
	r.has(r.turn(api.TurnDone, "one", reply{Text: "Loaded."}).text, "only 4096 tokens", "OLLAMA_CONTEXT_LENGTH")
	// Ollama would cut this result, count what is left, and say nothing.
	flood := reply{Calls: calls{call("exec", `{"command": "seq 5000"}`)}}
	v := r.turn(api.TurnDone, "two", flood, reply{Text: "Counted."}, reply{Text: "Done."})
	r.lacks(v.text, "OLLAMA_CONTEXT_LENGTH")
	r.has(r.history(), summaryStart[:20], "Counted.")

	r.id = ""
	r.turn(api.TurnDone, strings.Repeat("la ", 2500), reply{Text: "La."})
	r.turn(api.TurnDone, strings.Repeat("lo ", 2500), reply{Text: "Songs."}, reply{Text: "Lo."})
	requests := r.server.Requests()
	r.equal(len(requests[len(requests)-2].Body.Raw) < 4096*bytesPerToken*3/4, true)
}
