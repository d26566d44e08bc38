package setup

import (
	"context"
	"errors"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/exit"
	"paddock/app/cli/internal/flags"
	"paddock/app/cli/internal/progress"
	"paddock/app/cli/internal/session"
	"paddock/backend/api"
	"paddock/backend/folder/share"
)

// Options are the flags of `paddock setup`.
type Options struct {
	image    api.SetUpImage
	baseURL  string
	keyStdin bool
	approval api.ApprovalMode
	yes      bool
}

func setupCommand(c *session.Session) *cobra.Command {
	var options Options
	cmd := &cobra.Command{Use: "setup", Short: "Check and fix this computer, prepare the sandbox image, and store a key", Args: cobra.NoArgs}
	set := cmd.Flags()
	set.StringVar(&options.image.Ref, "image", "", "prepare from the image `REF`")
	set.StringVar(&options.image.File, "image-file", "", "prepare from a saved image or a root file system in this tar `FILE`")
	build := set.Bool("build-image", false, "build the base from Debian packages, with no registry")
	set.BoolVar(&options.keyStdin, "key-stdin", false, "read the agent's API key from standard input")
	set.StringVar(&options.baseURL, "base-url", "", "reach the model at this `URL`")
	flags.Approval(cmd, &options.approval)
	yes := flags.Yes(cmd)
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
		if err := Wizard(cmd.Context(), c, options); err != nil {
			return err
		}
		return c.Out.Result(map[string]bool{"setUp": true}, "Paddock is ready. Try `paddock run claude .` in a project.")
	}
	return cmd
}

// Wizard checks and fixes the computer, prepares the image and stores a key, asking if it can.
func Wizard(ctx context.Context, c *session.Session, options Options) error {
	asks := !options.yes && c.In.Interactive
	if err := offerMachine(ctx, c, asks); err != nil {
		return err
	}
	checks, err := Fix(ctx, c, FixOptions{Yes: options.yes})
	if errors.Is(err, errByHand) {
		return api.Errorf(errByHand.Code, "%s", errByHand.Message).
			Then("%s Or work without isolation: `paddock create NAME --isolation host`.", errByHand.Next)
	} else if err != nil {
		return err
	}
	prepared := slices.ContainsFunc(checks, func(check api.Check) bool { return check.ID == "image" && check.Status == api.OK })
	shown := slices.DeleteFunc(slices.Clone(checks), func(check api.Check) bool { return check.ID == "image" && !prepared })
	PrintChecks(c, c.Out.Stderr, shown)
	if AnyFailed(checks) {
		return api.Errorf(api.CodeNoEngine, "No container can run here yet.").
			Then("Apply the fix above and run `paddock setup` again, or work without isolation: `paddock create NAME --isolation host`.")
	}
	state, err := c.State(ctx)
	if err != nil {
		return err
	}
	if !prepared || options.image.Source != "" {
		if err := setUpImage(ctx, c, options, state.Settings.BaseImage, asks); err != nil {
			return err
		}
		if err := checkWithImage(ctx, c, checks); err != nil {
			return err
		}
	}
	if err := setUpKey(ctx, c, options, state, asks); err != nil {
		return err
	}
	change := api.ChangeSettings{SetUp: true, Approval: options.approval}
	if asks && change.Approval == "" && !state.Settings.SetUp {
		careful, err := c.In.Confirm(ctx, "Should agents ask before they run commands other than everyday ones?")
		if err != nil {
			return err
		}
		change.Approval = map[bool]api.ApprovalMode{true: api.Allowlist, false: api.AllowAlways}[careful]
	}
	change.StarterRules = change.Approval == api.Allowlist
	return c.ChangeSettings(ctx, change)
}

// checkWithImage checks again, since git can be tried only in a prepared image. It prints what is news.
func checkWithImage(ctx context.Context, c *session.Session, before []api.Check) error {
	checks, err := c.Checks(ctx, c.Endpoint())
	news := slices.DeleteFunc(checks, func(check api.Check) bool {
		return check.Status != api.Fail && (check.ID != "folders" || slices.Contains(before, check))
	})
	if PrintChecks(c, c.Out.Stderr, news); AnyFailed(news) {
		return api.Errorf(api.CodeNoEngine, "No sandbox can run in that image yet.").Then("Apply the fix above, and run `paddock setup` again.")
	}
	return err
}

func setUpImage(ctx context.Context, c *session.Session, options Options, base string, asks bool) (err error) {
	request := options.image
	request.Endpoint = c.Endpoint()
	if request.File != "" && c.IsRemote() && !strings.HasPrefix(request.File, "/") {
		return exit.Usagef("with --remote, --image-file takes a full path on the server")
	} else if request.File != "" && !c.IsRemote() {
		if request.File, err = filepath.Abs(share.Expand(request.File)); err != nil {
			return err
		}
	}
	if asks && request.Source == "" {
		if agreed, err := c.In.Confirm(ctx, "Download "+base+" and install Claude Code in it?"); !agreed {
			return errors.Join(err, api.Errorf(api.CodeNoImage, "No image was prepared.").Then("See `paddock setup --help` for other sources."))
		}
	}
	err = runJob(ctx, c, request)
	if !api.HasCode(err, api.CodeNoRegistry) {
		return err
	}
	failure := api.AsError(err)
	// An image that was named is never swapped for another.
	if (runtime.GOOS == "linux" || c.IsRemote()) && request.Source == "" && (asks || options.yes) {
		c.Out.Note("%s", failure.Message)
		agreed := options.yes
		if asks {
			agreed, _ = c.In.Confirm(ctx, "Build the base from Debian packages instead?")
		}
		if agreed {
			return runJob(ctx, c, api.SetUpImage{Source: api.FromDebian, Endpoint: request.Endpoint})
		}
	}
	return failure.Then("Run `paddock setup` with --image REF, --image-file FILE or, on Linux, --build-image.")
}

func setUpKey(ctx context.Context, c *session.Session, options Options, state api.State, asks bool) (err error) {
	at := slices.IndexFunc(state.Agents, func(a api.Agent) bool { return a.ID == api.DefaultAgent })
	if at < 0 {
		return api.Errorf(api.CodeNotFound, "That Paddock does not know Claude Code.").Then("Install the same version there as here.")
	}
	claude := state.Agents[at]
	key := api.AgentKey{BaseURL: options.baseURL}
	if options.keyStdin || asks && (!claude.HasKey || key.BaseURL != "") {
		if !options.keyStdin {
			c.Out.Note("To use a subscription, skip this and type /login in %s.\n"+
				"Or store an %s: that serves every sandbox, and never enters one.", claude.Title, claude.KeyName)
		}
		if key.Key, err = c.In.Key(ctx, "API key (Enter skips):"); err != nil {
			return err
		}
	}
	if asks && key.Key != "" && key.BaseURL == "" {
		if key.BaseURL, err = c.In.Line(ctx, "Base URL, if you use a gateway (Enter for none):"); err != nil {
			return err
		}
	}
	if key != (api.AgentKey{}) || options.keyStdin {
		return c.SetAgentKey(ctx, claude.ID, key)
	}
	if !claude.HasKey {
		c.Out.Note("No key is stored, so type /login in %s. That login lives in the sandbox's home.\n"+
			"To serve every sandbox, store an API key with `paddock setup --key-stdin`.", claude.Title)
	}
	return nil
}

// runJob sets an image up and shows how it goes.
func runJob(ctx context.Context, c *session.Session, request api.SetUpImage) error {
	job, err := c.SetUpImage(ctx, request)
	if err != nil {
		return err
	}
	return progress.FollowJob(ctx, c, job)
}
