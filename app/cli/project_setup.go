package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"paddock/backend/agent"
	"paddock/backend/api"
	"paddock/backend/client"
	"paddock/backend/text/visible"
)

const setupHelp = "run `COMMAND` once, in the first folder, to set the project up"

func (c *cli) projectSetupCommand() *cobra.Command {
	steer := func(action api.SetupAction, short string, then func(context.Context, api.Sandbox) error) *cobra.Command {
		return &cobra.Command{Use: string(action) + " NAME", Short: short, Args: cobra.ExactArgs(1), ValidArgsFunction: c.completeName,
			RunE: func(cmd *cobra.Command, args []string) error {
				sandbox, err := c.SteerSetup(cmd.Context(), args[0], action)
				if err != nil {
					return err
				}
				return then(cmd.Context(), sandbox)
			}}
	}
	return parent("project-setup", "See, retry or skip the command that --setup gave a sandbox", c.setupLogCommand(),
		steer(api.RetrySetup, "Run it again", func(ctx context.Context, sandbox api.Sandbox) error {
			return c.reportOnceSetUp(ctx, sandbox, sentenceOnSetup)
		}),
		steer(api.CancelSetup, "End it, with all that it has started", func(_ context.Context, sandbox api.Sandbox) error {
			return c.report(sandbox, "%s", sentenceOnSetup(sandbox))
		}),
		steer(api.SkipSetup, "Let the agent start although it is not done", func(_ context.Context, sandbox api.Sandbox) error {
			return c.report(sandbox, "An agent can now start in %s.", sandbox.Name)
		}),
		c.suggestCommand())
}

func (c *cli) setupLogCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "log NAME", Short: "Print the output of its latest run", Args: cobra.ExactArgs(1), ValidArgsFunction: c.completeName}
	follow := cmd.Flags().BoolP("follow", "f", false, "go on until it ends, and fail if it does")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, printer := cmd.Context(), setupPrinter{to: os.Stdout}
		if c.json {
			printer.to = io.Discard
		}
		sandbox, err := printer.catchUp(ctx, c.Client, args[0])
		if err == nil && *follow {
			sandbox, err = c.followSetup(ctx, sandbox, &printer)
		}
		if err != nil {
			return err
		}
		if c.json {
			log, err := c.SetupLog(ctx, sandbox.Name, 0)
			if err != nil {
				return err
			}
			if err := printJSON(map[string]any{"setup": sandbox.Setup, "log": log.Log + log.Partial, "cut": log.Cut}); err != nil {
				return err
			}
		}
		if *follow {
			return c.setupFailure(sandbox)
		}
		note("%s", sentenceOnSetup(sandbox))
		return nil
	}
	return cmd
}

func (c *cli) suggestCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "suggest [FOLDER]", Short: "List the commands and images that a folder's files hint at; runs nothing", Args: cobra.MaximumNArgs(1)}
	c.onServerFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		folders, err := c.folders([]string{append(args, ".")[0]})
		if err != nil {
			return err
		}
		holder := c.At(api.Local)
		if c.onServer {
			holder = c.Client
		}
		found, err := holder.SuggestSetup(cmd.Context(), folders[0].Path)
		if err != nil {
			return err
		}
		if c.json {
			return printJSON(found)
		}
		var rows [][]string
		for _, it := range found.Commands {
			rows = append(rows, []string{it.File, "--setup " + shellWord(strings.TrimPrefix(it.GetTool+"; "+it.Command, "; "))})
		}
		for _, it := range found.Images {
			rows = append(rows, []string{it.File, "--image " + it.Image})
		}
		for _, it := range found.PassedOver {
			note("Passed over %s. %s", visible.Text(it.File), visible.Text(it.Reason))
		}
		return printList(c, rows, "Nothing in this folder suggests a set-up.", []string{"FROM", "FLAG"}, func(row []string) []string { return row })
	}
	return cmd
}

