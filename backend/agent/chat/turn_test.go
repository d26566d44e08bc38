//go:build unix

package chat

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"paddock/backend/api"
	"paddock/tests/rig/chatmodel"
)

func TestATurnUsesAllSixTools(t *testing.T) {
	withEachAPI(t, func(r *rig) {
		must(0, os.WriteFile(filepath.Join(r.dir, "AGENTS.md"), []byte("Indent with tabs."), 0o600))
		v := r.turn(api.TurnDone, "fix it",
			reply{Thinking: "First a file.", Text: "Writing.", Calls: calls{
				call("write", `{"path": "a.txt", "content": "one\ntwo\n"}`),
				call("edit", `{"path": "a.txt", "old_text": "two", "new_text": "drei", "replace_all": null}`),
				call("read", `{"path": "a.txt"}`), call("glob", `{"pattern": "*.txt"}`),
				call("grep", `{"pattern": "drei"}`), call("read", `{"path": "missing"}`),
				call("exec", `{"command": "wc -l < a.txt; echo oops >&2; exit 3"}`),
			}},
			reply{Thinking: "Done, then.", Text: "Fixed ✓"})
		r.has(r.history(), "First a file.", `one\ndrei\n`, "a.txt:2:drei", `2\n[stderr]\noops\n[Exit code 3]`)
		r.has(r.last().Body.Raw, "Indent with tabs.")
		r.equal(v.Tokens, api.ChatTokens{Input: 300, Cached: 100, Output: 20, Context: 160})
		done := slices.DeleteFunc(v.items, func(item api.ChatItem) bool { return item.Kind != api.ItemCall })
		r.equal(done[0].Call.Diff.Change.Change, api.Added)
		r.equal(*done[1].Call.Diff.Lines, api.LineCount{Added: 1, Removed: 1})
		r.equal(done[5].Call.State, api.CallFailed)

		r.Close()
		r.start(r.parts)
		r.turn(api.TurnDone, "and now?", reply{Text: "Nothing."})
		r.has(r.history(), "fix it", "First a file.", "Fixed ✓")
	})
}

func TestAnthropicGetsCacheMarksAndThinkingWhileThatIsValid(t *testing.T) {
	r := newRig(t, api.Anthropic)
	r.turn(api.TurnDone, "one", reply{Thinking: "Hm.", Calls: calls{call("read", `{"path": "missing"}`)}}, reply{Text: "None."})
	body := r.last().Body
	r.equal(body.Get("messages.1.content.#.type").Raw, `["thinking","redacted_thinking","tool_use"]`)
	r.equal(body.Get("[system.0.cache_control.type,messages.2.content.0.cache_control.type,messages.2.content.0.is_error]").Raw,
		`["ephemeral","ephemeral",true]`)
	r.equal(strings.Count(body.Raw, "cache_control"), 2)

	must(0, os.WriteFile(filepath.Join(r.dir, "AGENTS.md"), []byte("New instructions."), 0o600))
	r.turn(api.TurnDone, "two", reply{Thinking: "Anew.", Text: "Yes."})
	r.lacks(r.history(), "Hm.")
	r.turn(api.TurnDone, "three",
		reply{Status: 400, Body: chatmodel.Error("invalid_request_error", "Invalid `signature` in `thinking` block.")}, reply{Text: "Yes."})
	r.lacks(r.history(), "Anew.")
}

func TestAConversationMovesBetweenProviders(t *testing.T) {
	r := newRig(t, api.OpenAI)
	r.turn(api.TurnDone, "one", look, look, reply{Text: "Empty."})
	r.model.Provider = api.Anthropic
	r.turn(api.TurnDone, "two", look, reply{Text: "Still."})
	r.model.Provider = api.OpenAI
	r.turn(api.TurnDone, "three", reply{Text: "Yes."})
	r.has(r.history(), "Empty.", "Still.")
}

func TestBadCallsAreToldToTheModel(t *testing.T) {
	withEachAPI(t, func(r *rig) {
		r.turn(api.TurnDone, "go", reply{Calls: calls{
			call("exec", `{"command": "touch ran`), call("exec", `["touch ran"]`), call("exec", ""),
			call("exec", `{"command": 7}`), call("rm -rf", "{}"),
			call("write", `{"path": "ran"}`), call("write", `{"path": "good", "content": "yes"}`),
		}}, reply{Text: "Sorry."})
		r.has(r.history(), "not a valid JSON object", "do not fit the tool", "no tool named", "INVALID_JSON")
		r.equal(len(must(os.ReadDir(r.dir))), 1)
		r.equal(r.file("good"), "yes")

		v := r.turn(api.TurnFailed, "again", slices.Repeat([]reply{{Calls: calls{call("exec", "{")}}}, maxStumbles)...)
		r.has(v.text, "no call that could be read")
	})
}

