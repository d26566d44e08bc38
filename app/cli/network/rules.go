package network

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/describe"
	"paddock/app/cli/internal/flags"
	"paddock/app/cli/internal/output"
	"paddock/app/cli/internal/session"
	"paddock/backend/api"
)

func hostRuleCommand(c *session.Session, effect api.Verdict) *cobra.Command {
	rule := api.HostRule{Effect: effect}
	short, done := "Let a sandbox reach a host; with no port, 80 and 443", "Allowed"
	if effect == api.Deny {
		short, done = "Keep a sandbox from a host; with no port, all of them", "Denied"
	}
	cmd := flags.Scoped(c, string(effect)+" NAME HOST[:PORT]", short, 1, func(cmd *cobra.Command, sandbox string, args []string) error {
		rule.Sandbox, rule.Host = sandbox, args[0]
		stored, err := c.PutHostRule(cmd.Context(), rule)
		if err != nil {
			return err
		}
		if stored.Overruled != "" {
			c.Out.Note("It stays blocked: the deny rule for %s wins. Remove that with `paddock net rm`.", stored.Overruled)
		}
		if sandbox != "" && effect == api.Allow {
			if found, err := c.Sandbox(cmd.Context(), sandbox); err == nil && found.Net == api.NetNone {
				c.Out.Note("It counts once the sandbox has a network: `paddock set %s --net ask`.", found.Name)
			}
		}
		return c.Out.Result(stored, "%s %s for %s.", done, stored.Host, cmp.Or(stored.Sandbox, "every sandbox"))
	})
	cmd.Example = strings.ReplaceAll("  paddock net @ shop example.com\n  paddock net @ shop '*.example.com:*'\n"+
		"  paddock net @ --global db.example.com:5432", "@", string(effect))
	if effect == api.Allow {
		cmd.Example += "\n  paddock net allow shop host.paddock.internal:5432 --local"
		cmd.Flags().BoolVar(&rule.Local, "local", false, "make this port of host.paddock.internal answer on localhost inside, too")
	}
	return cmd
}

func hostRuleListCommand(c *session.Session) *cobra.Command {
	origins := map[api.HostRuleOrigin]string{
		api.OriginPerson: "you", api.OriginAnswer: "your answer, until it stops", api.OriginAgent: "the agent",
		api.OriginRegistry: "a package registry", api.OriginKey: "a key", api.OriginProject: api.ProjectFileName,
	}
	cmd := flags.Scoped(c, "rules NAME", "List the rules for hosts", 0, func(cmd *cobra.Command, sandbox string, _ []string) error {
		rules, err := c.HostRules(cmd.Context(), sandbox)
		if err != nil {
			return err
		}
		return output.List(c.Out, rules, "No rules.", []string{"EFFECT", "HOST", "SANDBOX", "FROM"}, func(rule api.HostRule) []string {
			effect := string(rule.Effect)
			if rule.Overruled != "" {
				effect += " (overruled)"
			} else if rule.Local {
				effect += " (on localhost)"
			}
			return []string{effect, rule.Host, describe.Scope(rule.Sandbox), origins[rule.Origin]}
		})
	})
	cmd.Aliases = []string{"ls"}
	return cmd
}

func hostRuleRemoveCommand(c *session.Session) *cobra.Command {
	return flags.Scoped(c, "rm NAME HOST[:PORT]", "Remove a rule", 1, func(cmd *cobra.Command, sandbox string, args []string) error {
		return c.DeleteHostRule(cmd.Context(), sandbox, args[0])
	})
}
