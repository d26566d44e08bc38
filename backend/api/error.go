package api

import (
	"errors"
	"fmt"
)

// Code tells kinds of Error apart, so that nobody has to match on text.
type Code string

// The codes of an Error.
const (
	CodeInvalid      Code = "invalid"
	CodeUnauthorized Code = "unauthorized"
	CodeForbidden    Code = "forbidden"
	CodeNotFound     Code = "not_found"
	CodeConflict     Code = "conflict"
	CodeUnconfirmed  Code = "unconfirmed" // nothing was done: the message is a warning that the person must accept
	CodeUnapplied    Code = "unapplied"   // a copy holds work that would be lost; force goes on regardless
	CodeUnprotected  Code = "unprotected" // what the sandbox would change could not be undone, and the person has not agreed to that
	CodeTooLarge     Code = "too_large"
	CodeNoEngine     Code = "no_engine"
	CodeNoImage      Code = "no_image"
	CodeNoRegistry   Code = "no_registry"
	CodeUnavailable  Code = "unavailable"
	CodeLost         Code = "lost" // a connection broke: what was asked may have happened
	CodeInternal     Code = "internal"
)

// Error is a failure worded for a person: its cause, and what to do about it.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message" doc:"The cause, as a sentence."`
	Next    string `json:"next,omitempty" doc:"The next step, as a sentence."`
}

// Errorf makes an Error. Add the next step with Then.
func Errorf(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Then returns a copy of e that names the next step.
func (e *Error) Then(format string, args ...any) *Error {
	return &Error{Code: e.Code, Message: e.Message, Next: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string {
	if e.Next == "" {
		return e.Message
	}
	return e.Message + " " + e.Next
}

// AsError finds the Error in err's chain, or presents err as an internal one.
func AsError(err error) *Error {
	if worded, ok := errors.AsType[*Error](err); ok {
		return worded
	}
	return Errorf(CodeInternal, "Something unexpected happened: %v.", err).Then("Try again, or run `paddock doctor`.")
}

// HasCode reports whether err is an Error with that code.
func HasCode(err error, code Code) bool {
	worded, ok := errors.AsType[*Error](err)
	return ok && worded.Code == code
}
