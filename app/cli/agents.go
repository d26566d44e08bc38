package main

import (
	"cmp"
	"context"
	"slices"

	"github.com/spf13/cobra"

	"paddock/backend/api"
	"paddock/backend/client"
	"paddock/backend/text/visible"
)

var gateWords = map[api.AgentGate]string{
	api.GatePinned: "checked", api.GateSwitchable: "checked, unless it switches that off", api.GateNone: "not checked",
}

func (c *cli) agentCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "agent", Short: "List, install and update terminal agents, store their keys, and copy in your set-up", Args: cobra.NoArgs, RunE: c.listAgents}
	list := &cobra.Command{Use: "ls", Short: "List the agents", Args: cobra.NoArgs, RunE: c.listAgents}
	cmd.AddCommand(engineFlag(list), engineFlag(c.installAgentCommand()), c.agentKeyCommand(), c.bringCommand())
	return cmd
}

func (c *cli) listAgents(cmd *cobra.Command, _ []string) error {
	catalog, err := c.Agents(cmd.Context(), endpoint())
	if err != nil {
		return err
	}
	err = printList(c, catalog.Agents, "", []string{"ID", "NAME", "INSTALLED", "COMMANDS"}, func(a api.InstalledAgent) []string {
		installed := map[bool]string{true: cmp.Or(a.Version, "yes"), false: "no"}[a.Installed]
		if catalog.Problem != nil {
			installed = "unknown"
		}
		return []string{a.ID, a.Title, installed, gateWords[a.Gate]}
	})
	for _, broken := range catalog.Broken {
		note("Passed over %s: %s", visible.Text(broken.Folder), visible.Text(broken.Problem))
	}
	if catalog.Problem != nil {
		note("%s", visible.Text(catalog.Problem.Error()))
	}
	if !c.json {
		note("The rules are a check on an agent that cooperates; the container is the boundary.\nYour own agents go in %s.", visible.Text(catalog.Folder))
	}
	return err
}

func (c *cli) installAgentCommand() *cobra.Command {
	var request api.InstallAgent
	cmd := &cobra.Command{
		Use: "install AGENT", Aliases: []string{"update"}, Short: "Install or update an agent, for new sandboxes or in one that runs",
		Args: cobra.ExactArgs(1), ValidArgsFunction: c.completeAgent,
	}
	cmd.Flags().StringVar(&request.Sandbox, "sandbox", "", "install it in the sandbox `NAME`, which keeps all that it has")
	cmd.Flags().StringVar(&request.Version, "version", "", "install this `VERSION`, not the newest")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		request.Endpoint = endpoint()
		stop := c.showDownload(ctx, request.Sandbox)
		installed, err := c.InstallAgent(ctx, args[0], request)
		stop()
		if ctx.Err() != nil {
			c.cancelInstall(context.WithoutCancel(ctx), args[0], request.Sandbox)
		}
		if err != nil {
			return err
		}
		what := installed.Title
		if installed.Version != "" {
			what += " " + installed.Version
		}
		if request.Sandbox != "" {
			return c.report(installed, "%s has %s. If it is running there, leave it and start it again.", request.Sandbox, what)
		}
		return c.report(installed, "New sandboxes get %s. For one that exists, add --sandbox NAME.", what)
	}
	return cmd
}

func (c *cli) cancelInstall(ctx context.Context, id, sandbox string) {
	state, _ := c.State(ctx) // with no service there is no job
	for _, job := range state.Jobs {
		if job.Agent == id && job.Sandbox == sandbox {
			_ = c.CancelJob(ctx, job.ID) // it may have ended
		}
	}
}

func (c *cli) agentKeyCommand() *cobra.Command {
	var key api.AgentKey
	cmd := &cobra.Command{
		Use: "key AGENT", Short: "Store an agent's key for every sandbox, from standard input", Args: cobra.ExactArgs(1), ValidArgsFunction: c.completeAgent,
	}
	cmd.Flags().StringVar(&key.BaseURL, "base-url", "", "reach the model at this `URL`")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if key.Key, err = readKey(cmd.Context(), "Key or token:"); err == nil {
			err = c.SetAgentKey(cmd.Context(), args[0], key)
		}
		if err != nil {
			return err
		}
		return c.report(map[string]string{"agent": args[0]}, "The key is stored. %s uses it from its next start.", args[0])
	}
	return cmd
}

func (c *cli) completeAgent(cmd *cobra.Command, args []string, _ string) (ids []string, _ cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveDefault
	}
	state, _ := c.State(cmd.Context()) // else there is nothing to offer
	for _, agent := range state.Agents {
		ids = append(ids, agent.ID)
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}

// checkAgent refuses an agent that the service does not have, as wrong usage.
func (c *cli) checkAgent(ctx context.Context, id string) error {
	state, err := c.State(ctx)
	if err != nil || slices.ContainsFunc(state.Agents, func(a api.Agent) bool { return a.ID == id }) {
		return nil // what follows reports a service that is away
	}
	catalog, err := c.Agents(ctx, endpoint()) // it may be new
	if err != nil || slices.ContainsFunc(catalog.Agents, func(a api.InstalledAgent) bool { return a.ID == id }) {
		return nil
	}
	for _, broken := range catalog.Broken {
		if broken.ID == id {
			return neverRan(api.Errorf(api.CodeInvalid, "The agent in %s cannot be used. %s", broken.Folder, broken.Problem))
		}
	}
	choices := "shell"
	for _, agent := range slices.Backward(catalog.Agents) {
		choices = agent.ID + " or " + choices
	}
	return exit{statusUsage, api.Errorf(api.CodeInvalid, "Paddock has no agent named %.80q.", id).Then("Choose %s.", choices)}
}

func describeAgent(s api.Sandbox) string {
	if doing := client.Doing(s); doing != "" {
		return s.Agent + ", " + doing
	}
	return s.Agent
}
