package tasks

import (
	"os"
	"slices"

	"github.com/spf13/cobra"

	"paddock/app/cli/agents"
	"paddock/app/cli/internal/exit"
	"paddock/app/cli/internal/flags"
	"paddock/app/cli/internal/patharg"
	"paddock/app/cli/internal/session"
	"paddock/app/cli/sandboxes"
	"paddock/backend/api"
	"paddock/backend/git/repo"
	"paddock/backend/text/visible"
)

const (
	defaultAgent = "claude"
	builtInAgent = "builtin"
)

func taskCommand(c *session.Session) *cobra.Command {
	cmd := &cobra.Command{
		Use: "task NAME [FOLDER]", Short: "Start an agent on a prompt, with its own copy of a repository and its own branch",
		Args: cobra.MaximumNArgs(2),
		Long: "Makes a sandbox on a copy of the repository in FOLDER (by default this one), on the branch paddock/NAME, starts the agent\n" +
			"on the prompt, and returns. Your folder stays as it is until you land the task. With no NAME it is named from the prompt.",
		Example: "  paddock task coupons -p 'The cart total ignores coupons'\n  paddock wait coupons\n  paddock land coupons",
	}
	request, task := flags.Sandbox(c, cmd), &api.NewTask{}
	flags.OnServer(c, cmd)
	cmd.Flags().StringVarP(&request.Prompt, "prompt", "p", "", "the `PROMPT` that the agent starts on; - reads standard input")
	cmd.Flags().StringVar(&request.Agent, "agent", "",
		"the `AGENT`: claude (the default with a prompt), codex, gemini, opencode, builtin, one of your own, or shell to start none")
	cmd.Flags().StringVar(&task.From, "from", "", "begin from the branch, tag or commit `REF`, rather than HEAD")
	cmd.Flags().BoolVar(&task.Dirty, "dirty", false, "take your uncommitted work along")
	kinds := agents.BringFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if request.Task = task; len(args) == 0 && request.Prompt == "" {
			return exit.Usagef("give the task a name, or a prompt with -p")
		}
		if err := fillIn(cmd, c, request, args); err != nil {
			return err
		}
		if err := kinds.Check(request.Agent); err != nil {
			return err
		}
		task.Hold = len(*kinds) > 0 && request.Prompt != "" // the agent must find the person's set-up
		sandbox, err := sandboxes.Create(cmd.Context(), c, *request)
		if err == nil {
			err = agents.Bring(cmd.Context(), c, sandbox.Name, request.Agent, *kinds)
		}
		if err == nil && task.Hold {
			sandbox, err = c.Tell(cmd.Context(), sandbox.Name, request.Prompt)
		}
		if err == nil && sandbox.Task == nil {
			err = api.Errorf(api.CodeUnavailable, "%s was made, but not as a task.", sandbox.Name).
				Then("Remove it, and check that both machines run the same version of Paddock.")
		}
		if err != nil {
			return err
		}
		next := "Work in it with `%s exec %s`, and land it with `%[3]s land %[4]s`."
		if request.Prompt != "" && (request.Agent != api.ShellAgent || request.BuiltIn) {
			next = "Follow it with `%s logs %s --follow`, and land it with `%[3]s land %[4]s`."
		}
		return c.Out.Result(sandbox, "The task is on the branch %s, from %s.\n"+next,
			visible.Text(sandbox.Task.Branch), visible.Text(baseOf(*sandbox.Task)), c.Paddock(), sandbox.Name)
	}
	return cmd
}

func fillIn(cmd *cobra.Command, c *session.Session, request *api.CreateSandbox, args []string) (err error) {
	if request.Prompt == "-" {
		text, err := c.In.Text(cmd.Context(), api.MaxPrompt)
		if request.Prompt = string(text); err != nil {
			return err
		}
	}
	if request.Agent == builtInAgent {
		request.Agent, request.BuiltIn = api.ShellAgent, true
	} else if request.Agent == "" && request.Prompt != "" {
		request.Agent = defaultAgent
	}
	args = slices.Concat(args, []string{"", "."}[len(args):])
	if request.Folders, err = patharg.ToShare(c, args[1:]); err != nil {
		return err
	}
	request.Name, request.Folders[0].Mode = args[0], api.Copy
	// The project's own settings lie at its top.
	if top, found := repo.Top(request.Folders[0].Path); found && !request.Folders[0].OnServer && isFolder(request.Folders[0].Path) {
		request.Folders[0].Path = top
	}
	return nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
