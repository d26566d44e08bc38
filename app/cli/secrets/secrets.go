package secrets

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/exit"
	"paddock/app/cli/internal/flags"
	"paddock/app/cli/internal/output"
	"paddock/app/cli/internal/session"
	"paddock/backend/api"
	"paddock/backend/network/secret"
	"paddock/backend/text/visible"
)

func secretCommand(c *session.Session) *cobra.Command {
	remove := &cobra.Command{Use: "rm ID", Short: "Remove a key", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return c.DeleteSecret(cmd.Context(), args[0])
		}}
	return flags.Parent("secret", "Store keys that sandboxes can use but not see",
		secretSetCommand(c), secretListCommand(c), secretImportCommand(c),
		secretGrantCommand(c, "grant", "Give a key to sandboxes", true),
		secretGrantCommand(c, "revoke", "Take a key from sandboxes, and keep it stored", false),
		remove, secretUnlockCommand(c))
}

func presetHelp() string {
	help := "Store the key on standard input. Inside a sandbox, $VAR holds a placeholder.\n" +
		"For a stored ID, the value is replaced and what the flags leave out stays. These IDs need no flags:\n"
	for _, preset := range secret.Presets() {
		help += "\n  " + preset.ID + ": " + preset.Title + ", in $" + preset.Env + "\n      " + preset.Hint
	}
	return help
}

func secretSetCommand(c *session.Session) *cobra.Command {
	var key api.SetSecret
	cmd := &cobra.Command{
		Use: "set ID [--env VAR --host HOST[:PORT]...]", Short: "Store the key on standard input; inside, $VAR holds a placeholder",
		Long: presetHelp(), Args: cobra.ExactArgs(1),
	}
	set := cmd.Flags()
	set.StringVar(&key.Env, "env", "", "the `VAR` that holds its placeholder")
	set.StringArrayVar(&key.Hosts, "host", nil, "a `HOST[:PORT]` that sandboxes may reach, and that gets the key; may be repeated")
	set.StringVar(&key.Preset, "preset", "", "take the variable and the hosts from the preset of this `NAME`")
	set.StringArrayVar(&key.Sandboxes, "sandbox", nil, "give it to the sandbox of this `NAME` alone; may be repeated")
	workspace := set.String("workspace", "", "the workspace's `ID`, for an Anthropic key that is bound to none")
	all := set.Bool("all", false, "give it to every sandbox, which is the default but for the github preset")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		ctx, id := cmd.Context(), args[0]
		if set.Changed("all") {
			key.All = all
		}
		if set.Changed("workspace") {
			key.Workspace = workspace
		}
		if err := checkDescribed(ctx, c, id, key); err != nil {
			return err
		}
		if key.Value, err = c.In.Key(ctx, "Key:"); err != nil {
			return err
		}
		if err := c.SetSecret(ctx, id, key); err != nil {
			return err
		}
		return reportKey(ctx, c, id)
	}
	return cmd
}

// checkDescribed refuses a key with no variable or hosts before its value is typed.
func checkDescribed(ctx context.Context, c *session.Session, id string, key api.SetSecret) error {
	if key.Preset != "" {
		if _, err := secret.FindPreset(key.Preset); err != nil {
			return exit.Usage(err)
		}
		return nil
	}
	if _, err := secret.FindPreset(id); err == nil || key.Env != "" && len(key.Hosts) > 0 {
		return nil
	}
	stored, err := c.Secrets(ctx)
	if err == nil && !slices.ContainsFunc(stored, func(other api.Secret) bool { return other.ID == id }) {
		err = exit.Usagef("a new key needs --env and --host, or a preset")
	}
	return err
}

// reportKey says who gets a key now, and where its value is.
func reportKey(ctx context.Context, c *session.Session, id string) error {
	state, err := c.State(ctx)
	if err != nil {
		return err
	}
	at := slices.IndexFunc(state.Keys.Secrets, func(key api.Secret) bool { return key.ID == id })
	if at < 0 {
		return secret.NotFound(id)
	}
	key := state.Keys.Secrets[at]
	err = c.Out.Result(key, "%s is granted to %s, as $%s, for %s", key.ID, secret.Audience(key), key.Env,
		visible.Text(strings.Join(key.Hosts, ", ")))
	if key.Limited && len(key.Sandboxes) == 0 {
		c.Out.Note("Give it to one with `paddock secret grant %s NAME`.", key.ID)
	}
	if preset, _ := secret.PresetOfVariable(key.Env); preset.Limited && !key.Limited {
		c.Out.Note("Any agent can do all that this key can. To choose sandboxes, start with `paddock secret revoke %s --all`.", key.ID)
	}
	if key.Kept != api.KeptInKeyring {
		noteWhere(c.Out, state.Keys)
	}
	return err
}

func noteWhere(out *output.Printer, keys api.Keys) {
	if !out.JSON {
		out.Note("%s", visible.Text(keys.Where))
	}
	if keys.Problem != nil {
		out.Note("%s", visible.Text(keys.Problem.Error()))
	}
}

func secretListCommand(c *session.Session) *cobra.Command {
	return &cobra.Command{Use: "ls", Short: "List the keys, without their values", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			state, err := c.State(cmd.Context())
			if err != nil {
				return err
			}
			defer noteWhere(c.Out, state.Keys)
			header := []string{"ID", "VARIABLE", "GRANTED TO", "KEPT", "HOSTS"}
			return output.List(c.Out, state.Keys.Secrets, "No keys.", header, func(key api.Secret) []string {
				return []string{key.ID, key.Env, secret.Audience(key), string(key.Kept), strings.Join(key.Hosts, ", ")}
			})
		}}
}

func secretGrantCommand(c *session.Session, verb, short string, gives bool) *cobra.Command {
	cmd := &cobra.Command{Use: verb + " ID NAME...|--all", Short: short, Args: cobra.MinimumNArgs(1), ValidArgsFunction: c.CompleteSandbox}
	all := cmd.Flags().Bool("all", false, "every sandbox, future ones included")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		var grant api.GrantSecret
		switch names := args[1:]; {
		case *all == (len(names) > 0):
			return exit.Usagef("name the sandboxes, or give --all")
		case *all:
			grant.All = &gives
		case gives:
			grant.Grant = names
		default:
			grant.Revoke = names
		}
		if err := c.GrantSecret(cmd.Context(), args[0], grant); err != nil {
			return err
		}
		return reportKey(cmd.Context(), c, args[0])
	}
	return cmd
}

func secretUnlockCommand(c *session.Session) *cobra.Command {
	return &cobra.Command{Use: "unlock", Short: "Have a locked system keyring ask for its password", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			keys, err := c.UnlockKeyring(cmd.Context())
			if err != nil {
				return err
			}
			if keys.Problem != nil && keys.Problem.Code == api.CodeUnavailable {
				return keys.Problem.Then("If it is asking for its password on your desktop, answer there, and Paddock carries on by itself.")
			}
			if keys.Problem != nil {
				return keys.Problem
			}
			return c.Out.Result(keys, "%s", visible.Text(keys.Where))
		}}
}
