package tools

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/exit"
	"paddock/app/cli/internal/session"
	"paddock/backend/api"
	"paddock/backend/client/mcp"
	"paddock/backend/text/quantity"
)

var toolNames = []string{"exec", "read", "write", "edit", "glob", "grep"}

func toolCommand(c *session.Session) *cobra.Command {
	return &cobra.Command{
		Use: "tool NAME " + strings.Join(toolNames, "|"), Short: "Call a tool as an agent would: JSON in, JSON out",
		Example: `  echo '{"command": "ls"}' | paddock tool shop exec`, Args: cobra.ExactArgs(2), ValidArgsFunction: c.CompleteSandbox,
		RunE: func(cmd *cobra.Command, args []string) error {
			if !slices.Contains(toolNames, args[1]) {
				return exit.Usagef("there is no tool named %q; choose one of %s", args[1], strings.Join(toolNames, ", "))
			}
			result, err := callTool(cmd.Context(), c, args[0], args[1])
			if err != nil {
				failure := api.AsError(err)
				answer := map[string]string{"error": failure.Error(), "code": string(failure.Code)}
				return exit.Error{Status: exit.Failed, Cause: c.Out.PrintJSON(answer)}
			}
			return c.Out.PrintJSON(result)
		},
	}
}

func callTool(ctx context.Context, c *session.Session, name, tool string) (result json.RawMessage, err error) {
	input, err := c.In.Text(ctx, 64*quantity.MB)
	if err != nil {
		return nil, err
	}
	var args map[string]json.RawMessage
	if err := json.Unmarshal(input, &args); err != nil || args == nil {
		return nil, api.Errorf(api.CodeInvalid, "Standard input is not a JSON object.").Then(`Pass the tool's arguments like {"path": "a.txt"}.`)
	}
	err = c.Tool(ctx, name, tool, args, &result)
	return result, err
}

func mcpCommand(c *session.Session) *cobra.Command {
	return &cobra.Command{
		Use: "mcp NAME", Short: "Serve a sandbox's six tools over MCP, on standard input and output",
		Args: cobra.ExactArgs(1), ValidArgsFunction: c.CompleteSandbox,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := mcp.Serve(cmd.Context(), c.As("mcp"), args[0], c.Version); cmd.Context().Err() == nil {
				return err
			}
			return nil
		},
	}
}
