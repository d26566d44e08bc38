package session

import "github.com/spf13/cobra"

// CompleteSandbox offers the names of sandboxes, and never starts the service to do so.
func (c *Session) CompleteSandbox(cmd *cobra.Command, _ []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	if c.Serving(cmd.Context()) {
		sandboxes, _ := c.At(c.Remote).Sandboxes(cmd.Context())
		for _, sandbox := range sandboxes {
			names = append(names, sandbox.Name)
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

// CompleteAgent offers the ids of agents, as the first argument.
func (c *Session) CompleteAgent(cmd *cobra.Command, args []string, _ string) (ids []string, _ cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveDefault
	}
	state, _ := c.State(cmd.Context()) // else there is nothing to offer
	for _, agent := range state.Agents {
		ids = append(ids, agent.ID)
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}

// CompleteRemote offers the names of remotes.
func (c *Session) CompleteRemote(cmd *cobra.Command, _ []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	if c.Serving(cmd.Context()) {
		remotes, _ := c.Remotes(cmd.Context()) // nothing to offer
		for _, remote := range remotes {
			names = append(names, remote.Name)
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
