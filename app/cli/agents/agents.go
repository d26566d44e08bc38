package agents

import (
	"cmp"
	"context"
	"io/fs"
	"slices"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/exit"
	"paddock/app/cli/internal/flags"
	"paddock/app/cli/internal/output"
	"paddock/app/cli/internal/progress"
	"paddock/app/cli/internal/session"
	definitions "paddock/assets/agents"
	"paddock/backend/api"
	"paddock/backend/text/visible"
)

var gateWords = map[api.AgentGate]string{
	api.GatePinned: "checked", api.GateSwitchable: "checked, unless it switches that off", api.GateNone: "not checked",
}

func agentCommand(c *session.Session) *cobra.Command {
	run := func(cmd *cobra.Command, _ []string) error { return listAgents(cmd.Context(), c) }
	cmd := &cobra.Command{
		Use: "agent", Short: "List, install and update terminal agents, store their keys, and copy in your set-up", Args: cobra.NoArgs, RunE: run,
	}
	list := &cobra.Command{Use: "ls", Short: "List the agents", Args: cobra.NoArgs, RunE: run}
	cmd.AddCommand(flags.Engine(c, list), flags.Engine(c, installAgentCommand(c)), agentKeyCommand(c), bringCommand(c))
	return cmd
}

func listAgents(ctx context.Context, c *session.Session) error {
	catalog, err := c.Agents(ctx, c.Endpoint())
	if err != nil {
		return err
	}
	err = output.List(c.Out, catalog.Agents, "", []string{"ID", "NAME", "INSTALLED", "COMMANDS"}, func(a api.InstalledAgent) []string {
		installed := map[bool]string{true: cmp.Or(a.Version, "yes"), false: "no"}[a.Installed]
		if catalog.Problem != nil {
			installed = "unknown"
		}
		return []string{a.ID, a.Title, installed, gateWords[a.Gate]}
	})
	for _, broken := range catalog.Broken {
		c.Out.Note("Passed over %s: %s", visible.Text(broken.Folder), visible.Text(broken.Problem))
	}
	if catalog.Problem != nil {
		c.Out.Note("%s", visible.Text(catalog.Problem.Error()))
	}
	if !c.Out.JSON {
		c.Out.Note("The rules are a check on an agent that cooperates; the container is the boundary.\nYour own agents go in %s.",
			visible.Text(catalog.Folder))
	}
	return err
}

func installAgentCommand(c *session.Session) *cobra.Command {
	var request api.InstallAgent
	cmd := &cobra.Command{
		Use: "install AGENT", Aliases: []string{"update"}, Short: "Install or update an agent, for new sandboxes or in one that runs",
		Args: cobra.ExactArgs(1), ValidArgsFunction: c.CompleteAgent,
	}
	cmd.Flags().StringVar(&request.Sandbox, "sandbox", "", "install it in the sandbox `NAME`, which keeps all that it has")
	cmd.Flags().StringVar(&request.Version, "version", "", "install this `VERSION`, not the newest")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		request.Endpoint = c.Endpoint()
		stop := progress.ShowDownload(ctx, c, request.Sandbox)
		installed, err := c.InstallAgent(ctx, args[0], request)
		stop()
		if ctx.Err() != nil {
			cancelInstall(context.WithoutCancel(ctx), c, args[0], request.Sandbox)
		}
		if err != nil {
			return err
		}
		what := installed.Title
		if installed.Version != "" {
			what += " " + installed.Version
		}
		if request.Sandbox != "" {
			return c.Out.Result(installed, "%s has %s. If it is running there, leave it and start it again.", request.Sandbox, what)
		}
		return c.Out.Result(installed, "New sandboxes get %s. For one that exists, add --sandbox NAME.", what)
	}
	return cmd
}

func cancelInstall(ctx context.Context, c *session.Session, id, sandbox string) {
	state, _ := c.State(ctx) // with no service there is no job
	for _, job := range state.Jobs {
		if job.Agent == id && job.Sandbox == sandbox {
			_ = c.CancelJob(ctx, job.ID) // it may have ended
		}
	}
}

func agentKeyCommand(c *session.Session) *cobra.Command {
	var key api.AgentKey
	cmd := &cobra.Command{
		Use: "key AGENT", Short: "Store an agent's key for every sandbox, from standard input", Args: cobra.ExactArgs(1),
		ValidArgsFunction: c.CompleteAgent,
	}
	cmd.Flags().StringVar(&key.BaseURL, "base-url", "", "reach the model at this `URL`")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if key.Key, err = c.In.Key(cmd.Context(), "API key:"); err == nil {
			err = c.SetAgentKey(cmd.Context(), args[0], key)
		}
		if err != nil {
			return err
		}
		return c.Out.Result(map[string]string{"agent": args[0]}, "The key is stored. %s uses it from its next start.", args[0])
	}
	return cmd
}

// Check refuses an agent that the service does not have, as wrong usage.
func Check(ctx context.Context, c *session.Session, id string) error {
	builtIn, _ := definitions.Files.ReadDir(".")
	if slices.ContainsFunc(builtIn, func(folder fs.DirEntry) bool { return folder.Name() == id }) {
		return nil
	}
	state, err := c.State(ctx) // only the service knows the person's own
	if err != nil || slices.ContainsFunc(state.Agents, func(a api.Agent) bool { return a.ID == id }) {
		return nil // what follows reports a service that is away
	}
	catalog, err := c.Agents(ctx, c.Endpoint()) // it may be new
	if err != nil || slices.ContainsFunc(catalog.Agents, func(a api.InstalledAgent) bool { return a.ID == id }) {
		return nil
	}
	for _, broken := range catalog.Broken {
		if broken.ID == id {
			return exit.NeverRan(api.Errorf(api.CodeInvalid, "The agent in %s cannot be used. %s", broken.Folder, broken.Problem))
		}
	}
	choices := "shell"
	for _, agent := range slices.Backward(catalog.Agents) {
		choices = agent.ID + " or " + choices
	}
	return exit.Usage(api.Errorf(api.CodeInvalid, "Paddock has no agent named %.80q.", id).Then("Choose %s.", choices))
}
