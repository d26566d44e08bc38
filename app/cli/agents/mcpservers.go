package agents

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/describe"
	"paddock/app/cli/internal/flags"
	"paddock/app/cli/internal/output"
	"paddock/app/cli/internal/session"
	"paddock/backend/api"
)

func mcpServerCommand(c *session.Session) *cobra.Command {
	remove := flags.Scoped(c, "rm NAME SERVER", "Remove a server", 1, func(cmd *cobra.Command, sandbox string, args []string) error {
		return c.DeleteMCPServer(cmd.Context(), sandbox, args[0])
	})
	return flags.Parent("mcp-server", "Give the agents MCP servers, which run inside the sandbox",
		mcpServerAddCommand(c), mcpServerListCommand(c), remove)
}

func mcpServerAddCommand(c *session.Session) *cobra.Command {
	server := api.MCPServer{Env: map[string]string{}, Headers: map[string]string{}}
	cmd := flags.Scoped(c, "add NAME SERVER [--url URL | -- COMMAND...]", "Add a server, or replace the one of that name", 1,
		func(cmd *cobra.Command, sandbox string, args []string) error {
			server.Sandbox, server.Name, server.Command = sandbox, args[0], args[1:]
			if err := c.PutMCPServer(cmd.Context(), server); err != nil {
				return err
			}
			return c.Out.Result(server, "Added %s for %s. An agent finds it when it next starts.", server.Name, cmp.Or(sandbox, "every container"))
		})
	names := cmd.Args
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		dash := cmd.ArgsLenAtDash()
		if dash < 0 {
			dash = len(args)
		}
		if (dash == len(args)) == (server.URL == "") {
			return errors.New("give either its command, after --, or its address with --url")
		}
		return names(cmd, args[:dash])
	}
	cmd.Example = "  paddock mcp-server add shop memory -- npx -y @modelcontextprotocol/server-memory\n" +
		"  paddock mcp-server add --global github --url https://api.githubcopilot.com/mcp/ --header 'Authorization: Bearer ${GITHUB_TOKEN}'"
	cmd.Flags().StringVar(&server.URL, "url", "", "the `URL` of a server that speaks HTTP, in place of a command")
	cmd.Flags().Var(flags.Func("NAME:VALUE", func(text string) error {
		name, value, found := strings.Cut(text, ":")
		if server.Headers[name] = strings.TrimSpace(value); !found {
			return errors.New("write it as 'Name: value'")
		}
		return nil
	}), "header", "send a header to the URL; may be repeated")
	flags.Env(c, cmd, server.Env)
	return cmd
}

func mcpServerListCommand(c *session.Session) *cobra.Command {
	return flags.Scoped(c, "ls NAME", "List the servers", 0, func(cmd *cobra.Command, sandbox string, _ []string) error {
		servers, err := c.MCPServers(cmd.Context(), sandbox)
		if err != nil {
			return err
		}
		header := []string{"SERVER", "SANDBOX", "COMMAND OR ADDRESS"}
		return output.List(c.Out, servers, "No MCP servers.", header, func(server api.MCPServer) []string {
			var words []string
			for _, word := range server.Command {
				if word == "" || strings.ContainsAny(word, " \"'") {
					word = strconv.Quote(word)
				}
				words = append(words, word)
			}
			return []string{server.Name, describe.Scope(server.Sandbox), cmp.Or(server.URL, strings.Join(words, " "))}
		})
	})
}
