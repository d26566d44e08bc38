package main

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"paddock/backend/api"
)

func (c *cli) createCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "create NAME [FOLDER[:rw|:ro|:copy]...]", Short: "Create and start a sandbox", Args: cobra.MinimumNArgs(1)}
	request := sandboxFlags(cmd)
	c.onServerFlag(cmd)
	cmd.Flags().StringVar(&request.Agent, "agent", "", "the `AGENT` of its Agent tab: claude, codex, gemini, opencode, one of your own, or shell (the default)")
	kinds := bringFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		request.Name = args[0]
		if err := kinds.check(request.Agent); err != nil {
			return err
		}
		if request.Folders, err = c.folders(args[1:]); err != nil {
			return err
		}
		sandbox, err := c.create(cmd.Context(), *request)
		if err == nil {
			err = c.bring(cmd.Context(), sandbox.Name, request.Agent, *kinds)
		}
		if err != nil {
			return err
		}
		return c.reportOnceSetUp(cmd.Context(), sandbox, func(sandbox api.Sandbox) string {
			return sandbox.Name + " is running in " + sandbox.Workdir + describeBrowser(sandbox) + describeLifetime(sandbox)
		})
	}
	return cmd
}

// create makes a sandbox, showing its image's download, and says what does not hold.
func (c *cli) create(ctx context.Context, request api.CreateSandbox) (api.Sandbox, error) {
	stop := func() {}
	if request.Image != "" || request.Containers || request.Browser || c.isRemote() && len(request.Folders) > 0 || request.Agent != "" && request.Agent != "shell" {
		stop = c.showDownload(ctx, request.Name)
	}
	sandbox, err := c.Create(ctx, request)
	stop()
	if err != nil {
		return sandbox, err
	}
	c.noteSent(api.Sandbox{}, sandbox)
	noteShares(api.Sandbox{}, sandbox)
	warnUnprotected(sandbox)
	noteContainers(sandbox)
	if sandbox.Isolation == api.Host {
		note("Not isolated: an approved command can do all that you can.")
	} else {
		warnUncapped(api.ChangeCaps{CPUs: request.CPUs, Memory: request.Memory, Pids: request.Pids, Disk: request.Disk}, sandbox)
	}
	return sandbox, nil
}

func (c *cli) lsCommand() *cobra.Command {
	return &cobra.Command{Use: "ls", Short: "List the sandboxes", Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		sandboxes, err := c.Sandboxes(cmd.Context())
		if err != nil {
			return err
		}
		defer c.noteElsewhere(cmd.Context(), "ls", func(there api.State) int { return len(there.Sandboxes) })
		err = printList(c, sandboxes, "No sandboxes yet. Make one with `paddock run claude .`.", []string{"NAME", "STATE", "AGENT", "CAPS", "COMMANDS", "FOLDERS", "ENGINE"},
			func(s api.Sandbox) []string {
				return []string{s.Name, string(s.State), describeAgent(s), describeCaps(s), string(s.Approval), describeFolders(s), cmp.Or(string(s.Engine), "-")}
			})
		for _, s := range sandboxes {
			if s.Reason != "" && !c.json {
				note("%s: %q", s.Name, s.Reason)
			}
			if !c.json {
				warnContainers(s)
			}
			c.noteStop(s)
			c.noteSetup(s)
			c.warnBrowser(s)
		}
		return err
	}}
}

func (c *cli) lifecycleCommands() []*cobra.Command {
	each := func(verb, short, done string, act func(context.Context, string) (any, error)) *cobra.Command {
		return &cobra.Command{Use: verb + " NAME...", Short: short, Args: cobra.MinimumNArgs(1), ValidArgsFunction: c.completeName,
			RunE: func(cmd *cobra.Command, names []string) error {
				for _, name := range names {
					result, err := act(cmd.Context(), name)
					if err == nil {
						err = c.report(result, "%s is %s", name, done)
					}
					if err != nil {
						return err
					}
				}
				return nil
			}}
	}
	var force bool
	remove := each("rm", "Remove a sandbox and its home; shared folders stay", "removed", func(ctx context.Context, name string) (any, error) {
		return map[string]string{"name": name}, c.Remove(ctx, name, force)
	})
	forceFlag(remove, &force)
	return []*cobra.Command{
		each("start", "Start a sandbox", "running", func(ctx context.Context, name string) (any, error) {
			sandbox, err := c.Start(ctx, name)
			c.noteSetup(sandbox)
			c.warnBrowser(sandbox)
			warnUnprotected(sandbox)
			return sandbox, err
		}),
		each("stop", "Stop a sandbox, keeping its files", "stopped", func(ctx context.Context, name string) (any, error) {
			sandbox, err := c.Stop(ctx, name)
			c.noteStop(sandbox)
			return sandbox, err
		}),
		remove,
	}
}

func (c *cli) setCommand() *cobra.Command {
	change := api.ChangeSandbox{Env: map[string]string{}}
	var shares api.ChangeShares
	var yes *bool
	cmd := &cobra.Command{Use: "set NAME", Short: "Change a sandbox, keeping what is in it", Args: cobra.ExactArgs(1), ValidArgsFunction: c.completeName,
		RunE: func(cmd *cobra.Command, args []string) error {
			sandbox, err := c.change(cmd.Context(), args[0], change, shares, *yes)
			if err != nil {
				return err
			}
			warnUncapped(change.ChangeCaps, sandbox)
			if change.Setup != nil {
				return c.reportOnceSetUp(cmd.Context(), sandbox, sentenceOnSetup)
			}
			return c.report(sandbox, "%s: commands %s, network %s%s", sandbox.Name, sandbox.Approval, sandbox.Net, describeChange(change.ChangeCaps, sandbox)+describeBrowser(sandbox)+describeLifetime(sandbox))
		}}
	capFlags(cmd, &change.CPUs, &change.Memory, &change.Pids, &change.Disk)
	approvalFlag(cmd, &change.Approval)
	patternFlags(cmd, &change.Allow, &change.Deny)
	envFlags(cmd, change.Env)
	cmd.Flags().Var(optionalText("COMMAND", &change.Setup), "setup", setupHelp+"; '' removes it")
	switchFlag(cmd, &change.Browser, "browser", browserHelp)
	netFlag(cmd, &change.Net)
	lifetimeFlags(cmd, &change.ChangeLifetime)
	switchFlag(cmd, &change.SSHAgent, "ssh-agent", sshAgentHelp)
	hideFlag(cmd, &shares.Hide)
	showFlag(cmd, &shares.Show)
	cmd.Flags().StringArrayVar(&shares.Unshow, "unshow", nil, "take back a --show `GLOB`; may be repeated")
	cmd.Flags().StringArrayVar(&shares.Unhide, "unhide", nil, "stop hiding `GLOB`; may be repeated")
	switchFlag(cmd, &shares.ShareDeps, "share-deps", shareDepsHelp)
	switchFlag(cmd, &change.Containers, "containers", strings.TrimSuffix(containersHelp, "."))
	switchFlag(cmd, &change.Unprotected, "unprotected", unprotectedHelp)
	imageFlags(cmd, &change.Image)
	yes = yesFlag(cmd)
	return cmd
}
