package flags

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/session"
	"paddock/backend/api"
	"paddock/backend/text/quantity"
)

// Approval adds --approval.
func Approval(cmd *cobra.Command, mode *api.ApprovalMode) {
	cmd.Flags().Var(OneOf(mode, api.AllowAlways, api.Allowlist, api.ApprovalAlways), "approval", "which of an agent's commands ask")
}

// Patterns adds --allow and --deny.
func Patterns(cmd *cobra.Command, allow, deny *[]string) {
	cmd.Flags().StringArrayVar(allow, "allow", nil, "allow commands that match `PATTERN`; may be repeated")
	cmd.Flags().StringArrayVar(deny, "deny", nil, "deny commands that match `PATTERN`; may be repeated")
}

// SSHAgentHelp is the flag's help, in create, run and set.
const SSHAgentHelp = "let it sign with the keys of this computer's SSH agent"

// Net adds --net.
func Net(cmd *cobra.Command, mode *api.NetMode) {
	cmd.Flags().Var(OneOf(mode, api.NetNone, api.NetAsk, api.NetOpen), "net",
		"whether it reaches no host, asks about new ones (the default), or reaches any public one")
}

// Hide adds --hide.
func Hide(cmd *cobra.Command, globs *[]string) {
	cmd.Flags().StringArrayVar(globs, "hide", nil, "hide the files that match `GLOB`, such as '*.sqlite'; may be repeated")
}

// Show adds --show.
func Show(cmd *cobra.Command, globs *[]string) {
	cmd.Flags().StringArrayVar(globs, "show", nil,
		"let in the real content of the files with keys that match `GLOB`, such as .env; may be repeated")
}

// ShareDepsHelp is the flag's help, in create, run and set.
const ShareDepsHelp = "share node_modules and .venv too, rather than keep them private to the sandbox"

// UnprotectedHelp is the flag's help, in create, run and set.
const UnprotectedHelp = "go on without asking when a checkpoint cannot be stored, although that work cannot be undone"

// UnattendedHelp is the flag's help, in create, run and set.
const UnattendedHelp = "deny at once whatever would wait for your answer, and tell the agent why"

// Sandbox adds the flags that describe a new sandbox.
func Sandbox(c *session.Session, cmd *cobra.Command) *api.CreateSandbox {
	request := &api.CreateSandbox{Endpoint: c.Endpoint(), Env: map[string]string{}}
	flags := cmd.Flags()
	flags.Var(OneOf(&request.Isolation, api.Container, api.Host), "isolation", "host runs commands on this computer, and isolates nothing")
	Engine(c, cmd, &request.Endpoint)
	flags.StringVar(&request.Image, "image", "", "use the image `REF` as it is, and pull it only if it is missing")
	Caps(cmd, &request.CPUs, &request.Memory, &request.Pids, &request.Disk)
	Hide(cmd, &request.Hide)
	Show(cmd, &request.Show)
	flags.BoolVar(&request.ShareDeps, "share-deps", false, ShareDepsHelp)
	Env(c, cmd, request.Env)
	flags.BoolVar(&request.NoToolchains, "no-toolchains", false, "install none of the toolchains that the first folder's files call for")
	flags.BoolVar(&request.Browser, "browser", false, BrowserHelp)
	flags.StringVar(&request.Setup, "setup", "", SetupHelp)
	Net(cmd, &request.Net)
	flags.BoolVar(&request.SSHAgent, "ssh-agent", false, SSHAgentHelp)
	flags.BoolVar(&request.Containers, "containers", false, ContainersHelp)
	flags.BoolVar(&request.Unprotected, "unprotected", false, UnprotectedHelp)
	flags.BoolVar(&request.Unattended, "unattended", false, UnattendedHelp)
	flags.StringVar(&request.Project, "project", "", "the `NAME` of the project whose workspace a sandbox with no folder gets")
	Approval(cmd, &request.Approval)
	Patterns(cmd, &request.Allow, &request.Deny)
	Lifetime(cmd, &request.ChangeLifetime)
	Trust(cmd)
	return request
}

// Image adds the flags that move a sandbox to another image. The empty image is the newest one.
func Image(cmd *cobra.Command, image **string) {
	const help = "move it to the image `REF`; its home stays, and what was installed outside that goes"
	cmd.Flags().Func("image", help, func(ref string) error {
		if ref != "" {
			*image = &ref
		}
		return nil
	})
	const newest = "move it to the image that set-up last prepared, with the toolchains that its files now call for"
	cmd.Flags().BoolFunc("newest-image", newest, func(text string) error {
		on, err := strconv.ParseBool(text)
		if on {
			*image = cmp.Or(*image, new(""))
		}
		return err
	})
}

// BrowserHelp is the flag's help, in create, run and set.
const BrowserHelp = "give its agent a headless Chromium, through the Playwright MCP server"

// Caps adds --cpus, --memory, --pids and --disk.
func Caps(cmd *cobra.Command, cpus *float64, memory, pids, disk *int64) {
	flags := cmd.Flags()
	flags.Var(positive("CORES", cpus, quantity.Number), "cpus", "cap the processor time, such as 1.5")
	flags.Var(positive("SIZE", memory, quantity.Bytes), "memory", "cap the memory and swap together, such as 4g")
	flags.Var(positive("COUNT", pids, func(text string) (int64, error) {
		count, err := strconv.ParseInt(strings.TrimSpace(text), 10, 64)
		if err != nil {
			return 0, fmt.Errorf("write a whole number, such as 512")
		}
		return count, nil
	}), "pids", "cap the processes and threads")
	flags.Var(positive("SIZE", disk, quantity.Bytes), "disk", "pause it once it takes this much disk, such as 20g")
}

// ContainersHelp is the flag's help, in create, run and set.
const ContainersHelp = "give it a Docker of its own, for docker build, run and compose. " + api.ContainersCost

// Lifetime adds --ephemeral and --idle.
func Lifetime(cmd *cobra.Command, change *api.ChangeLifetime) {
	Switch(cmd, &change.Ephemeral, "ephemeral", "remove it when it stops, unless it holds work that is not applied")
	cmd.Flags().Var(funcValue{"DURATION", func(text string) error {
		_, err := quantity.Duration(text)
		change.Idle = text
		return err
	}}, "idle", "stop it after this long unused, such as 30m, or off; never while an agent works")
}

// SetupHelp is the flag's help, in create, run and set.
const SetupHelp = "run `COMMAND` once, in the first folder, to set the project up"
