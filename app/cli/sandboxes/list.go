package sandboxes

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/describe"
	"paddock/app/cli/internal/output"
	"paddock/app/cli/internal/session"
	"paddock/app/cli/projectsetup"
	"paddock/backend/api"
	"paddock/backend/client"
	"paddock/backend/text/quantity"
	"paddock/backend/text/visible"
)

func describeAgent(s api.Sandbox) string {
	if doing := client.Doing(s); doing != "" {
		return strings.TrimSuffix(fmt.Sprintf("%s, %s: %.40s", s.Agent, doing, s.AgentStatus.Activity), ": ")
	}
	return s.Agent
}

func describeCaps(s api.Sandbox) string {
	if s.Isolation == api.Host {
		return "not isolated"
	}
	var caps []string
	if s.Limits.CPUs.Held == api.Enforced {
		caps = append(caps, fmt.Sprintf("%g CPU", s.Limits.CPUs.Value))
	}
	if s.Limits.Memory.Held == api.Enforced {
		caps = append(caps, quantity.Size(int64(s.Limits.Memory.Value)))
	}
	if len(caps) == 0 {
		caps = append(caps, "not enforced")
	}
	if s.Limits.Disk.Held == api.Watched {
		caps = append(caps, "disk "+quantity.Size(int64(s.Limits.Disk.Value))+" (pauses at the cap)")
	}
	return strings.Join(caps, ", ")
}

func lsCommand(c *session.Session) *cobra.Command {
	return &cobra.Command{Use: "ls", Short: "List the sandboxes", Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		sandboxes, err := c.Sandboxes(cmd.Context())
		if err != nil {
			return err
		}
		defer c.NoteElsewhere(cmd.Context(), "ls", func(there api.State) int { return len(there.Sandboxes) })
		err = output.List(c.Out, sandboxes, "No sandboxes yet. Make one with `paddock run claude .`.",
			[]string{"NAME", "STATE", "AGENT", "CAPS", "COMMANDS", "FOLDERS", "ENGINE", "TOOLCHAINS", "KERNEL"},
			func(s api.Sandbox) []string {
				return []string{s.Name, string(s.State), describeAgent(s), describeCaps(s), string(s.Approval),
					describe.Folders(s), cmp.Or(string(s.Engine), "-"), cmp.Or(describe.Toolchains(s), "-"), cmp.Or(string(s.Kernel), "-")}
			})
		for _, s := range sandboxes {
			if s.Reason != "" && !c.Out.JSON {
				c.Out.Note("%s: %q", s.Name, s.Reason)
			}
			if !c.Out.JSON {
				describe.WarnContainers(c.Out, s)
				describe.WarnToolchains(c.Out, s)
			}
			if s.Resumed != "" && !c.Out.JSON {
				c.Out.Note("%s: %s", s.Name, visible.Text(s.Resumed))
			}
			if s.AgentStatus != nil && s.AgentStatus.Reason != "" && !c.Out.JSON {
				c.Out.Note("%s: its agent: %q", s.Name, s.AgentStatus.Reason)
			}
			describe.NoteStop(c.Out, s)
			projectsetup.Note(c, s)
			describe.WarnBrowser(c, s)
		}
		return err
	}}
}
