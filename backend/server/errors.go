package server

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"strings"
	"sync"

	"github.com/danielgtaylor/huma/v2"

	"paddock/backend/api"
)

// statusError is an api.Error that knows its HTTP status.
type statusError api.Error

func (e *statusError) Error() string { return (*api.Error)(e).Error() }

// GetStatus makes it a huma.StatusError.
func (e *statusError) GetStatus() int {
	switch e.Code {
	case api.CodeInvalid:
		return http.StatusBadRequest
	case api.CodeUnauthorized:
		return http.StatusUnauthorized
	case api.CodeForbidden:
		return http.StatusForbidden
	case api.CodeNotFound:
		return http.StatusNotFound
	case api.CodeConflict, api.CodeUnconfirmed, api.CodeUnapplied, api.CodeUnprotected, api.CodeNotSent, api.CodeNoImage:
		return http.StatusConflict
	case api.CodeTooLarge:
		return http.StatusRequestEntityTooLarge
	case api.CodeInternal:
		return http.StatusInternalServerError
	default:
		return http.StatusServiceUnavailable
	}
}

func worded(err error) *statusError {
	if errors.Is(err, context.Canceled) {
		err = api.Errorf(api.CodeConflict, "It was cancelled.").Then("Try again when you are ready.")
	}
	failure := api.AsError(err)
	if failure.Code == api.CodeInternal {
		slog.Error("a request failed", "error", err)
	}
	return (*statusError)(failure)
}

func refuse(w http.ResponseWriter, err error) {
	failure := worded(err)
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(failure.GetStatus())
	_ = json.NewEncoder(w).Encode(failure) // the caller may be gone
}

var configureHuma = sync.OnceFunc(func() {
	huma.DefaultArrayNullable = false
	huma.NewError = func(status int, message string, causes ...error) huma.StatusError {
		if status == http.StatusRequestEntityTooLarge {
			return worded(api.Errorf(api.CodeTooLarge, "The request is too large (%s).", message).Then("Send less at once."))
		}
		// The values are left out: one could be a key.
		var details []string
		for _, cause := range causes {
			if detail, ok := errors.AsType[*huma.ErrorDetail](cause); ok {
				details = append(details, strings.TrimPrefix(strings.TrimPrefix(detail.Location, "body.")+": ", "body: ")+detail.Message)
			}
		}
		if len(details) > 0 {
			message = strings.Join(details, "; ")
		}
		return worded(api.Errorf(api.CodeInvalid, "The request is not valid (%s).", message).Then("Correct it, and try again."))
	}
})
