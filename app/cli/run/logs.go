package run

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/exit"
	"paddock/app/cli/internal/output"
	"paddock/app/cli/internal/session"
	"paddock/backend/api"
	"paddock/backend/text/visible"
)

func logsCommand(c *session.Session) *cobra.Command {
	var follow bool
	cmd := &cobra.Command{
		Use: "logs NAME", Short: "Print what a sandbox's agent was told, said and did", Args: cobra.ExactArgs(1),
		ValidArgsFunction: c.CompleteSandbox,
	}
	cmd.Flags().BoolVarP(&follow, "follow", "f", false, "go on until the sandbox stops")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, log := cmd.Context(), &logPrinter{c: c, name: args[0]}
		if err := log.catchUp(ctx); err != nil || !follow {
			if err == nil && log.last == 0 && !c.Out.JSON {
				c.Out.Note("The agent of %s has had no turn.", args[0])
			}
			return err
		}
		err := untilDone(ctx, c, func() (bool, error) {
			sandbox, err := c.Sandbox(ctx, args[0]) // first, so that nothing before a stop is missed
			if err == nil {
				err = log.catchUp(ctx)
			}
			return err == nil && (sandbox.State == api.Stopped || sandbox.State == api.Failed), err
		})
		switch {
		case ctx.Err() != nil:
			return exit.Error{Status: exit.Interrupted}
		case api.HasCode(err, api.CodeNotFound): // it has been removed
			return nil
		}
		return err
	}
	return cmd
}

// logPrinter prints each entry of a sandbox's log once.
type logPrinter struct {
	c    *session.Session
	name string
	last int64
}

func (p *logPrinter) catchUp(ctx context.Context) error {
	for {
		before := p.last
		page, err := p.c.AgentLog(ctx, p.name, before)
		for _, entry := range page {
			if p.last = entry.Seq; p.c.Out.JSON {
				err = p.c.Out.PrintJSON(entry)
			} else {
				_, err = fmt.Fprintln(p.c.Out.Stdout, plainEntry(entry))
			}
		}
		if err != nil || p.last <= before {
			return err
		}
	}
}

// plainEntry puts a margin before each line, so that no text can pass for another kind, or steer the terminal.
func plainEntry(entry api.AgentLogEntry) string {
	text := strings.NewReplacer("\t", "    ", "\r\n", "\n").Replace(entry.Text)
	switch entry.Kind {
	case api.LogPrompt:
		return output.Indented("> ", text)
	case api.LogTool:
		return strings.TrimSpace(output.Indented("* ", visible.Text(entry.Tool)+" "+text))
	case api.LogOutput:
		return output.Indented("| ", text)
	case api.LogNotice:
		return output.Indented("! ", text)
	default:
		return output.Indented("  ", text)
	}
}
