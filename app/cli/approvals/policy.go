package approvals

import (
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/describe"
	"paddock/app/cli/internal/exit"
	"paddock/app/cli/internal/flags"
	"paddock/app/cli/internal/output"
	"paddock/app/cli/internal/session"
	"paddock/backend/agent/policy"
	"paddock/backend/api"
	"paddock/backend/text/visible"
)

func policyCommand(c *session.Session) *cobra.Command {
	return flags.Parent("policy", "Try, list and edit the rules for commands",
		policyCheckCommand(c.Out), ruleListCommand(c), ruleAddCommand(c, api.Allow), ruleAddCommand(c, api.Deny), ruleRemoveCommand(c))
}

func policyCheckCommand(out *output.Printer) *cobra.Command {
	var allow, deny []string
	cmd := &cobra.Command{
		Use:   "check [--allow PATTERN]... [--deny PATTERN]... -- COMMAND",
		Short: "Say what these patterns make of a command line, and run nothing", Args: cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			rules := api.RulesFrom("", allow, deny)
			if err := policy.CheckRules(rules); err != nil {
				return exit.Usage(err)
			}
			decision := policy.Decide(api.Allowlist, rules, policy.Request{Command: strings.Join(args, " "), Undoable: true})
			return out.Result(decision, "%s\n%s", decision.Verdict, visible.Text(decision.Reason))
		},
	}
	flags.Patterns(cmd, &allow, &deny)
	return cmd
}

func ruleListCommand(c *session.Session) *cobra.Command {
	return &cobra.Command{Use: "ls", Short: "List the rules", Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		rules, err := c.Rules(cmd.Context())
		if err != nil {
			return err
		}
		defer warnRules(c.Out, rules)
		return output.List(c.Out, rules, "No rules.", []string{"ID", "SANDBOX", "EFFECT", "PATTERN"}, func(rule api.Rule) []string {
			effect := string(rule.Effect)
			if rule.Exact {
				effect += " exactly"
			}
			if rule.Problem != nil {
				effect += " (does not work)"
			}
			where := describe.Scope(rule.Sandbox)
			if rule.Sandbox == "" && rule.Effect == api.Allow {
				where = "(all containers)"
			}
			return []string{strconv.FormatInt(rule.ID, 10), where, effect, rule.Pattern}
		})
	}}
}

func warnRules(out *output.Printer, rules []api.Rule) {
	for _, rule := range rules {
		if rule.Problem != nil && !out.JSON {
			out.Note("Rule %d: %s", rule.ID, visible.Text(rule.Problem.Error()))
		}
	}
}

func ruleAddCommand(c *session.Session, effect api.Verdict) *cobra.Command {
	cmd := &cobra.Command{
		Use: string(effect) + " PATTERN", Short: "Add a rule to " + string(effect) + " the commands that match", Args: cobra.ExactArgs(1),
	}
	sandbox := cmd.Flags().String("sandbox", "", "for the sandbox of this `NAME` alone")
	exact := cmd.Flags().Bool("exact", false, "match one whole command line to the letter, with no wildcard")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *sandbox == "" && cmd.Flags().Changed("sandbox") { // an unset variable must not make a global rule
			return exit.Usagef("the sandbox's name is empty; leave --sandbox out for a global rule")
		}
		rule, err := c.AddRule(cmd.Context(), api.Rule{Sandbox: *sandbox, Effect: effect, Pattern: args[0], Exact: *exact})
		if err != nil {
			return err
		}
		return c.Out.Result(rule, "Added rule %d.", rule.ID)
	}
	return cmd
}

func ruleRemoveCommand(c *session.Session) *cobra.Command {
	return &cobra.Command{Use: "rm ID", Short: "Remove a rule", Args: cobra.ExactArgs(1), RunE: func(cmd *cobra.Command, args []string) error {
		id, err := strconv.ParseInt(args[0], 10, 64)
		if err != nil {
			return exit.Usagef("%q is not a rule's id; `paddock policy ls` shows them", args[0])
		}
		return c.DeleteRule(cmd.Context(), id)
	}}
}
