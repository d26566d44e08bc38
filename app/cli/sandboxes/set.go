package sandboxes

import (
	"strings"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/describe"
	"paddock/app/cli/internal/flags"
	"paddock/app/cli/internal/patharg"
	"paddock/app/cli/internal/session"
	"paddock/app/cli/projectsetup"
	"paddock/backend/api"
)

func setCommand(c *session.Session) *cobra.Command {
	change := api.ChangeSandbox{Env: map[string]string{}}
	var shares api.ChangeShares
	var yes *bool
	cmd := &cobra.Command{Use: "set NAME", Short: "Change a sandbox, keeping what is in it", Args: cobra.ExactArgs(1),
		ValidArgsFunction: c.CompleteSandbox,
		RunE: func(cmd *cobra.Command, args []string) error {
			before, err := c.Sandbox(cmd.Context(), args[0])
			if err == nil && c.Flag("trust") == "true" {
				change.FromFolder, err = projectsetup.Follow(cmd.Context(), c, before)
			}
			if err != nil {
				return err
			}
			if cmd.Flags().Changed("workdir") {
				if shares.Workdir, err = patharg.Shared(shares.Workdir, c.OnServer); err != nil {
					return err
				}
			}
			sandbox, err := Change(cmd.Context(), c, args[0], change, shares, *yes)
			if err != nil {
				return err
			}
			warnUncapped(c.Out, change.ChangeCaps, sandbox)
			if change.Setup != nil || sandbox.Setup != nil && (before.Setup == nil || before.Setup.Run != sandbox.Setup.Run) {
				return projectsetup.ReportOnceDone(cmd.Context(), c, sandbox, projectsetup.Sentence)
			}
			rest := describeChange(change.ChangeCaps, sandbox) + describe.Browser(sandbox) + describe.Lifetime(sandbox)
			return c.Out.Result(sandbox, "%s: commands %s, network %s%s", sandbox.Name, sandbox.Approval, sandbox.Net, rest)
		}}
	flags.Caps(cmd, &change.CPUs, &change.Memory, &change.Pids, &change.Disk)
	flags.Approval(cmd, &change.Approval)
	flags.Patterns(cmd, &change.Allow, &change.Deny)
	flags.Env(c, cmd, change.Env)
	cmd.Flags().Var(flags.OptionalText("COMMAND", &change.Setup), "setup", flags.SetupHelp+"; '' removes it")
	flags.Switch(cmd, &change.Browser, "browser", flags.BrowserHelp)
	flags.Net(cmd, &change.Net)
	flags.Lifetime(cmd, &change.ChangeLifetime)
	flags.Switch(cmd, &change.SSHAgent, "ssh-agent", flags.SSHAgentHelp)
	cmd.Flags().StringVar(&shares.Workdir, "workdir", "", "start commands, shells and the agent in `FOLDER`, which is one of its own")
	flags.OnServer(c, cmd)
	flags.Hide(cmd, &shares.Hide)
	flags.Show(cmd, &shares.Show)
	cmd.Flags().StringArrayVar(&shares.Unshow, "unshow", nil, "take back a --show `GLOB`; may be repeated")
	cmd.Flags().StringArrayVar(&shares.Unhide, "unhide", nil, "stop hiding `GLOB`; may be repeated")
	flags.Switch(cmd, &shares.ShareDeps, "share-deps", flags.ShareDepsHelp)
	flags.Switch(cmd, &change.Containers, "containers", strings.TrimSuffix(flags.ContainersHelp, "."))
	flags.Switch(cmd, &change.Unprotected, "unprotected", flags.UnprotectedHelp)
	flags.Switch(cmd, &change.Unattended, "unattended", flags.UnattendedHelp)
	flags.Image(cmd, &change.Image)
	flags.Trust(cmd)
	yes = flags.Yes(cmd)
	return cmd
}
