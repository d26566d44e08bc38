package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"paddock/backend/api"
)

// parsedFlag is a flag whose text goes through a function.
type parsedFlag struct {
	kind string
	set  func(string) error
}

func (f parsedFlag) String() string        { return "" }
func (f parsedFlag) Type() string          { return f.kind }
func (f parsedFlag) Set(text string) error { return f.set(text) }

func oneOf[T ~string](target *T, choices ...T) parsedFlag {
	var names []string
	for _, choice := range choices {
		names = append(names, string(choice))
	}
	return parsedFlag{strings.Join(names, "|"), func(text string) error {
		if *target = T(text); !slices.Contains(choices, *target) {
			return fmt.Errorf("choose one of %s", strings.Join(names, ", "))
		}
		return nil
	}}
}

func positive[T int64 | float64](kind string, target *T, parse func(string) (T, error)) parsedFlag {
	return parsedFlag{kind, func(text string) (err error) {
		if *target, err = parse(text); err == nil && *target <= 0 {
			err = fmt.Errorf("a cap must be above 0; leave the flag out for the default")
		}
		return err
	}}
}

// optionalText is a flag whose empty value differs from none.
func optionalText(kind string, target **string) parsedFlag {
	return parsedFlag{kind, func(text string) error {
		*target = &text
		return nil
	}}
}

// switchFlag adds a flag that turns something on, or with =false off. Left out, it leaves target nil.
func switchFlag(cmd *cobra.Command, target **bool, name, help string) {
	cmd.Flags().VarPF(parsedFlag{"bool", func(text string) error {
		on, err := strconv.ParseBool(text)
		*target = &on
		return err
	}}, name, "", help+"; --"+name+"=false ends that").NoOptDefVal = "true"
}

func approvalFlag(cmd *cobra.Command, mode *api.ApprovalMode) {
	cmd.Flags().Var(oneOf(mode, api.AllowAlways, api.Allowlist, api.ApprovalAlways), "approval", "which of an agent's commands ask")
}

func patternFlags(cmd *cobra.Command, allow, deny *[]string) {
	cmd.Flags().StringArrayVar(allow, "allow", nil, "allow commands that match `PATTERN`; may be repeated")
	cmd.Flags().StringArrayVar(deny, "deny", nil, "deny commands that match `PATTERN`; may be repeated")
}

func envFlags(cmd *cobra.Command, env map[string]string) {
	cmd.Flags().Var(parsedFlag{"NAME=VALUE", func(text string) error {
		name, value, found := strings.Cut(text, "=")
		if env[name] = value; !found {
			return fmt.Errorf("write it as NAME=VALUE")
		}
		return nil
	}}, "env", "set a variable, which does enter the sandbox; may be repeated")
	envFileFlag(cmd, env)
}

const sshAgentHelp = "let it sign with the keys of this computer's SSH agent"

func netFlag(cmd *cobra.Command, mode *api.NetMode) {
	cmd.Flags().Var(oneOf(mode, api.NetNone, api.NetAsk, api.NetOpen), "net", "whether it reaches no host, asks about new ones (the default), or reaches any public one")
}

func hideFlag(cmd *cobra.Command, globs *[]string) {
	cmd.Flags().StringArrayVar(globs, "hide", nil, "hide the files that match `GLOB`, such as '*.sqlite'; may be repeated")
}

func showFlag(cmd *cobra.Command, globs *[]string) {
	cmd.Flags().StringArrayVar(globs, "show", nil, "let in the real content of the files with keys that match `GLOB`, such as .env; may be repeated")
}

const shareDepsHelp = "share node_modules and .venv too, rather than keep them private to the sandbox"

const unprotectedHelp = "go on without asking when a checkpoint cannot be stored, although that work cannot be undone"

func forceFlag(cmd *cobra.Command, force *bool) {
	cmd.Flags().BoolVarP(force, "force", "f", false, "also when a copy holds work that is not applied, which is then lost, or the engine is away")
}

func yesFlag(cmd *cobra.Command) *bool { return cmd.Flags().BoolP("yes", "y", false, "ask nothing") }

// sandboxFlags adds the flags that describe a new sandbox.
func sandboxFlags(cmd *cobra.Command) *api.CreateSandbox {
	request := &api.CreateSandbox{Endpoint: endpoint(), Env: map[string]string{}}
	flags := cmd.Flags()
	flags.Var(oneOf(&request.Isolation, api.Container, api.Host), "isolation", "host runs commands on this computer, and isolates nothing")
	engineFlag(cmd, &request.Endpoint)
	flags.StringVar(&request.Image, "image", "", "use the image `REF` as it is, and pull it only if it is missing")
	capFlags(cmd, &request.CPUs, &request.Memory, &request.Pids, &request.Disk)
	hideFlag(cmd, &request.Hide)
	showFlag(cmd, &request.Show)
	flags.BoolVar(&request.ShareDeps, "share-deps", false, shareDepsHelp)
	envFlags(cmd, request.Env)
	flags.BoolVar(&request.Browser, "browser", false, browserHelp)
	flags.StringVar(&request.Setup, "setup", "", setupHelp)
	netFlag(cmd, &request.Net)
	flags.BoolVar(&request.SSHAgent, "ssh-agent", false, sshAgentHelp)
	flags.BoolVar(&request.Containers, "containers", false, containersHelp)
	flags.BoolVar(&request.Unprotected, "unprotected", false, unprotectedHelp)
	flags.StringVar(&request.Project, "project", "", "the `NAME` of the project whose workspace a sandbox with no folder gets")
	approvalFlag(cmd, &request.Approval)
	patternFlags(cmd, &request.Allow, &request.Deny)
	lifetimeFlags(cmd, &request.ChangeLifetime)
	return request
}

// completeName offers the names of sandboxes, and never starts the service to do so.
func (c *cli) completeName(cmd *cobra.Command, _ []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	if c.Serving(cmd.Context()) {
		sandboxes, _ := c.At(c.remote).Sandboxes(cmd.Context())
		for _, sandbox := range sandboxes {
			names = append(names, sandbox.Name)
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
