package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"paddock/backend/agent"
	"paddock/backend/api"
	"paddock/backend/folder/share"
)

type setUpOptions struct {
	image    api.SetUpImage
	baseURL  string
	keyStdin bool
	approval api.ApprovalMode
	yes      bool
}

func (c *cli) setupCommand() *cobra.Command {
	var options setUpOptions
	cmd := &cobra.Command{Use: "setup", Short: "Check and fix this computer, prepare the sandbox image, and store a key", Args: cobra.NoArgs}
	flags := cmd.Flags()
	flags.StringVar(&options.image.Ref, "image", "", "prepare from the image `REF`")
	flags.StringVar(&options.image.File, "image-file", "", "prepare from a saved image or a root file system in this tar `FILE`")
	build := flags.Bool("build-image", false, "build the base from Debian packages, with no registry")
	flags.BoolVar(&options.keyStdin, "key-stdin", false, "read the agent's API key or subscription token from standard input")
	flags.StringVar(&options.baseURL, "base-url", "", "reach the model at this `URL`")
	approvalFlag(cmd, &options.approval)
	yes := yesFlag(cmd)
	cmd.MarkFlagsMutuallyExclusive("image", "image-file", "build-image")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		switch options.yes = *yes; {
		case *build:
			options.image.Source = api.FromDebian
		case options.image.File != "":
			options.image.Source = api.FromFile
		case options.image.Ref != "":
			options.image.Source = api.FromRegistry
		}
		if err := c.setUp(cmd.Context(), options); err != nil {
			return err
		}
		return c.report(map[string]bool{"setUp": true}, "Paddock is ready. Try `paddock run claude .` in a project.")
	}
	return cmd
}

// setUp is the wizard, in a terminal.
func (c *cli) setUp(ctx context.Context, options setUpOptions) error {
	asks := !options.yes && isTerminal(os.Stdin)
	checks, err := c.mend(ctx, mending{yes: options.yes})
	if errors.Is(err, errByHand) {
		return api.Errorf(errByHand.Code, "%s", errByHand.Message).Then("%s Or work without isolation: `paddock create NAME --isolation host`.", errByHand.Next)
	} else if err != nil {
		return err
	}
	prepared := slices.ContainsFunc(checks, func(check api.Check) bool { return check.ID == "image" && check.Status == api.OK })
	c.printChecks(os.Stderr, slices.DeleteFunc(slices.Clone(checks), func(check api.Check) bool { return check.ID == "image" && !prepared }))
	if anyFailed(checks) {
		return api.Errorf(api.CodeNoEngine, "No container can run here yet.").
			Then("Apply the fix above and run `paddock setup` again, or work without isolation: `paddock create NAME --isolation host`.")
	}
	state, err := c.State(ctx)
	if err != nil {
		return err
	}
	if !prepared || options.image.Source != "" {
		if err := c.setUpImage(ctx, options, state.Settings.BaseImage, asks); err != nil {
			return err
		}
	}
	if err := c.setUpKey(ctx, options, state, asks); err != nil {
		return err
	}
	change := api.ChangeSettings{SetUp: true, Approval: options.approval}
	if asks && change.Approval == "" && !state.Settings.SetUp {
		careful, err := confirm(ctx, "Should agents ask before they run commands other than everyday ones?")
		if err != nil {
			return err
		}
		change.Approval = map[bool]api.ApprovalMode{true: api.Allowlist, false: api.AllowAlways}[careful]
	}
	change.StarterRules = change.Approval == api.Allowlist
	return c.ChangeSettings(ctx, change)
}

func (c *cli) setUpImage(ctx context.Context, options setUpOptions, base string, asks bool) (err error) {
	request := options.image
	request.Endpoint = endpoint()
	if request.File != "" && c.isRemote() && !strings.HasPrefix(request.File, "/") {
		return usageError("with --remote, --image-file takes a full path on the server")
	} else if request.File != "" && !c.isRemote() {
		if request.File, err = filepath.Abs(share.Expand(request.File)); err != nil {
			return err
		}
	}
	if asks && request.Source == "" {
		if agreed, err := confirm(ctx, "Download "+base+" and install Claude Code in it?"); !agreed {
			return errors.Join(err, api.Errorf(api.CodeNoImage, "No image was prepared.").Then("See `paddock setup --help` for other sources."))
		}
	}
	err = c.runJob(ctx, request)
	if !api.HasCode(err, api.CodeNoRegistry) {
		return err
	}
	failure := api.AsError(err)
	// An image that was named is never swapped for another.
	if (runtime.GOOS == "linux" || c.isRemote()) && request.Source == "" && (asks || options.yes) {
		note("%s", failure.Message)
		agreed := options.yes
		if asks {
			agreed, _ = confirm(ctx, "Build the base from Debian packages instead?")
		}
		if agreed {
			return c.runJob(ctx, api.SetUpImage{Source: api.FromDebian, Endpoint: request.Endpoint})
		}
	}
	return failure.Then("Run `paddock setup` with --image REF, --image-file FILE or, on Linux, --build-image.")
}

func (c *cli) setUpKey(ctx context.Context, options setUpOptions, state api.State, asks bool) (err error) {
	at := slices.IndexFunc(state.Agents, func(a api.Agent) bool { return a.ID == agent.Default })
	if at < 0 {
		return api.Errorf(api.CodeNotFound, "That Paddock does not know Claude Code.").Then("Install the same version there as here.")
	}
	claude := state.Agents[at]
	key := api.AgentKey{BaseURL: options.baseURL}
	if options.keyStdin || asks && (!claude.HasKey || key.BaseURL != "") {
		if !options.keyStdin {
			note("%s can log in with your subscription inside each sandbox. Or store an %s, or a token from\n"+
				"`claude setup-token`: that serves every sandbox, and never enters one.", claude.Title, claude.KeyName)
		}
		if key.Key, err = readKey(ctx, "Key or token (Enter skips):"); err != nil {
			return err
		}
	}
	if asks && key.Key != "" && key.BaseURL == "" {
		if key.BaseURL, err = prompt(ctx, "Base URL, if you use a gateway (Enter for none):", false); err != nil {
			return err
		}
	}
	if key != (api.AgentKey{}) || options.keyStdin {
		return c.SetAgentKey(ctx, claude.ID, key)
	}
	if !claude.HasKey {
		note("No key is stored, so type /login in %s. That login lives in the sandbox's home.\n"+
			"To serve every sandbox, store a key or a token with `paddock setup --key-stdin`.", claude.Title)
	}
	return nil
}
