package main

import (
	"context"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"paddock/backend/api"
	"paddock/backend/secret"
)

func (c *cli) secretCommand() *cobra.Command {
	var key api.SetSecret
	set := &cobra.Command{
		Use: "set ID --env VAR --host HOST[:PORT]...", Short: "Store the key on standard input; inside, $VAR holds a placeholder", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if key.Value, err = readKey(cmd.Context(), "Key:"); err != nil {
				return err
			}
			return c.SetSecret(cmd.Context(), args[0], key)
		},
	}
	set.Flags().StringVar(&key.Env, "env", "", "the `VAR` that holds its placeholder")
	set.Flags().StringArrayVar(&key.Hosts, "host", nil, "a `HOST[:PORT]` that sandboxes may reach, and that gets the key; may be repeated")
	set.Flags().StringVar(&key.Sandbox, "sandbox", "", "give it to the sandbox of this `NAME` alone")
	_ = set.MarkFlagRequired("env") // they fail only for an unknown flag
	_ = set.MarkFlagRequired("host")

	list := &cobra.Command{Use: "ls", Short: "List the keys, without their values", Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		secrets, err := c.Secrets(cmd.Context())
		if err != nil {
			return err
		}
		return printList(c, secrets, "No keys.", []string{"ID", "VARIABLE", "SANDBOX", "HOSTS"}, func(s api.Secret) []string {
			return []string{s.ID, s.Env, scope(s.Sandbox), strings.Join(s.Hosts, ", ")}
		})
	}}
	remove := &cobra.Command{Use: "rm ID", Short: "Remove a key", Args: cobra.ExactArgs(1), RunE: func(cmd *cobra.Command, args []string) error {
		return c.DeleteSecret(cmd.Context(), args[0])
	}}
	return parent("secret", "Store keys that sandboxes can use but not see", set, list, remove)
}

// readKey takes a key from a pipe, or from the terminal without showing it.
func readKey(ctx context.Context, question string) (string, error) {
	if isTerminal(os.Stdin) {
		return prompt(ctx, question, true)
	}
	value, err := readInput(ctx, secret.MaxValue)
	return strings.TrimSpace(string(value)), err
}
