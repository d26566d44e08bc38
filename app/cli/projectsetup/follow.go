package projectsetup

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"paddock/app/cli/internal/exit"
	"paddock/app/cli/internal/output"
	"paddock/app/cli/internal/progress"
	"paddock/app/cli/internal/session"
	"paddock/backend/api"
	"paddock/backend/client"
	"paddock/backend/text/visible"
)

// ReportOnceDone shows the set-up that a command has started, reports the sandbox, and fails if the set-up did.
func ReportOnceDone(ctx context.Context, c *session.Session, sandbox api.Sandbox, sentence func(api.Sandbox) string) error {
	sandbox, err := showSetup(ctx, c, sandbox)
	if err != nil {
		return err
	}
	if err := c.Out.Result(sandbox, "%s", sentence(sandbox)); err != nil {
		return err
	}
	return setupFailure(c, sandbox)
}

// showSetup prints a set-up's output as progress, until it ends.
func showSetup(ctx context.Context, c *session.Session, sandbox api.Sandbox) (api.Sandbox, error) {
	if !sandbox.Setup.Pending() || sandbox.State == api.Stopped {
		return sandbox, nil
	}
	c.Out.Note("Setting up the project: %s", visible.Text(sandbox.Setup.Command))
	return followSetup(ctx, c, sandbox, &setupPrinter{out: c.Out, to: c.Out.Stderr, indent: "      "})
}

// ReadyForAgent waits for a set-up that is under way. After one that failed, the agent starts only if the person says so.
func ReadyForAgent(ctx context.Context, c *session.Session, sandbox api.Sandbox, yes bool) (err error) {
	if sandbox.Setup.Pending() && !sandbox.Setup.Skipped {
		if sandbox, err = showSetup(ctx, c, sandbox); err != nil {
			return err
		}
	}
	failure := setupFailure(c, sandbox)
	if failure == nil || sandbox.Setup.Skipped || sandbox.Agent == api.ShellAgent && !c.In.Interactive {
		Note(c, sandbox)
		return nil
	}
	if !yes && !c.In.Interactive {
		return api.AsError(failure).Then("%s Add --yes to start the agent without it.", api.AsError(failure).Next)
	}
	if c.Out.Note("%s", visible.Text(failure.Error())); !yes {
		if agreed, err := c.In.ConfirmRisk(ctx, "Start "+sandbox.Agent+" without it?"); !agreed {
			return cmp.Or(err, context.Canceled)
		}
	}
	_, err = c.SteerSetup(ctx, sandbox.Name, api.SkipSetup)
	return err
}

// followSetup prints a set-up's output until it ends, also across a restart of the service. Ctrl-C leaves it running.
func followSetup(ctx context.Context, c *session.Session, sandbox api.Sandbox, printer *setupPrinter) (api.Sandbox, error) {
	name := sandbox.Name
	defer progress.AnnounceApprovals(ctx, c, name)()
	defer progress.AnnouncePause(ctx, c, name)()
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
		c.Out.Note("The set-up runs on. Watch it with `%s project-setup log --follow %s`, or end it with `%[1]s project-setup cancel %[2]s`.",
			c.Paddock(), name)
		return sandbox, exit.Error{Status: exit.Interrupted}
	}
	return sandbox, failure
}

// setupPrinter prints each line of a set-up's output once. No line can steer the terminal.
type setupPrinter struct {
	out    *output.Printer
	to     io.Writer
	indent string
	run    string
	next   int64
}

// setupPrinter.catchUp returns the sandbox as it was before the output was fetched, so that of a run that has ended nothing is missed.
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
		p.out.Note("%s(Some output is left out: only its end is kept.)", p.indent)
	}
	var text strings.Builder
	for line := range strings.Lines(log.Log) {
		fmt.Fprintln(&text, p.indent+visible.Text(strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "    ")))
	}
	_, err = io.WriteString(p.to, text.String())
	return sandbox, err
}