// shellWord quotes text for a POSIX shell, on one line. Text of several lines needs bash or zsh.
func shellWord(text string) string {
	if strings.ContainsAny(text, "\n\t") {
		return "$'" + strings.NewReplacer(`\`, `\\`, "'", `\'`, "\n", `\n`, "\t", `\t`).Replace(text) + "'"
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

func sentenceOnSetup(sandbox api.Sandbox) string {
	subject := "The set-up of " + sandbox.Name
	switch setup := sandbox.Setup; {
	case setup == nil:
		return sandbox.Name + " has no set-up command."
	case setup.State == api.SetupWaiting && sandbox.State != api.Running:
		return subject + " runs at its next start."
	case setup.Pending():
		return subject + " is running."
	case setup.State == api.SetupFailed:
		return subject + " failed. " + visible.Text(setup.Reason)
	}
	return subject + " is done."
}

// noteSetup tells of a set-up that is not done, unless the person has chosen to do without.
func (c *cli) noteSetup(sandbox api.Sandbox) {
	if setup := sandbox.Setup; setup != nil && setup.State != api.SetupDone && !setup.Skipped && !c.json {
		note("%s See `%s project-setup log %s`.", sentenceOnSetup(sandbox), c.paddock(), sandbox.Name)
	}
}

func (c *cli) setupFailure(sandbox api.Sandbox) error {
	if sandbox.Setup == nil || sandbox.Setup.State != api.SetupFailed {
		return nil
	}
	return api.Errorf(api.CodeConflict, "The set-up of %s, `%.200s`, failed. %s", sandbox.Name, sandbox.Setup.Command, sandbox.Setup.Reason).
		Then("The sandbox is kept, and can be used. Try again with `%s project-setup retry %s`, or change the command with `%[1]s set %[2]s --setup COMMAND`.", c.paddock(), sandbox.Name)
}

// reportOnceSetUp shows the set-up that a command has started, reports the sandbox, and fails if the set-up did.
func (c *cli) reportOnceSetUp(ctx context.Context, sandbox api.Sandbox, sentence func(api.Sandbox) string) error {
	sandbox, err := c.showSetup(ctx, sandbox)
	if err != nil {
		return err
	}
	return cmp.Or(c.report(sandbox, "%s", sentence(sandbox)), c.setupFailure(sandbox))
}

// showSetup prints a set-up's output as progress, until it ends.
func (c *cli) showSetup(ctx context.Context, sandbox api.Sandbox) (api.Sandbox, error) {
	if !sandbox.Setup.Pending() || sandbox.State == api.Stopped {
		return sandbox, nil
	}
	note("Setting up the project: %s", visible.Text(sandbox.Setup.Command))
	return c.followSetup(ctx, sandbox, &setupPrinter{to: os.Stderr, indent: "      "})
}

// readyForAgent waits for a set-up that is under way. After one that failed, the agent starts only if the person says so.
func (c *cli) readyForAgent(ctx context.Context, sandbox api.Sandbox, yes bool) (err error) {
	if sandbox.Setup.Pending() && !sandbox.Setup.Skipped {
		if sandbox, err = c.showSetup(ctx, sandbox); err != nil {
			return err
		}
	}
	failure := c.setupFailure(sandbox)
	if failure == nil || sandbox.Setup.Skipped || sandbox.Agent == agent.Shell && !isTerminal(os.Stdin) {
		c.noteSetup(sandbox)
		return nil
	}
	if !yes && !isTerminal(os.Stdin) {
		return api.AsError(failure).Then("%s Add --yes to start the agent without it.", api.AsError(failure).Next)
	}
	if note("%s", visible.Text(failure.Error())); !yes {
		if agreed, err := confirmRisk(ctx, "Start "+sandbox.Agent+" without it?"); !agreed {
			return cmp.Or(err, context.Canceled)
		}
	}
	_, err = c.SteerSetup(ctx, sandbox.Name, api.SkipSetup)
	return err
}

// followSetup prints a set-up's output until it ends, also across a restart of the service. Ctrl-C leaves it running.
func (c *cli) followSetup(ctx context.Context, sandbox api.Sandbox, printer *setupPrinter) (api.Sandbox, error) {
	name := sandbox.Name
	defer c.announceApprovals(ctx, name, true)()
	defer c.announcePause(ctx, name)()
	following, stop := context.WithCancel(ctx)
	defer stop()
	var failure error = client.ErrQuit
	c.Follow(following, func(api.State) {
		now, err := printer.catchUp(ctx, c.Client, name)
		passing := api.HasCode(err, api.CodeLost) || api.HasCode(err, api.CodeUnavailable)
		if following.Err() == nil && !passing && (err != nil || !now.Setup.Pending() || now.State == api.Stopped || now.State == api.Failed) {
			sandbox, failure = now, err
			stop()
		}
	}, func(error) {})
	if ctx.Err() != nil {
		note("The set-up runs on. Watch it with `%s project-setup log --follow %s`, or end it with `%[1]s project-setup cancel %[2]s`.", c.paddock(), name)
		return sandbox, exit{status: 130}
	}
	return sandbox, failure
}

// setupPrinter prints each line of a set-up's output once. No line can steer the terminal.
type setupPrinter struct {
	to     io.Writer
	indent string
	run    string
	next   int64
}

// catchUp returns the sandbox as it was before the output was fetched, so that of a run that has ended nothing is missed.
func (p *setupPrinter) catchUp(ctx context.Context, service *client.Client, name string) (api.Sandbox, error) {
	sandbox, err := service.Sandbox(ctx, name)
	if err != nil {
		return sandbox, err
	}
	if sandbox.Setup != nil && sandbox.Setup.Run != p.run {
		p.run, p.next = sandbox.Setup.Run, 0
	}
	log, err := service.SetupLog(ctx, name, p.next)
	if err != nil || log.Run != p.run {
		return sandbox, err
	}
	if p.next = log.Next; log.Cut {
		note("%s(Some output is left out: only its end is kept.)", p.indent)
	}
	var text strings.Builder
	for line := range strings.Lines(log.Log) {
		fmt.Fprintln(&text, p.indent+visible.Text(strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "    ")))
	}
	_, err = io.WriteString(p.to, text.String())
	return sandbox, err
}
