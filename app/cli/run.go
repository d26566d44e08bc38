package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"paddock/backend/agent"
	"paddock/backend/api"
)

func (c *cli) runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "run AGENT [FOLDER[:rw|:ro|:copy]...] [-- ARGS...]", Short: "Attach to an agent's sandbox for a folder, creating it if need be",
		Long: "Attach to the sandbox that runs AGENT (claude, codex, gemini, opencode, shell, or one of your own) on FOLDER, creating it if need be.\n" +
			"Ctrl-] detaches and leaves the agent running. With ARGS, or without a terminal, the agent runs once and ends with this command.",
		Args: cobra.MinimumNArgs(1), ValidArgsFunction: c.completeAgent,
	}
	request, yes := sandboxFlags(cmd), yesFlag(cmd)
	c.onServerFlag(cmd)
	cmd.Flags().StringVar(&request.Name, "name", "", "the `NAME` of a new sandbox; by default its folder's")
	kinds := bringFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, extra := cmd.Context(), []string{}
		if dash := cmd.ArgsLenAtDash(); dash >= 0 {
			args, extra = args[:dash], args[dash:]
		}
		if len(args) == 0 {
			return usageError("name the agent before --")
		}
		if _, unknown := agent.Find(args[0]); unknown != nil { // only the service knows the person's own
			if err := c.checkAgent(ctx, args[0]); err != nil {
				return err
			}
		}
		request.Agent = args[0]
		if err := kinds.check(request.Agent); err != nil {
			return err
		}
		sandbox, err := c.sandboxFor(ctx, *request, args[1:], *yes)
		if err == nil {
			err = c.bring(ctx, sandbox.Name, request.Agent, *kinds)
		}
		if err == nil {
			c.warnBrowser(sandbox)
			err = c.readyForAgent(ctx, sandbox, *yes)
		}
		if err != nil {
			return neverRan(err)
		}
		interactive := isTerminal(os.Stdin) && isTerminal(os.Stdout)
		if len(extra) == 0 && interactive {
			return c.attach(ctx, sandbox.Name)
		}
		defer c.announceApprovals(ctx, sandbox.Name, !interactive)()
		return c.exec(ctx, sandbox.Name, api.Command{Agent: true, Argv: extra, Stdin: true}, interactive)
	}
	return cmd
}

// sandboxFor returns the running sandbox of that agent and first folder.
func (c *cli) sandboxFor(ctx context.Context, request api.CreateSandbox, folders []string, yes bool) (found api.Sandbox, err error) {
	if request.Folders, err = c.folders(folders); err != nil {
		return found, err
	}
	sandboxes, err := c.Sandboxes(ctx)
	if err != nil {
		return found, err
	}
	if len(folders) == 0 && request.Name == "" {
		request.Name = request.Agent
	}
	for _, sandbox := range sandboxes {
		named := request.Name == "" || strings.EqualFold(request.Name, sandbox.Name)
		// Host isolation is only ever chosen: never land in it by matching.
		chosen := (sandbox.Isolation == api.Host) == (request.Isolation == api.Host)
		if named && chosen && sandbox.Agent == request.Agent && (len(folders) == 0 || sandbox.Folders[0].Path == request.Folders[0].Path) {
			return c.reuse(ctx, sandbox, request, yes)
		}
	}
	if request.Name == "" {
		request.Name = freeName(request.Folders[0].Path, sandboxes)
	}
	found, err = c.create(ctx, request)
	if api.HasCode(err, api.CodeNoImage) && request.Image == "" && isTerminal(os.Stdin) {
		note("Paddock is not set up yet.")
		if err = c.setUp(ctx, setUpOptions{}); err == nil {
			found, err = c.create(ctx, request)
		}
	}
	return found, err
}

// reuse starts a sandbox that exists, unless it is not the one that the flags describe.
func (c *cli) reuse(ctx context.Context, sandbox api.Sandbox, request api.CreateSandbox, yes bool) (api.Sandbox, error) {
	differs := func(asked float64, limit api.Limit) bool { return asked != 0 && asked != limit.Value }
	for _, folder := range request.Folders {
		if !c.shares(sandbox, folder) {
			return sandbox, api.Errorf(api.CodeConflict, "The sandbox %s works on %s already, with other folders or modes.", sandbox.Name, sandbox.Folders[0].Path).
				Then("Change it with `paddock share %s %q`, or make another with --name.", sandbox.Name, folder.Path+":"+string(folder.Mode))
		}
	}
	if differs(request.CPUs, sandbox.Limits.CPUs) || differs(float64(request.Memory), sandbox.Limits.Memory) ||
		differs(float64(request.Pids), sandbox.Limits.Pids) || differs(float64(request.Disk), sandbox.Limits.Disk) ||
		request.Image != "" && request.Image != sandbox.Image {
		return sandbox, api.Errorf(api.CodeConflict, "The sandbox %s has this folder already, with other caps or another image.", sandbox.Name).
			Then("Run it as it is, change it with `paddock set %s`, or make another with --name.", sandbox.Name)
	}
	if err := cmp.Or(checkEngine(sandbox), checkEphemeral(sandbox, request)); err != nil {
		return sandbox, err
	}
	shares := api.ChangeShares{Hide: request.Hide, Show: request.Show}
	if request.ShareDeps {
		shares.ShareDeps = &request.ShareDeps
	}
	change := api.ChangeSandbox{Approval: request.Approval, Allow: request.Allow, Deny: request.Deny, Net: request.Net, Env: request.Env}
	change.ChangeLifetime = request.ChangeLifetime
	if request.Containers && sandbox.Containers == nil {
		change.Containers = &request.Containers
	}
	if request.Browser {
		change.Browser = &request.Browser
	}
	if request.Setup != "" {
		change.Setup = &request.Setup
	}
	if request.Unprotected {
		change.Unprotected = &request.Unprotected
	}
	if request.SSHAgent {
		change.SSHAgent = &request.SSHAgent
	}
	sandbox, err := c.change(ctx, sandbox.Name, change, shares, yes)
	if err != nil || sandbox.State == api.Paused { // only `start` lets it run above its cap
		return sandbox, err
	}
	c.catchUp(ctx, sandbox, request.Folders)
	started, err := c.Start(ctx, sandbox.Name)
	if told := len(request.Show) > 0 && sandbox.State == api.Running; err == nil && !told {
		noteKeys(started)
	}
	return started, err
}

// freeName makes a sandbox's name from its folder's.
func freeName(folder string, taken []api.Sandbox) string {
	stem := strings.Trim(regexp.MustCompile(`[^A-Za-z0-9_.]+`).ReplaceAllString(filepath.Base(folder), "-"), "-_.")
	if stem = strings.ToLower(stem[:min(len(stem), 50)]); stem == "" {
		stem = "sandbox"
	}
	name := stem
	for n := 2; slices.ContainsFunc(taken, func(s api.Sandbox) bool { return strings.EqualFold(s.Name, name) }); n++ {
		name = fmt.Sprintf("%s-%d", stem, n)
	}
	return name
}
