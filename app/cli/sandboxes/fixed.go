package sandboxes

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/flags"
	"paddock/app/cli/internal/session"
	"paddock/backend/api"
)

// fixed is what a sandbox keeps for life. An empty field was not asked for.
type fixed struct {
	isolation api.Isolation
	project   string
}

// keepsFixed lets `set` take the flags of `create` that cannot change, and checks them before anything else does.
func keepsFixed(c *session.Session, cmd *cobra.Command) *cobra.Command {
	var asked fixed
	run := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if c.Engine != "" || asked != (fixed{}) {
			sandboxes, err := c.Sandboxes(cmd.Context())
			if at := slices.IndexFunc(sandboxes, func(s api.Sandbox) bool { return strings.EqualFold(s.Name, args[0]) }); at >= 0 {
				if err = CheckEngine(c, sandboxes[at]); err == nil {
					err = asked.check(sandboxes[at])
				}
			}
			if err != nil {
				return err
			}
		}
		return run(cmd, args)
	}
	set := flags.Engine(c, cmd).Flags()
	set.Lookup("engine").Usage = "fail unless it is on this engine; a sandbox cannot move"
	set.Var(flags.OneOf(&asked.isolation, api.Container, api.Host), "isolation", "fail unless it is isolated so; that cannot change")
	set.StringVar(&asked.project, "project", "", "fail unless it is of the project `NAME`; that cannot change")
	return cmd
}

func (f fixed) check(sandbox api.Sandbox) error {
	switch {
	case f.isolation != "" && f.isolation != sandbox.Isolation:
		return api.Errorf(api.CodeConflict, "The sandbox %s has %s isolation, and that cannot change.", sandbox.Name, sandbox.Isolation).
			Then("Make another on the same folders, with a name of its own and `--isolation %s`.", f.isolation)
	case f.project != "" && f.project != sandbox.Project:
		return api.Errorf(api.CodeConflict, "The sandbox %s is of the project %s, and cannot move to another.", sandbox.Name, sandbox.Project).
			Then("Make another with `paddock create NAME --project %.63q`.", f.project)
	}
	return nil
}

// CheckEngine refuses an --engine that is not the sandbox's own.
func CheckEngine(c *session.Session, sandbox api.Sandbox) error {
	if c.Engine == "" || sandbox.Engine == "" || c.Engine == sandbox.Engine {
		return nil
	}
	return api.Errorf(api.CodeConflict, "The sandbox %s is on %s, and cannot move to %s.", sandbox.Name,
		sandbox.Engine.Title(), c.Engine.Title()).
		Then("Make another there, with a name of its own and `--engine %s`.", c.Engine)
}
