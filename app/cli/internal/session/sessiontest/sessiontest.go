// Package sessiontest gives tests a session whose input is a string and whose output is kept.
package sessiontest

import (
	"path/filepath"
	"strings"
	"testing"

	"paddock/app/cli/internal/session"
	"paddock/backend/client"
	"paddock/backend/home"
)

// Printed is what a session has written.
type Printed struct{ Stdout, Stderr strings.Builder }

// New returns a session with no terminal. It has no service and cannot start one, so every call fails.
func New(t *testing.T, stdin string, args ...string) (*session.Session, *Printed) {
	t.Helper()
	service, printed := client.New(home.At(t.TempDir()), "cli"), new(Printed)
	service.Program = filepath.Join(t.TempDir(), "missing")
	return session.New(service, append([]string{}, args...), strings.NewReader(stdin), &printed.Stdout, &printed.Stderr), printed
}

// Typing returns a session in which a person types those answers, a line each.
func Typing(t *testing.T, answers string) (*session.Session, *Printed) {
	t.Helper()
	c, printed := New(t, answers)
	c.In.Interactive = true
	return c, printed
}

// Message is an error's text, or "" for none.
func Message(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}
