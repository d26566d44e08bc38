package setup

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/session"
	"paddock/backend/api"
	"paddock/backend/engine"
)

func engineCommand(c *session.Session) *cobra.Command {
	const automatic = "auto"
	return &cobra.Command{
		Use: "engine [podman|docker|machine|auto]", Short: "Show or choose the engine of new sandboxes",
		Long: "Show or choose the engine of new sandboxes. With auto it is Podman, or Docker if that is the only one.\n" +
			"On Linux, machine is Podman in a virtual machine, so that sandboxes do not share the computer's kernel.",
		ValidArgs: []string{engine.Podman, engine.Docker, engine.Machine, automatic},
		Args:      cobra.MatchAll(cobra.MaximumNArgs(1), cobra.OnlyValidArgs),
		RunE: func(cmd *cobra.Command, args []string) error {
			engines, err := c.Engines(cmd.Context())
			if err == nil && len(args) > 0 {
				engines, err = c.ChooseEngine(cmd.Context(), api.Engine(strings.TrimPrefix(args[0], automatic)))
			}
			if err != nil {
				return err
			}
			return c.Out.Result(engines, "%s", describeEngines(engines))
		},
	}
}

func describeEngines(engines api.Engines) string {
	text := "New sandboxes use " + engines.Default.Title()
	if engines.Chosen != "" {
		text += ", as you chose"
	}
	if text += "."; !slices.Contains(engines.Present, engines.Default) {
		text += " It was not found: see `paddock doctor`."
	}
	for _, other := range engines.Present {
		if other != engines.Default {
			text += fmt.Sprintf(" %s is here too: choose it with `paddock engine %s`.", other.Title(), other)
		}
	}
	return text
}