func TestAServerThatOmitsIDsIndexesAndUsage(t *testing.T) {
	r := newRig(t, api.OpenAI)
	v := r.turn(api.TurnDone, "go", reply{Status: 400, Body: `{"detail": "unknown field stream_options"}`},
		reply{Sloppy: true, Calls: calls{call("write", `{"path": "a", "content": "1"}`), call("write", `{"path": "b", "content": "2"}`)}},
		reply{Sloppy: true, Text: "Both."})
	r.equal(r.file("a")+r.file("b"), "12")
	r.equal(v.Tokens.Estimated && v.Tokens.Input > 0 && v.Tokens.Output > 0, true)
	r.lacks(r.last().Body.Raw, "stream_options")
	r.lacks(r.last().Body.Get("tools").Raw, "null")
}

func TestOutputCutByTheTokenLimit(t *testing.T) {
	withEachAPI(t, func(r *rig) {
		v := r.turn(api.TurnDone, "go", reply{Calls: calls{call("write", `{"path": "a", "content": "hal`)}, End: chatmodel.OutOfTokens},
			reply{Text: "One, tw", End: chatmodel.OutOfTokens}, reply{Text: "o, three."})
		r.has(r.history(), "before the arguments were whole", goOn)
		r.has(v.text, "One, two, three.")
		r.equal(len(must(os.ReadDir(r.dir))), 0)
		r.has(r.turn(api.TurnFailed, "more", slices.Repeat([]reply{{Text: "la", End: chatmodel.OutOfTokens}}, maxStumbles)...).text,
			"output limit")
	})
}

func TestARefusedTurnRunsNothingAndIsLeftOut(t *testing.T) {
	withEachAPI(t, func(r *rig) {
		r.has(r.turn(api.TurnDone, "hello", reply{}).text, "without a word")
		declining := reply{Calls: calls{call("write", `{"path": "a", "content": "x"}`)}, End: chatmodel.Refusal}
		r.has(r.turn(api.TurnFailed, "something bad", declining).text, "declined")
		r.turn(api.TurnDone, "something good", reply{Text: "Gladly."})
		r.lacks(r.history(), "something bad")
		r.has(r.history(), "hello")
		r.equal(r.file("a"), "")
	})
}

func TestStopLeavesAValidHistory(t *testing.T) {
	withEachAPI(t, func(r *rig) {
		r.send("one", reply{Thinking: "So.", Text: "Half a", Calls: calls{call("exec", `{"comm`)}, End: chatmodel.Hang})
		r.await(func(v view) bool { return v.items[len(v.items)-1].Kind == api.ItemCall })
		_, err := r.Send(t.Context(), "shop", api.ChatMessage{Conversation: r.id, Text: "meanwhile"})
		r.equal(api.HasCode(err, api.CodeConflict), true)
		must(0, r.Stop(t.Context(), "shop", r.id))

		r.send("two", reply{Calls: calls{call("exec", `{"command": "echo begun; sleep 600"}`), call("write", `{"path": "a", "content": "x"}`)}})
		r.await(func(v view) bool { return strings.Contains(v.text, "begun") })
		must(0, r.Stop(t.Context(), "shop", r.id))
		r.equal(must(r.List("shop"))[0].State, api.TurnStopped)

		r.turn(api.TurnDone, "three", reply{Text: "Here."})
		r.has(r.history(), "Half a", "begun", "ended before this ran", "The user stopped")
		r.equal(r.file("a"), "")
	})
}

func TestLimits(t *testing.T) {
	r := newRig(t, api.OpenAI)
	for text, code := range map[string]api.Code{"\t\n": api.CodeInvalid, strings.Repeat("x", maxPrompt+1): api.CodeTooLarge} {
		_, err := r.Send(t.Context(), "shop", api.ChatMessage{Text: text, Model: r.model})
		r.equal(api.HasCode(err, code), true)
	}
	r.equal(len(must(r.List("shop"))), 0)

	flood := calls{call("exec", `{"command": "seq 100000 | tee big"}`), call("read", `{"path": "big", "offset": 10}`)}
	r.turn(api.TurnDone, "flood", reply{Calls: flood}, reply{Text: "Long."})
	r.has(r.history(), "bytes left out", `100000\n[Exit code 0]`)
	page := regexp.MustCompile(`(\d+)\\n\\n\[… \d+ more bytes. Read on with offset (\d+)`).FindStringSubmatch(r.history())
	r.equal(page[2], page[1]) // each line holds its number, counted from 1
	r.equal(len(r.history()) < 3*maxResult, true)
	r.has(r.turn(api.TurnFailed, "ramble", reply{Calls: slices.Repeat(calls{call("glob", "")}, 201)}).text, "over the limit")

	r.id = ""
	r.maxSteps = 3
	r.has(r.turn(api.TurnFailed, "loop", slices.Repeat([]reply{{Calls: calls{call("glob", `{"pattern": "x"}`)}}}, 4)...).text,
		"limit of 3 steps")

	must(0, r.Delete(t.Context(), "shop", r.id))
	r.equal(len(must(r.List("shop"))), 1)
	r.equal(api.HasCode(r.Stop(t.Context(), "shop", r.id), api.CodeNotFound), true)
}
