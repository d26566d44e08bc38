package setup

import (
	"strings"
	"testing"

	"paddock/app/cli/internal/session/sessiontest"
	"paddock/backend/api"
)

// The session has no service, so a fix that is tried fails with CodeUnavailable.
func TestAFixIsTriedOnlyWhenItIsAskedFor(t *testing.T) {
	failed := api.Check{Status: api.Fail, Remedy: &api.Remedy{ID: "x", Command: "true"}}
	warned := api.Check{Status: api.Warn, Remedy: failed.Remedy}
	asRoot := api.Check{Status: api.Fail, Remedy: &api.Remedy{ID: "x", Command: "true", Asks: api.AsksTerminal}}
	for name, test := range map[string]struct {
		check   api.Check
		options FixOptions
		typed   string
		shown   bool
		code    api.Code
	}{
		"no terminal":             {check: failed},
		"named, with no terminal": {check: failed, options: FixOptions{Named: []string{"x"}}, code: api.CodeUnconfirmed},
		"Enter":                   {check: failed, typed: "\n", shown: true},
		"a yes":                   {check: warned, typed: "y\n", shown: true, code: api.CodeUnavailable},
		"--yes":                   {check: failed, options: FixOptions{Yes: true}, shown: true, code: api.CodeUnavailable},
		"--yes and a warning":     {check: warned, options: FixOptions{Yes: true}},
		"--yes and sudo":          {check: asRoot, options: FixOptions{Yes: true}, shown: true, code: api.CodeForbidden},
	} {
		c, printed := sessiontest.New(t, test.typed)
		c.In.Interactive = test.typed != ""
		applied, err := offer(t.Context(), c, test.check, test.options)
		shown := strings.Contains(printed.Stderr.String(), "\n    true\n")
		if applied || shown != test.shown || (err == nil) != (test.code == "") || err != nil && !api.HasCode(err, test.code) {
			t.Errorf("%s: applied %t, shown %t, %v", name, applied, shown, err)
		}
	}
}
