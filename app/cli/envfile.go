package main

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"paddock/backend/api"
	"paddock/backend/folder/share"
	"paddock/backend/network/secret"
	"paddock/backend/text/visible"
)

// envFileFlag adds --env-file, which fills env. --env wins over the files, and a later file over an earlier one.
func envFileFlag(cmd *cobra.Command, env map[string]string) {
	files := cmd.Flags().StringArray("env-file", nil, "set the variables of a .env `FILE`, which do enter the sandbox; may be repeated")
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		flagged := maps.Clone(env)
		for _, path := range *files {
			if err := loadEnvFile(cmd.Context(), path, env); err != nil && cmd.Name() == "run" {
				return neverRan(err)
			} else if err != nil {
				return err
			}
		}
		maps.Copy(env, flagged)
		warnOfKeys(env)
		return nil
	}
}

func loadEnvFile(ctx context.Context, path string, env map[string]string) error {
	_, variables, err := readEnvFile(ctx, path)
	for _, variable := range variables {
		if env[variable.Name] = variable.Value; variable.Refers {
			note("%s is set as it is written: variables and commands in a value are not expanded.", variable.Name)
		}
	}
	return err
}

func warnOfKeys(env map[string]string) {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(env)), func(name string) bool { return !secret.LooksLikeKey(name, env[name]) })
	if len(names) > 0 {
		note("What looks like a key enters the sandbox, where the agent can read it: %s.\n"+
			"To keep a key outside, store it with `paddock secret set` or `paddock secret import`.", visible.Text(strings.Join(names, ", ")))
	}
}

// readEnvFile reads a file, or standard input for "-". Its errors name the file.
func readEnvFile(ctx context.Context, path string) (content []byte, variables []secret.Variable, err error) {
	if path == "-" {
		content, err = readInput(ctx, secret.MaxEnvFile)
	} else {
		content, err = readStart(share.Expand(path), secret.MaxEnvFile+1)
	}
	if failure, is := errors.AsType[*fs.PathError](err); is {
		return nil, nil, api.Errorf(api.CodeInvalid, "%s cannot be read: %v.", path, failure.Err).Then("Name a .env file.")
	}
	if err != nil {
		return nil, nil, err
	}
	if variables, err = secret.ParseEnv(content); err != nil {
		return nil, nil, api.Errorf(api.CodeInvalid, "%s: %v", path, err)
	}
	return content, variables, nil
}

func readStart(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, limit))
}

func (c *cli) secretImportCommand() *cobra.Command {
	var request api.ImportSecrets
	cmd := &cobra.Command{
		Use: "import FILE", Short: "Store the keys of a .env file", Args: cobra.ExactArgs(1),
		Long: "Store the keys of a .env file (- for standard input) that have a preset.\nAny other variable is skipped until you name its hosts with --env and --host.",
	}
	flags := cmd.Flags()
	flags.StringVar(&request.Env, "env", "", "import the variable `VAR` alone")
	flags.StringArrayVar(&request.Hosts, "host", nil, "a `HOST[:PORT]` that gets that variable's key; may be repeated")
	flags.StringArrayVar(&request.Sandboxes, "sandbox", nil, "give the keys to the sandbox of this `NAME` alone; may be repeated")
	flags.BoolVar(&request.Replace, "replace", false, "replace the values of stored keys that have the same variables")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if len(request.Hosts) > 0 && request.Env == "" {
			return usageError("--host needs --env, to say which variable it is for")
		}
		if request.Content, _, err = readEnvFile(cmd.Context(), args[0]); err != nil {
			return err
		}
		report, err := c.ImportSecrets(cmd.Context(), request)
		if err != nil {
			return err
		}
		return c.printImport(report)
	}
	return cmd
}

func (c *cli) printImport(report []api.ImportedSecret) error {
	has := func(outcome api.ImportOutcome) bool {
		return slices.ContainsFunc(report, func(line api.ImportedSecret) bool { return line.Outcome == outcome })
	}
	err := printList(c, report, "", []string{"VARIABLE", "RESULT", ""}, func(line api.ImportedSecret) []string {
		if line.Outcome == api.ImportStored || line.Outcome == api.ImportUnchanged {
			return []string{line.Env, string(line.Outcome), line.Detail}
		}
		return []string{line.Env, "skipped", line.Detail}
	})
	if has(api.ImportNeedsHosts) {
		note("To store a skipped key, name its hosts: `paddock secret import FILE --env VAR --host HOST`.\nFor plain settings, use --env-file.")
	}
	if has(api.ImportDiffers) {
		note("To take the file's value, add --replace. To keep both, add --sandbox NAME.")
	}
	if err == nil && !has(api.ImportStored) && !has(api.ImportUnchanged) {
		err = errors.New("no key was stored")
	}
	return err
}
