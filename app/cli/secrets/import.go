package secrets

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/exit"
	"paddock/app/cli/internal/flags"
	"paddock/app/cli/internal/output"
	"paddock/app/cli/internal/session"
	"paddock/backend/api"
)

func secretImportCommand(c *session.Session) *cobra.Command {
	var request api.ImportSecrets
	cmd := &cobra.Command{
		Use: "import FILE", Short: "Store the keys of a .env file", Args: cobra.ExactArgs(1),
		Long: "Store the keys of a .env file (- for standard input) that have a preset.\n" +
			"Any other variable is skipped until you name its hosts with --env and --host.",
	}
	set := cmd.Flags()
	set.StringVar(&request.Env, "env", "", "import the variable `VAR` alone")
	set.StringArrayVar(&request.Hosts, "host", nil, "a `HOST[:PORT]` that gets that variable's key; may be repeated")
	set.StringArrayVar(&request.Sandboxes, "sandbox", nil, "give the keys to the sandbox of this `NAME` alone; may be repeated")
	set.BoolVar(&request.Replace, "replace", false, "replace the values of stored keys that have the same variables")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if len(request.Hosts) > 0 && request.Env == "" {
			return exit.Usagef("--host needs --env, to say which variable it is for")
		}
		if request.Content, _, err = flags.ReadEnvFile(cmd.Context(), c, args[0]); err != nil {
			return err
		}
		report, err := c.ImportSecrets(cmd.Context(), request)
		if err != nil {
			return err
		}
		return printImport(c.Out, report)
	}
	return cmd
}

func printImport(out *output.Printer, report []api.ImportedSecret) error {
	has := func(outcome api.ImportOutcome) bool {
		return slices.ContainsFunc(report, func(line api.ImportedSecret) bool { return line.Outcome == outcome })
	}
	err := output.List(out, report, "", []string{"VARIABLE", "RESULT", ""}, func(line api.ImportedSecret) []string {
		if line.Outcome == api.ImportStored || line.Outcome == api.ImportUnchanged {
			return []string{line.Env, string(line.Outcome), line.Detail}
		}
		return []string{line.Env, "skipped", line.Detail}
	})
	if has(api.ImportNeedsHosts) {
		out.Note("To store a skipped key, name its hosts: `paddock secret import FILE --env VAR --host HOST`.\n" +
			"For plain settings, use --env-file.")
	}
	if has(api.ImportDiffers) {
		out.Note("To take the file's value, add --replace. To keep both, add --sandbox NAME.")
	}
	if err == nil && !has(api.ImportStored) && !has(api.ImportUnchanged) {
		err = errors.New("no key was stored")
	}
	return err
}
