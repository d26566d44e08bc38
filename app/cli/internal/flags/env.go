package flags

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/exit"
	"paddock/app/cli/internal/output"
	"paddock/app/cli/internal/session"
	"paddock/backend/api"
	"paddock/backend/folder/share"
	"paddock/backend/network/secret"
	"paddock/backend/text/visible"
)

// envFileFlag adds --env-file, which fills env. --env wins over the files, and a later file over an earlier one.
func envFileFlag(c *session.Session, cmd *cobra.Command, env map[string]string) {
	files := cmd.Flags().StringArray("env-file", nil, "set the variables of a .env `FILE`, which do enter the sandbox; may be repeated")
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		flagged := maps.Clone(env)
		for _, path := range *files {
			if err := loadEnvFile(cmd.Context(), c, path, env); err != nil && cmd.Name() == "run" {
				return exit.NeverRan(err)
			} else if err != nil {
				return err
			}
		}
		maps.Copy(env, flagged)
		warnOfKeys(c.Out, env)
		return nil
	}
}

func loadEnvFile(ctx context.Context, c *session.Session, path string, env map[string]string) error {
	_, variables, err := ReadEnvFile(ctx, c, path)
	for _, variable := range variables {
		if env[variable.Name] = variable.Value; variable.Refers {
			c.Out.Note("%s is set as it is written: variables and commands in a value are not expanded.", variable.Name)
		}
	}
	return err
}

func warnOfKeys(out *output.Printer, env map[string]string) {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(env)), func(name string) bool { return !secret.LooksLikeKey(name, env[name]) })
	if len(names) > 0 {
		out.Note("What looks like a key enters the sandbox, where the agent can read it: %s.\n"+
			"To keep a key outside, store it with `paddock secret set` or `paddock secret import`.", visible.Text(strings.Join(names, ", ")))
	}
}

// ReadEnvFile reads a file, or standard input for "-". Its errors name the file.
func ReadEnvFile(ctx context.Context, c *session.Session, path string) (content []byte, variables []secret.Variable, err error) {
	if path == "-" {
		content, err = c.In.Text(ctx, secret.MaxEnvFile)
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

// Env adds --env and --env-file, which fill env.
func Env(c *session.Session, cmd *cobra.Command, env map[string]string) {
	cmd.Flags().Var(funcValue{"NAME=VALUE", func(text string) error {
		name, value, found := strings.Cut(text, "=")
		if env[name] = value; !found {
			return fmt.Errorf("write it as NAME=VALUE")
		}
		return nil
	}}, "env", "set a variable, which does enter the sandbox; may be repeated")
	envFileFlag(c, cmd, env)
}
