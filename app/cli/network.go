package main

import (
	"cmp"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"paddock/backend/api"
	"paddock/backend/text/quantity"
)

func (c *cli) networkCommands() []*cobra.Command {
	rules := parent("net", "Allow and deny hosts, and see which were wanted",
		c.hostRuleCommand(api.Allow), c.hostRuleCommand(api.Deny), c.hostRuleListCommand(), c.hostRuleRemoveCommand(), c.trafficCommand())
	return []*cobra.Command{rules, c.portsCommand()}
}

// scopedCommand takes a sandbox's name, or --global in its place, and then that many more arguments.
func (c *cli) scopedCommand(use, short string, more int, run func(cmd *cobra.Command, sandbox string, args []string) error) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, ValidArgsFunction: c.completeName}
	global := cmd.Flags().Bool("global", false, "for every sandbox, in place of a NAME")
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if *global {
			return cobra.ExactArgs(more)(cmd, args)
		}
		if len(args) > 0 && args[0] == "" { // an unset variable must not make a global rule
			return fmt.Errorf("the sandbox's name is empty; use --global for every sandbox")
		}
		return cobra.ExactArgs(more+1)(cmd, args)
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *global {
			return run(cmd, "", args)
		}
		return run(cmd, args[0], args[1:])
	}
	return cmd
}

func (c *cli) hostRuleCommand(effect api.Verdict) *cobra.Command {
	rule := api.HostRule{Effect: effect}
	short, done := "Let a sandbox reach a host; with no port, 80 and 443", "Allowed"
	if effect == api.Deny {
		short, done = "Keep a sandbox from a host; with no port, all of them", "Denied"
	}
	cmd := c.scopedCommand(string(effect)+" NAME HOST[:PORT]", short, 1, func(cmd *cobra.Command, sandbox string, args []string) error {
		rule.Sandbox, rule.Host = sandbox, args[0]
		stored, err := c.PutHostRule(cmd.Context(), rule)
		if err != nil {
			return err
		}
		if stored.Overruled != "" {
			note("It stays blocked: the deny rule for %s wins. Remove that with `paddock net rm`.", stored.Overruled)
		}
		if sandbox != "" && effect == api.Allow {
			if found, err := c.Sandbox(cmd.Context(), sandbox); err == nil && found.Net == api.NetNone {
				note("It counts once the sandbox has a network: `paddock set %s --net ask`.", found.Name)
			}
		}
		return c.report(stored, "%s %s for %s.", done, stored.Host, cmp.Or(stored.Sandbox, "every sandbox"))
	})
	cmd.Example = strings.ReplaceAll("  paddock net @ shop example.com\n  paddock net @ shop '*.example.com:*'\n  paddock net @ --global db.example.com:5432", "@", string(effect))
	if effect == api.Allow {
		cmd.Example += "\n  paddock net allow shop host.paddock.internal:5432 --local"
		cmd.Flags().BoolVar(&rule.Local, "local", false, "make this port of host.paddock.internal answer on localhost inside, too")
	}
	return cmd
}

func (c *cli) hostRuleListCommand() *cobra.Command {
	origins := map[api.HostRuleOrigin]string{
		api.OriginPerson: "you", api.OriginAnswer: "your answer, until it stops", api.OriginAgent: "the agent", api.OriginRegistry: "a package registry", api.OriginKey: "a key",
	}
	cmd := c.scopedCommand("rules NAME", "List the rules for hosts", 0, func(cmd *cobra.Command, sandbox string, _ []string) error {
		rules, err := c.HostRules(cmd.Context(), sandbox)
		if err != nil {
			return err
		}
		return printList(c, rules, "No rules.", []string{"EFFECT", "HOST", "SANDBOX", "FROM"}, func(rule api.HostRule) []string {
			effect := string(rule.Effect)
			if rule.Overruled != "" {
				effect += " (overruled)"
			} else if rule.Local {
				effect += " (on localhost)"
			}
			return []string{effect, rule.Host, scope(rule.Sandbox), origins[rule.Origin]}
		})
	})
	cmd.Aliases = []string{"ls"}
	return cmd
}

func (c *cli) hostRuleRemoveCommand() *cobra.Command {
	return c.scopedCommand("rm NAME HOST[:PORT]", "Remove a rule", 1, func(cmd *cobra.Command, sandbox string, args []string) error {
		return c.DeleteHostRule(cmd.Context(), sandbox, args[0])
	})
}

func (c *cli) trafficCommand() *cobra.Command {
	return &cobra.Command{Use: "log NAME", Short: "List the hosts that a sandbox has wanted, the latest first", Args: cobra.ExactArgs(1), ValidArgsFunction: c.completeName,
		RunE: func(cmd *cobra.Command, args []string) error {
			traffic, err := c.Traffic(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			return printList(c, traffic, "No connections yet.", []string{"HOST", "DECISION", "BY", "ALLOWED", "REFUSED", "SENT", "RECEIVED"}, func(t api.Traffic) []string {
				return []string{
					net.JoinHostPort(t.Host, strconv.Itoa(t.Port)), string(t.Decision), t.Rule, fmt.Sprint(t.Allowed), fmt.Sprint(t.Denied),
					quantity.Size(t.Sent), quantity.Size(t.Received),
				}
			})
		}}
}

func (c *cli) portsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "ports NAME", Short: "List the servers in a sandbox, and where they answer on this computer", Args: cobra.ExactArgs(1), ValidArgsFunction: c.completeName}
	forward := cmd.Flags().IntSlice("forward", nil, "forward this `PORT`, such as a database's")
	stop := cmd.Flags().IntSlice("stop", nil, "stop forwarding this `PORT`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		for _, port := range slices.Concat(*forward, *stop) {
			if port < 1 || port > 65535 {
				return usageError("%d is not a port: give one from 1 to 65535", port)
			}
			if slices.Contains(*forward, port) && slices.Contains(*stop, port) {
				return usageError("port %d is given to both --forward and --stop", port)
			}
		}
		for wanted, ports := range map[bool][]int{true: *forward, false: *stop} {
			for _, port := range ports {
				if _, err := c.ChangePort(cmd.Context(), args[0], port, wanted); err != nil {
					return err
				}
			}
		}
		// Only the list waits for a service that has just started to find its sandboxes.
		if _, err := c.Sandboxes(cmd.Context()); err != nil {
			return err
		}
		sandbox, err := c.Sandbox(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		return printList(c, sandbox.Ports, "Nothing listens.", []string{"PORT", "PROGRAM", "ON THIS COMPUTER", ""}, func(port api.Port) []string {
			return []string{strconv.Itoa(port.Port), port.Program, cmp.Or(port.URL, fmt.Sprintf("only after --forward %d", port.Port)), port.Reason}
		})
	}
	return cmd
}
