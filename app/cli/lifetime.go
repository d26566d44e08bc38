package main

import (
	"github.com/spf13/cobra"

	"paddock/backend/api"
	"paddock/backend/text/quantity"
	"paddock/backend/text/visible"
)

func lifetimeFlags(cmd *cobra.Command, change *api.ChangeLifetime) {
	switchFlag(cmd, &change.Ephemeral, "ephemeral", "remove it when it stops, unless it holds work that is not applied")
	cmd.Flags().Var(parsedFlag{"DURATION", func(text string) error {
		_, err := quantity.Duration(text)
		change.Idle = text
		return err
	}}, "idle", "stop it after this long unused, such as 30m, or off; never while an agent works")
}

// describeLifetime ends a sentence about a sandbox.
func describeLifetime(sandbox api.Sandbox) (text string) {
	if sandbox.Idle != "" {
		text += ", stops when idle for " + sandbox.Idle
	}
	if sandbox.Ephemeral {
		text += ", ephemeral"
	}
	return text
}

// noteStop says what became of a sandbox when it stopped, if that is more than was asked for.
func (c *cli) noteStop(sandbox api.Sandbox) {
	switch {
	case c.json:
	case sandbox.Removed:
		note("%s was ephemeral, so it is removed.", sandbox.Name)
	case sandbox.StopNote != "":
		note("%s: %s", sandbox.Name, visible.Text(sandbox.StopNote))
	}
}

// checkEphemeral keeps `run --ephemeral` from dooming the home of a sandbox that was made to last.
func checkEphemeral(sandbox api.Sandbox, request api.CreateSandbox) error {
	if request.Ephemeral == nil || !*request.Ephemeral || sandbox.Ephemeral {
		return nil
	}
	return api.Errorf(api.CodeConflict, "The sandbox %s has this folder already, and is not ephemeral.", sandbox.Name).
		Then("Make another with --name, or change it with `paddock set %s --ephemeral`.", sandbox.Name)
}
