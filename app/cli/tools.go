package main

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"paddock/backend/api"
	"paddock/backend/client/mcp"
	"paddock/backend/text/quantity"
)

var toolNames = []string{"exec", "read", "write", "edit", "glob", "grep"}

func (c *cli) toolCommand() *cobra.Command {
	return &cobra.Command{
		Use: "tool NAME " + strings.Join(toolNames, "|"), Short: "Call a tool as an agent would: JSON in, JSON out",
		Example: `  echo '{"command": "ls"}' | paddock tool shop exec`, Args: cobra.ExactArgs(2), ValidArgsFunction: c.completeName,
		RunE: func(cmd *cobra.Command, args []string) error {
			if !slices.Contains(toolNames, args[1]) {
				return usageError("there is no tool named %q; choose one of %s", args[1], strings.Join(toolNames, ", "))
			}
			result, err := c.callTool(cmd.Context(), args[0], args[1])
			if err != nil {
				failure := api.AsError(err)
				return exit{statusFailed, printJSON(map[string]string{"error": failure.Error(), "code": string(failure.Code)})}
			}
			return printJSON(result)
		},
	}
}

func (c *cli) callTool(ctx context.Context, name, tool string) (result json.RawMessage, err error) {
	input, err := readInput(ctx, 64*quantity.MB)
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

// readInput reads standard input as text, also with a BOM or in UTF-16, as PowerShell writes it.
func readInput(ctx context.Context, limit int64) ([]byte, error) {
	var input []byte
	done := make(chan error, 1)
	go func() {
		var err error
		input, err = io.ReadAll(io.LimitReader(transform.NewReader(os.Stdin, unicode.BOMOverride(transform.Nop)), limit+1))
		done <- err
	}()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case err := <-done:
		switch {
		case int64(len(input)) > limit:
			return nil, api.Errorf(api.CodeTooLarge, "Standard input holds more than %s.", quantity.Size(limit)).Then("Send less at once.")
		case !utf8.Valid(input):
			return nil, api.Errorf(api.CodeInvalid, "Standard input is not UTF-8 text.").Then("Convert it first.")
		}
		return input, err
	}
}

func (c *cli) mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use: "mcp NAME", Short: "Serve a sandbox's six tools over MCP, on standard input and output", Args: cobra.ExactArgs(1), ValidArgsFunction: c.completeName,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := mcp.Serve(cmd.Context(), c.As("mcp"), args[0], version); cmd.Context().Err() == nil {
				return err
			}
			return nil
		},
	}
}
