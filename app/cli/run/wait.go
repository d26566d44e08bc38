package run

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/describe"
	"paddock/app/cli/internal/exit"
	"paddock/app/cli/internal/session"
	"paddock/backend/api"
	"paddock/backend/client"
	"paddock/backend/text/quantity"
	"paddock/backend/text/visible"
)

// The statuses of wait, beside 0 and exit.Failed.
const (
	needsAnswer = 3
	timedOut    = 4
)

func waitCommand(c *session.Session) *cobra.Command {
	var limit string
	cmd := &cobra.Command{
		Use: "wait NAME...", Short: "Wait until the agents' turns are over",
		Long: "Wait until each agent's turn is over and no prompt waits for it, or until one needs an answer.\n" +
			"The status is 0 if all have finished, 1 if one has failed, 3 if one needs an answer, and 4 at the time limit.",
		Args: cobra.MinimumNArgs(1), ValidArgsFunction: c.CompleteSandbox,
	}
	cmd.Flags().StringVar(&limit, "timeout", "off", "give up after this `DURATION`, such as 90s or 30m; the agents work on")
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		timeout, err := quantity.Duration(limit)
		if err != nil {
			return exit.Usage(err)
		}
		ctx := cmd.Context()
		waiting, cancel := context.WithCancel(ctx)
		defer cancel()
		if timeout > 0 {
			defer time.AfterFunc(timeout, cancel).Stop()
		}
		var sandboxes []api.Sandbox
		err = untilDone(waiting, c, func() (bool, error) {
			now := make([]api.Sandbox, len(names))
			for i, name := range names {
				if now[i], err = c.Sandbox(waiting, name); err != nil {
					return false, err
				}
			}
			sandboxes = now
			return statusOfAll(now) != timedOut, nil
		})
		switch {
		case ctx.Err() != nil:
			return exit.Error{Status: exit.Interrupted}
		case err != nil && waiting.Err() == nil:
			return err
		case sandboxes == nil:
			return exit.Error{Status: timedOut, Cause: errors.New("the time was up before the service had answered")}
		}
		return reportTurns(ctx, c, sandboxes)
	}
	return cmd
}

// untilDone has look ask the service at each piece of news, also across its restart or a remote's absence.
// The news itself is not used: a remote's may be older than the answer to an earlier command.
func untilDone(ctx context.Context, c *session.Session, look func() (done bool, err error)) error {
	// A service here that does not start now will not later.
	if done, err := look(); done || err != nil && !passes(err) || api.HasCode(err, api.CodeUnavailable) && !c.IsRemote() {
		return err
	}
	following, stop := context.WithCancel(ctx)
	defer stop()
	var result error = client.ErrQuit
	c.Follow(following, func(api.State) {
		if following.Err() != nil {
			return
		}
		if done, err := look(); done || err != nil && !passes(err) {
			result = err
			stop()
		}
	}, func(error) {})
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return result
}

func passes(err error) bool {
	return api.HasCode(err, api.CodeLost) || api.HasCode(err, api.CodeUnavailable)
}

// statusOf is how wait would end now.
func statusOf(sandbox api.Sandbox) int {
	switch status := sandbox.AgentStatus; {
	case sandbox.State == api.Unreachable, sandbox.State == api.Preparing:
		return timedOut
	case status == nil, status.Unfinished():
		return exit.Failed
	case !status.Busy():
		return 0
	case status.State == api.AgentWaiting, sandbox.State == api.Paused:
		return needsAnswer
	}
	return timedOut
}

func statusOfAll(sandboxes []api.Sandbox) int {
	for _, status := range []int{needsAnswer, timedOut, exit.Failed} {
		if slices.ContainsFunc(sandboxes, func(sandbox api.Sandbox) bool { return statusOf(sandbox) == status }) {
			return status
		}
	}
	return 0
}

func reportTurns(ctx context.Context, c *session.Session, sandboxes []api.Sandbox) error {
	var lines []string
	for _, sandbox := range sandboxes {
		lines = append(lines, sandbox.Name+": "+visible.Text(describeTurn(sandbox)))
	}
	if err := c.Out.Result(sandboxes, "%s", strings.Join(lines, "\n")); err != nil {
		return err
	}
	status := statusOfAll(sandboxes)
	for _, sandbox := range sandboxes {
		if c.Out.JSON || statusOf(sandbox) != needsAnswer {
			continue
		}
		cards, _ := c.Approvals(ctx) // the status says enough
		cards = slices.DeleteFunc(cards, func(card api.Approval) bool { return card.Sandbox != sandbox.Name })
		for _, card := range cards {
			c.Out.Note("%sAnswer with `paddock approve %s` or `paddock deny %[2]s`.", describe.Card(card), card.ID)
		}
		if len(cards) == 0 && sandbox.State != api.Paused {
			c.Out.Note("See what it asks with `paddock attach %s`.", sandbox.Name)
		}
	}
	if status != 0 {
		return exit.Error{Status: status}
	}
	return nil
}

func describeTurn(sandbox api.Sandbox) string {
	switch doing := client.Doing(sandbox); {
	case doing != "":
		return strings.TrimSuffix(doing+": "+sandbox.AgentStatus.Reason+sandbox.AgentStatus.Activity, ": ")
	case statusOf(sandbox) == exit.Failed:
		return "its agent has had no turn, and no prompt waits for it"
	}
	return strings.TrimSuffix(string(sandbox.State)+": "+sandbox.Reason, ": ")
}
