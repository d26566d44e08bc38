// Package model speaks to a model's server through its provider's SDK, and
// hands back replies and failures in one form for all.
package model

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"

	"paddock/backend/agent/toolspec"
	"paddock/backend/api"
)

// Client is one model on one server. It makes one request at a time.
type Client interface {
	// Stream asks once. It calls grew for each new block and whenever one grows.
	// The reply holds what had arrived even when there is an error, which is a *Failure unless ctx has ended.
	Stream(ctx context.Context, request Request, grew func(index int, block *Block)) (*Reply, error)
	// Models lists the server's models.
	Models(ctx context.Context) ([]string, error)
	// Window is how many tokens a request can hold, or 0 if the server does not say.
	Window(ctx context.Context) int64
}

// Server is where a model is, and how to get there.
type Server struct {
	api.ChatModel
	Key string
	// Workspace goes with an Anthropic key that is bound to none.
	Workspace string
	// Official says that it is the provider's own, which has all of the API.
	Official  bool
	Transport http.RoundTripper
}

// New returns a Client. It takes nothing from the environment, unlike the SDKs' own constructors.
func New(server Server) Client {
	if server.Provider == api.Anthropic {
		return newAnthropic(server)
	}
	return newOpenAI(server)
}

// Request is a conversation so far.
type Request struct {
	System   string
	Messages []Message
	Tools    []toolspec.Spec
}

// Message is the user's text, or one of the model's replies with the results of its calls.
type Message struct {
	User  string
	Parts []Part
}

// Part is text, thinking or a call.
type Part struct {
	Kind api.ItemKind
	// Text is, for a call, its arguments.
	Text string
	// Seal is what the provider wants back unchanged, such as a signature.
	Seal     string
	Redacted bool
	ID, Tool string
	Result   string
	Failed   bool
}

// arguments are a call's as every server accepts them in a history: a JSON object.
func (p Part) arguments() json.RawMessage {
	text := strings.TrimSpace(p.Text)
	switch {
	case text == "":
		return json.RawMessage("{}")
	case text[0] == '{' && json.Valid([]byte(text)):
		return json.RawMessage(text)
	}
	wrapped, _ := json.Marshal(map[string]string{"INVALID_JSON": text[:min(len(text), 1000)]}) // a string always encodes
	return wrapped
}
