package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"paddock/backend/api"
	"paddock/backend/client"
	"paddock/backend/text/visible"
)

func (c *cli) approvalsCommand() *cobra.Command {
	return &cobra.Command{Use: "approvals", Short: "List the requests that wait for an answer", Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		approvals, err := c.Approvals(cmd.Context())
		if err != nil {
			return err
		}
		defer c.noteElsewhere(cmd.Context(), "approvals", func(there api.State) int { return len(there.Approvals) })
		if c.json || len(approvals) == 0 {
			return c.report(approvals, "Nothing is waiting.")
		}
		for _, approval := range approvals {
			fmt.Println(card(approval))
		}
		return nil
	}}
}

func card(a api.Approval) string {
	text := fmt.Sprintf("%s  %s: %s wants to %s\n", a.ID, a.Sandbox, a.Requester, a.Action)
	line := func(label, value string) { text += fmt.Sprintf("  %-8s%s\n", label, visible.Text(value)) }
	line(string(a.Kind), a.Subject)
	if a.Cwd != "" {
		line("in", a.Cwd)
	}
	for _, name := range slices.Sorted(maps.Keys(a.Env)) {
		line("with", name+"="+a.Env[name])
	}
	line("why", a.Reason)
	for detail := range strings.Lines(a.Detail) {
		line("", strings.TrimRight(detail, "\r\n"))
	}
	if a.Accept != "" {
		line("answers", fmt.Sprintf("approve: %s; deny: %s", a.Accept, cmp.Or(a.Refuse, "Deny")))
	}
	for _, offer := range a.Offers {
		line("always", "adds the rule: "+offer.Choices[0].Pattern)
	}
	return text
}

// announceApprovals tells the person about a sandbox's requests while its agent
// has the terminal: in print, or else by the bell and the terminal's title.
func (c *cli) announceApprovals(ctx context.Context, name string, inPrint bool) (stop func()) {
	ctx, stop = context.WithCancel(ctx)
	told, titled := map[string]bool{}, false
	go c.Follow(ctx, func(state api.State) {
		waiting := slices.DeleteFunc(state.Approvals, func(a api.Approval) bool { return a.Sandbox != name })
		for _, approval := range waiting {
			switch {
			case told[approval.ID]:
			case inPrint:
				note("%sAnswer with `paddock approve %s` or `paddock deny %[2]s`.", card(approval), approval.ID)
			default:
				fmt.Fprintf(os.Stderr, "\a\x1b]2;Waiting for you: paddock approve %s\a", approval.ID)
				titled = true
			}
			told[approval.ID] = true
		}
		if titled && len(waiting) == 0 {
			fmt.Fprintf(os.Stderr, "\x1b]2;%s\a", name)
			titled = false
		}
	}, func(error) {})
	return stop
}

func (c *cli) answerCommand(use, short, done string, answer *api.Answer) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: cobra.ExactArgs(1), RunE: func(cmd *cobra.Command, args []string) error {
		answered, err := c.holderOf(cmd, args[0]).Answer(cmd.Context(), args[0], *answer)
		if err != nil {
			return err
		}
		for _, rule := range answered.Added {
			done += "\nAdded the rule: " + visible.Text(rule.Pattern)
		}
		for _, rule := range answered.Hosts {
			done += fmt.Sprintf("\n%s: %s", rule.Host, map[bool]string{true: "until the sandbox stops", false: "from now on"}[rule.Origin == api.OriginAnswer])
		}
		if answered.Open != "" {
			done = "Open this address in a browser on this computer:\n" + answered.Open
			if client.OpenBrowser(answered.Open) == nil {
				done = "Opening your browser. If nothing happens, use this address:\n" + answered.Open
			}
		}
		return c.report(answered, "%s", done)
	}}
	cmd.Flags().StringArrayVar(&answer.Hosts, "host", nil, "answer only for this `HOST:PORT` of the card")
	return cmd
}

func (c *cli) approveCommand() *cobra.Command {
	answer := &api.Answer{Verdict: api.Allow}
	cmd := c.answerCommand("approve ID", "Allow a request", "Allowed.", answer)
	cmd.Flags().BoolVar(&answer.Always, "always", false, "also add the narrowest rules that allow this command, or these hosts")
	return cmd
}

func (c *cli) denyCommand() *cobra.Command {
	answer := &api.Answer{Verdict: api.Deny}
	cmd := c.answerCommand("deny ID", "Deny a request", "Denied.", answer)
	cmd.Flags().StringVar(&answer.Reason, "reason", "", "tell the agent this `TEXT`")
	cmd.Flags().BoolVar(&answer.Always, "always", false, "also add rules that deny these hosts")
	return cmd
}

func (c *cli) activityCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "activity [NAME]", Short: "List commands and decisions, newest first", Args: cobra.MaximumNArgs(1), ValidArgsFunction: c.completeName}
	search := cmd.Flags().String("search", "", "list only entries that hold this `TEXT`")
	limit := cmd.Flags().Int("limit", 50, "list this many, up to 1000")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		entries, err := c.Activity(cmd.Context(), append(args, "")[0], *search, *limit)
		if err != nil {
			return err
		}
		return printList(c, entries, "No activity.", []string{"TIME", "SANDBOX", "OUTCOME", "BY", "EXIT", "SUBJECT"}, func(e api.Activity) []string {
			code := ""
			if e.ExitCode != nil {
				code = strconv.Itoa(*e.ExitCode)
			}
			return []string{e.Time.Local().Format(time.DateTime), e.Sandbox, string(e.Outcome), e.DecidedBy, code, e.Subject}
		})
	}
	return cmd
}
