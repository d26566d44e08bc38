// Package exit chooses the status with which paddock ends.
package exit

import (
	"context"
	"errors"
	"fmt"

	"paddock/backend/api"
)

// The statuses of paddock's own. A program in a sandbox may end with any.
const (
	Failed      = 1
	BadUsage    = 2
	NotStarted  = 125
	Interrupted = 130
)

// Error is an error that has its own status. Without a cause it prints nothing.
type Error struct {
	Status int
	Cause  error
}

func (e Error) Error() string { return fmt.Sprint(e.Cause) }

// Usage marks an error as a mistake in the command line.
func Usage(cause error) error { return Error{BadUsage, cause} }

// Usagef words a mistake in the command line.
func Usagef(format string, args ...any) error { return Usage(fmt.Errorf(format, args...)) }

// NeverRan marks an error that kept a program in a sandbox from starting, unless it has a status already.
func NeverRan(err error) error {
	if _, own := errors.AsType[Error](err); own {
		return err
	}
	return Error{NotStarted, err}
}

// PassOn ends paddock as a program in a sandbox ended.
func PassOn(code int, err error) error {
	switch {
	case errors.Is(err, context.Canceled):
		return Error{Status: Interrupted}
	case api.HasCode(err, api.CodeLost): // it may have run
		return err
	case err != nil:
		return NeverRan(err)
	case code != 0:
		return Error{Status: code}
	}
	return nil
}

// For gives a command's result its status. Any error before the command line is parsed is a mistake in it.
func For(err error, parsed bool) Error {
	failure, own := errors.AsType[Error](err)
	switch {
	case own, err == nil:
	case parsed:
		failure = Error{Failed, err}
	default:
		failure = Error{BadUsage, err}
	}
	if errors.Is(failure.Cause, context.Canceled) {
		failure.Cause = errors.New("cancelled")
	}
	return failure
}
