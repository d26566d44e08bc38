package link

import (
	"slices"
	"strings"

	"paddock/backend/api"
)

const (
	maxErrorText = 8 << 10
	maxValues    = 1 << 20 // in one reply
)

// guestCodes are those that a guest's error may have. Clients act on the others, as by asking for a new token.
var guestCodes = []api.Code{
	api.CodeInvalid, api.CodeForbidden, api.CodeNotFound, api.CodeConflict, api.CodeTooLarge, api.CodeLost, api.CodeInternal,
}

// sanitizeError bounds a peer's error, which may end up in the state that every client gets.
func sanitizeError(failure *api.Error) *api.Error {
	clip := func(text string) string { return strings.ToValidUTF8(text[:min(len(text), maxErrorText)], "") }
	if !slices.Contains(guestCodes, failure.Code) {
		failure.Code = api.CodeUnavailable
	}
	return &api.Error{Code: failure.Code, Message: clip(failure.Message), Next: clip(failure.Next)}
}

// tooManyValues reports whether JSON has too many values to decode: the three bytes of "{}," can become hundreds.
func tooManyValues(encoded []byte) bool {
	if len(encoded) <= maxValues {
		return false
	}
	values, quoted := 0, false
	for i := 0; i < len(encoded); i++ {
		switch c := encoded[i]; {
		case c == '"':
			quoted = !quoted
		case quoted && c == '\\':
			i++
		case !quoted && c == ',':
			values++
		}
	}
	return values > maxValues
}
