package flags

import (
	"github.com/spf13/cobra"

	"paddock/app/cli/internal/session"
	"paddock/backend/engine"
)

// Engine adds --engine, and keeps a request's endpoints in step with it.
func Engine(c *session.Session, cmd *cobra.Command, endpoints ...*string) *cobra.Command {
	choice := OneOf(&c.Engine, engine.Podman, engine.Docker, engine.Machine)
	cmd.Flags().Var(funcValue{choice.Type(), func(text string) error {
		err := choice.Set(text)
		for _, target := range endpoints {
			*target = c.Endpoint()
		}
		return err
	}}, "engine", "the container engine, if not the default one")
	return cmd
}

// Force adds --force.
func Force(cmd *cobra.Command, force *bool) {
	cmd.Flags().BoolVarP(force, "force", "f", false,
		"also when a copy holds work that is not applied, which is then lost, or the engine is away")
}

// Yes adds --yes.
func Yes(cmd *cobra.Command) *bool { return cmd.Flags().BoolP("yes", "y", false, "ask nothing") }

// Trust adds --trust, which the question about a project reads from the session.
func Trust(cmd *cobra.Command) {
	cmd.Flags().Bool("trust", false, "accept the first folder's paddock.toml and devcontainer as they are now; --trust=false uses neither")
}

// OnServer adds --on-server.
func OnServer(c *session.Session, cmd *cobra.Command) {
	cmd.Flags().BoolVar(&c.OnServer, "on-server", false,
		"with --remote: each FOLDER is the server's own, by its full path, rather than a copy of this computer's")
}
