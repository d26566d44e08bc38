package main

import (
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"paddock/backend/agent/approval"
	"paddock/backend/agent/policy"
	"paddock/backend/api"
	"paddock/backend/text/visible"
)

func (c *cli) policyCommand() *cobra.Command {
	return parent("policy", "Try, list and edit the rules for commands",
		c.policyCheckCommand(), c.ruleListCommand(), c.ruleAddCommand(api.Allow), c.ruleAddCommand(api.Deny), c.ruleRemoveCommand())
}

func (c *cli) policyCheckCommand() *cobra.Command {
	var allow, deny []string
	cmd := &cobra.Command{
		Use: "check [--allow PATTERN]... [--deny PATTERN]... -- COMMAND", Short: "Say what these patterns make of a command line, and run nothing", Args: cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			rules := api.RulesFrom("", allow, deny)
			if err := approval.CheckRules(rules); err != nil {
				return exit{statusUsage, err}
			}
			decision := policy.Decide(api.Allowlist, rules, policy.Request{Command: strings.Join(args, " ")})
			return c.report(decision, "%s\n%s", decision.Verdict, visible.Text(decision.Reason))
		},
	}
	patternFlags(cmd, &allow, &deny)
	return cmd
}

func (c *cli) ruleListCommand() *cobra.Command {
	return &cobra.Command{Use: "ls", Short: "List the rules", Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		rules, err := c.Rules(cmd.Context())
		if err != nil {
			return err
		}
		defer c.warnRules(rules)
		return printList(c, rules, "No rules.", []string{"ID", "SANDBOX", "EFFECT", "PATTERN"}, func(rule api.Rule) []string {
			effect := string(rule.Effect)
			if rule.Exact {
				effect += " exactly"
			}
			if rule.Problem != nil {
				effect += " (does not work)"
			}
			where := scope(rule.Sandbox)
			if rule.Sandbox == "" && rule.Effect == api.Allow {
				where = "(all containers)"
			}
			return []string{strconv.FormatInt(rule.ID, 10), where, effect, rule.Pattern}
		})
	}}
}

func (c *cli) warnRules(rules []api.Rule) {
	for _, rule := range rules {
		if rule.Problem != nil && !c.json {
			note("Rule %d: %s", rule.ID, visible.Text(rule.Problem.Error()))
		}
	}
}

func scope(sandbox string) string {
	if sandbox == "" {
		return "(all)"
	}
	return sandbox
}

func (c *cli) ruleAddCommand(effect api.Verdict) *cobra.Command {
	cmd := &cobra.Command{Use: string(effect) + " PATTERN", Short: "Add a rule to " + string(effect) + " the commands that match", Args: cobra.ExactArgs(1)}
	sandbox := cmd.Flags().String("sandbox", "", "for the sandbox of this `NAME` alone")
	exact := cmd.Flags().Bool("exact", false, "match one whole command line to the letter, with no wildcard")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *sandbox == "" && cmd.Flags().Changed("sandbox") { // an unset variable must not make a global rule
			return usageError("the sandbox's name is empty; leave --sandbox out for a global rule")
		}
		rule, err := c.AddRule(cmd.Context(), api.Rule{Sandbox: *sandbox, Effect: effect, Pattern: args[0], Exact: *exact})
		if err != nil {
			return err
		}
		return c.report(rule, "Added rule %d.", rule.ID)
	}
	return cmd
}

func (c *cli) ruleRemoveCommand() *cobra.Command {
	return &cobra.Command{Use: "rm ID", Short: "Remove a rule", Args: cobra.ExactArgs(1), RunE: func(cmd *cobra.Command, args []string) error {
		id, err := strconv.ParseInt(args[0], 10, 64)
		if err != nil {
			return usageError("%q is not a rule's id; `paddock policy ls` shows them", args[0])
		}
		return c.DeleteRule(cmd.Context(), id)
	}}
}
