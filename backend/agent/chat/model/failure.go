package model

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"paddock/backend/api"
)

// Remedy is what could fix a Failure.
type Remedy int

// The remedies.
const (
	None Remedy = iota
	// Wait, and ask again.
	Wait
	// Reconnect is Wait for a server that is not there, which seldom repairs itself.
	Reconnect
	// Shorten the conversation.
	Shorten
	// DropThinking from earlier replies.
	DropThinking
)

// Failure is a request that brought no whole reply. Its words may quote the server.
type Failure struct {
	Problem *api.Error
	Remedy  Remedy
	// After is the pause that the server asked for.
	After  time.Duration
	Status int
	said   string
}

func (f *Failure) Error() string { return f.Problem.Error() }
func (f *Failure) Unwrap() error { return f.Problem }

func final(code api.Code, message, next string) *Failure {
	return &Failure{Problem: &api.Error{Code: code, Message: message, Next: next}}
}

const tryLater = "Send another message to try again."

var errCut = &Failure{Problem: api.Errorf(api.CodeLost, "The model's reply broke off.").Then(tryLater), Remedy: Wait}

// streamStatus gives an error inside a stream the status that it would have had before the stream began.
var streamStatus = map[string]int{
	"invalid_request_error": 400, "authentication_error": 401, "billing_error": 402, "permission_error": 403, "not_found_error": 404,
	"request_too_large": 413, "rate_limit_error": 429, "rate_limit_exceeded": 429, "insufficient_quota": 429, "overloaded_error": 529,
	"invalid_prompt": 400, "context_length_exceeded": 400,
}

func streamFailure(event string) *Failure {
	kind, code := gjson.Get(event, "error.type"), gjson.Get(event, "error.code")
	return refusal(cmp.Or(streamStatus[code.Str], streamStatus[kind.Str], int(code.Int()), http.StatusInternalServerError),
		http.Header{}, event)
}

// fullContext is how servers say that a request does not fit. Bedrock's "too many tokens" is a rate limit.
var fullContext = []string{
	"prompt is too long", "context_length", "context length", "context window", "context size", "context limit", "exceed_context",
	"exceeds the maximum number of tokens", // Gemini
	"maximum prompt length",                // xAI
	"input is too long",                    // Bedrock
	"exceeded model token limit",           // Kimi
	"reduce the length of the messages",    // Groq
	"prompt exceeds max length",            // Z.ai
	"range of input length",                // Qwen
}

// refusal words a server's error. Few servers give a full context a code, so their words are read too.
func refusal(status int, header http.Header, body string) *Failure {
	said := ""
	for _, path := range []string{"error.message", "0.error.message", "error", "message", "detail"} {
		said = cmp.Or(said, gjson.Get(body, path).Str)
	}
	if text := strings.TrimSpace(body); said == "" && !strings.HasPrefix(text, "<") {
		said = text
	}
	f := &Failure{Status: status, After: retryAfter(header), said: strings.ToLower(body)}
	word := func(code api.Code, cause, next string) {
		if said != "" {
			cause += fmt.Sprintf(" It said: “%.500s”", said)
		}
		f.Problem = &api.Error{Code: code, Message: cause, Next: next}
	}
	switch {
	case status == 402 || f.mentions("insufficient_quota", "spend_limit_reached", "credit balance"):
		word(api.CodeForbidden, "The account has no credit left.", "See its billing with the provider.")
	case status == 429 && f.mentions("request too large"): // no wait helps: it is more than a whole minute's tokens
		f.Remedy = Shorten
		word(api.CodeTooLarge, "The request is larger than the account's rate limit.", "Send less at once, or raise the limit with the provider.")
	case status == 429:
		f.Remedy = Wait
		word(api.CodeUnavailable, "The provider's rate limit is reached.", tryLater)
	case status == 413 || f.mentions(fullContext...):
		f.Remedy = Shorten
		word(api.CodeTooLarge, "The request does not fit in the model's context.", "Send less at once, or choose a model with a larger context.")
	case f.mentions(api.WorkspaceHeader):
		word(api.CodeInvalid, "This key needs the id of a workspace, which the Claude Console shows under Settings.",
			"Store the key again, giving that id, with `paddock secret set anthropic --workspace ID`.")
	case status == 401 || status == 403:
		word(api.CodeForbidden, "The model's server did not accept the key, or wants one.",
			"Store a key for its host with `paddock secret set`.")
	case status == 404:
		word(api.CodeNotFound, "The server has no such model or address.",
			"Check the model's name and the base URL; an OpenAI-compatible one mostly ends in /v1.")
	case status == 503 || status == 529:
		f.Remedy = Wait
		word(api.CodeUnavailable, "The model is overloaded.", tryLater)
	case status == 408 || status == 409 || status >= 500:
		f.Remedy = Wait
		word(api.CodeUnavailable, fmt.Sprintf("The model's server failed (%d).", status), tryLater)
	default:
		if f.mentions("thinking", "signature", "encrypted", reasoningContent) {
			f.Remedy = DropThinking
		}
		word(api.CodeInvalid, fmt.Sprintf("The model's server refused the request (%d).", status),
			"Check that the model can use tools, or start a new conversation.")
	}
	if f.Remedy == Wait && header.Get("X-Should-Retry") == "false" {
		f.Remedy = None
	}
	return f
}

func (f *Failure) mentions(words ...string) bool {
	for _, word := range words {
		if strings.Contains(f.said, word) {
			return true
		}
	}
	return false
}

// objectsTo reports whether a server turned a request down over that parameter.
func objectsTo(err error, parameter string) bool {
	f, ok := errors.AsType[*Failure](err)
	return ok && f.Remedy != Shorten && (f.Status == 400 || f.Status == 422) && f.mentions(parameter)
}

func retryAfter(header http.Header) time.Duration {
	seconds, err := strconv.ParseFloat(header.Get("Retry-After"), 64)
	if millis, noMillis := strconv.ParseFloat(header.Get("Retry-After-Ms"), 64); noMillis == nil {
		seconds, err = millis/1000, nil
	}
	if date, noDate := http.ParseTime(header.Get("Retry-After")); err != nil && noDate == nil {
		seconds = time.Until(date).Seconds()
	}
	if seconds > 0 {
		return time.Duration(min(seconds, 1e6) * float64(time.Second))
	}
	return 0
}

// explain turns what an SDK returns into a Failure.
func explain(ctx context.Context, server Server, err error) error {
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if f, ok := errors.AsType[*Failure](err); ok {
		return f
	}
	if problem, ok := errors.AsType[*api.Error](err); ok {
		return &Failure{Problem: problem}
	}
	if untrusted, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return final(api.CodeUnavailable, fmt.Sprintf("The certificate of %s is not trusted: %v.", server.BaseURL, untrusted.Err),
			"Add its authority to this computer's, and restart Paddock.")
	}
	sending, ok := errors.AsType[*url.Error](err)
	if !ok {
		return errCut
	}
	f := final(api.CodeUnavailable, fmt.Sprintf("The model's server at %s does not answer: %v.", server.BaseURL, sending.Err),
		"Check that it runs, and the base URL.")
	f.Remedy = Wait
	if step, ok := errors.AsType[*net.OpError](err); ok && step.Op != "read" && step.Op != "write" || errors.Is(err, http.ErrSchemeMismatch) {
		f.Remedy = Reconnect
	}
	return f
}
