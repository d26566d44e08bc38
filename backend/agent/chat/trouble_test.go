//go:build unix

package chat

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"paddock/backend/api"
	"paddock/tests/rig/chatmodel"
)

func limited(retryAfter string) reply {
	return reply{Status: 429, Header: map[string]string{"Retry-After": retryAfter}, Body: chatmodel.Error("rate_limit_error", "Slow down.")}
}

func TestRateLimitsAreWaitedOut(t *testing.T) {
	withEachAPI(t, func(r *rig) {
		r.turn(api.TurnDone, "one", limited("0.2"), reply{Text: "Yes."})
		requests := r.server.Requests()
		r.equal(requests[1].Time.Sub(requests[0].Time) >= 200*time.Millisecond, true)

		r.send("two", limited(time.Now().Add(299*time.Second).UTC().Format(http.TimeFormat)))
		r.has(r.await(func(v view) bool { return v.Delay != "" }).Delay, "rate limit", "Trying again in 4m", "attempt 2 of 8")
		must(0, r.Stop(t.Context(), "shop", r.id))

		r.has(r.turn(api.TurnFailed, "three", limited("7200")).text, "wait of 2h")
		r.has(r.turn(api.TurnFailed, "four", reply{Status: 429, Body: chatmodel.Error("insufficient_quota", "Pay.")}).text, "no credit")
		r.equal(len(r.server.Requests()), 5)
	})
}

func TestOverloadAndCutStreamsAreRetriedWithoutATrace(t *testing.T) {
	withEachAPI(t, func(r *rig) {
		script := []reply{{Status: 529, Body: chatmodel.Error("overloaded_error", "Overloaded")}, {Status: 502, Body: "<html>Bad gateway</html>"}}
		for _, end := range []chatmodel.End{chatmodel.Overloaded, chatmodel.Closed, chatmodel.Reset} {
			script = append(script, reply{Text: "Broken", Calls: calls{call("write", `{"path": "a", "content": "x"}`)}, End: end})
		}
		r.equal(r.turn(api.TurnDone, "one", append(script, reply{Text: "Whole."})...).text, "Whole.")
		r.equal(r.history(), historyOf(r.server.Requests()[0]))
		r.equal(r.file("a"), "")

		r.has(r.turn(api.TurnFailed, "two", slices.Repeat([]reply{{End: chatmodel.Overloaded}}, 8)...).text, "overloaded")
		r.turn(api.TurnDone, "three", reply{Text: "Back."})
	})
}

func TestLastingFailuresNameTheirCause(t *testing.T) {
	withEachAPI(t, func(r *rig) {
		for words, failure := range map[string]reply{
			"did not accept the key":   {Status: 401, Body: chatmodel.Error("authentication_error", "invalid key")},
			"model 'x' not found":      {Status: 404, Body: `{"error": "model 'x' not found"}`},
			"not answer with a model":  {Status: 200, Header: map[string]string{"Content-Type": "text/html"}, Body: "<p>Welcome"},
			"does not support tools":   {Status: 400, Body: "x does not support tools"},
			"The model's server faile": {Status: 500, Header: map[string]string{"X-Should-Retry": "false"}},
		} {
			r.has(r.turn(api.TurnFailed, "go", failure).text, words)
		}
		r.equal(len(r.server.Requests()), 5)
		r.server.Close()
		r.has(r.turn(api.TurnFailed, "go").text, "does not answer", "Check that it runs")
	})
}

var tooLong = map[api.Provider]reply{
	api.Anthropic: {Status: 400, Body: chatmodel.Error("invalid_request_error", "prompt is too long: 201000 tokens > 200000 maximum")},
	api.OpenAI:    {Status: 400, Body: `{"error": {"message": "Too many tokens.", "code": "context_length_exceeded"}}`},
}

func TestAFullContextIsSummarised(t *testing.T) {
	withEachAPI(t, func(r *rig) {
		full := tooLong[r.model.Provider]
		r.turn(api.TurnDone, "an old wish "+strings.Repeat("la ", 3000), reply{Text: "Granted."})
		v := r.turn(api.TurnDone, "the new wish", reply{Thinking: "Hm.", Calls: calls{call("exec", `{"command": "echo found-it"}`)}},
			full, full, reply{Text: "We found it."}, reply{Thinking: "So.", Calls: calls{call("glob", `{"pattern": "*"}`)}}, reply{Text: "Done."})
		requests := r.server.Requests()
		r.has(requests[4].Body.Raw, "an old wish", "found-it", "bytes left out")
		r.has(r.history(), "We found it.", "the new wish")
		r.lacks(r.history(), "an old wish")
		r.has(v.items[0].Text, "an old wish")

		// A prompt that cannot fit must not spoil the conversation.
		r.has(r.turn(api.TurnFailed, "a huge wish", full, reply{Text: "Wishes."}, full).text, "does not fit")
		r.turn(api.TurnDone, "a small wish", reply{Text: "Granted."})
		r.lacks(r.history(), "a huge wish")
	})
}

func TestAnthropicsOwnLimitsAreUsed(t *testing.T) {
	r := newRig(t, api.Anthropic)
	r.turn(api.TurnDone, "through a gateway", reply{Status: 400, Body: chatmodel.Error("invalid_request_error", "max_tokens: 32000 > 8192")},
		reply{Text: "Cu", End: chatmodel.OutOfContext}, reply{Text: "Summary."}, reply{Text: "Cut."})
	r.equal(r.last().Body.Get("max_tokens").Int(), int64(4096))
	r.has(r.history(), "Summary.")

	r.model.BaseURL = providers[api.Anthropic].url // which the rig leads to its own server
	must(0, r.SetModel("", api.SetChatModel{Model: r.model, Key: madeUpKey}))
	r.turn(api.TurnDone, "direct", reply{Input: chatmodel.Window * 9 / 10, Calls: calls{call("glob", `{"pattern": "*"}`)}},
		reply{Text: "In time."}, reply{Text: "Done."})
	r.equal(r.last().Body.Get("[max_tokens,thinking.type]").Raw, `[20000,"adaptive"]`)
	r.has(r.history(), summaryStart[:20], "In time.")
}
