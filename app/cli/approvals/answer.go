package approvals

import (
	"fmt"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/card"
	"paddock/app/cli/internal/describe"
	"paddock/app/cli/internal/session"
	"paddock/backend/api"
)

func approvalsCommand(c *session.Session) *cobra.Command {
	return &cobra.Command{Use: "approvals", Short: "List the requests that wait for an answer", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			approvals, err := c.Approvals(cmd.Context())
			if err != nil {
				return err
			}
			defer c.NoteElsewhere(cmd.Context(), "approvals", func(there api.State) int { return len(there.Approvals) })
			if c.Out.JSON || len(approvals) == 0 {
				return c.Out.Result(approvals, "Nothing is waiting.")
			}
			for _, approval := range approvals {
				fmt.Fprintln(c.Out.Stdout, describe.Card(approval))
			}
			return nil
		}}
}

func answerCommand(c *session.Session, use, short string, answer *api.Answer) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: cobra.MaximumNArgs(1), RunE: func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return askAboutEach(cmd.Context(), c, *answer)
		}
		answered, done, err := card.Send(cmd.Context(), c.HolderOf(cmd, args[0]), args[0], *answer)
		if err != nil {
			return err
		}
		return c.Out.Result(answered, "%s", done)
	}}
	cmd.Flags().StringArrayVar(&answer.Hosts, "host", nil, "answer only for this `HOST:PORT` of the card")
	return cmd
}

func approveCommand(c *session.Session) *cobra.Command {
	answer := &api.Answer{Verdict: api.Allow}
	cmd := answerCommand(c, "approve [ID]", "Allow a request; with no ID, ask about each that waits", answer)
	cmd.Flags().BoolVar(&answer.Always, "always", false, "also add the narrowest rules that allow this command, or these hosts")
	cmd.Flags().Func("rule", "as --always, but add the wider `PATTERN`, such as 'git push *'; may be repeated", func(pattern string) error {
		answer.Always, answer.Rules = true, append(answer.Rules, api.Rule{Effect: api.Allow, Pattern: pattern})
		return nil
	})
	return cmd
}

func denyCommand(c *session.Session) *cobra.Command {
	answer := &api.Answer{Verdict: api.Deny}
	cmd := answerCommand(c, "deny [ID]", "Deny a request; with no ID, ask about each that waits", answer)
	cmd.Flags().StringVar(&answer.Reason, "reason", "", "tell the agent this `TEXT`")
	cmd.Flags().BoolVar(&answer.Always, "always", false, "also add rules that deny these hosts")
	return cmd
}
