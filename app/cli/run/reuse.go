package run

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"paddock/app/cli/internal/describe"
	"paddock/app/cli/internal/patharg"
	"paddock/app/cli/internal/session"
	"paddock/app/cli/projectsetup"
	"paddock/app/cli/sandboxes"
	"paddock/app/cli/send"
	"paddock/app/cli/setup"
	"paddock/backend/api"
	"paddock/backend/folder/share"
	"paddock/backend/text/visible"
)

// checkEphemeral keeps `run --ephemeral` from dooming the home of a sandbox that was made to last.
func checkEphemeral(sandbox api.Sandbox, request api.CreateSandbox) error {
	if request.Ephemeral == nil || !*request.Ephemeral || sandbox.Ephemeral {
		return nil
	}
	return api.Errorf(api.CodeConflict, "The sandbox %s has this folder already, and is not ephemeral.", sandbox.Name).
		Then("Make another with --name, or change it with `paddock set %s --ephemeral`.", sandbox.Name)
}

// sandboxFor returns the running sandbox of that agent and first folder.
func sandboxFor(
	ctx context.Context, c *session.Session, request api.CreateSandbox, folders []string, yes bool,
) (found api.Sandbox, err error) {
	if request.Folders, err = patharg.ToShare(c, folders); err != nil {
		return found, err
	}
	existing, err := c.Sandboxes(ctx)
	if err != nil {
		return found, err
	}
	if len(folders) == 0 && request.Name == "" {
		request.Name = request.Agent
	}
	for _, sandbox := range existing {
		named := request.Name == "" || strings.EqualFold(request.Name, sandbox.Name)
		// Host isolation is only ever chosen: never land in it by matching.
		chosen := (sandbox.Isolation == api.Host) == (request.Isolation == api.Host)
		if named && chosen && sandbox.Agent == request.Agent && (len(folders) == 0 || sandbox.Folders[0].Path == request.Folders[0].Path) {
			return reuse(ctx, c, sandbox, request, yes)
		}
	}
	if request.Name == "" {
		request.Name = freeName(request.Folders[0].Path, existing)
	}
	found, err = sandboxes.Create(ctx, c, request)
	if api.HasCode(err, api.CodeNoImage) && request.Image == "" && c.In.Interactive {
		c.Out.Note("Paddock is not set up yet.")
		if err = setup.Wizard(ctx, c, setup.Options{}); err == nil {
			found, err = sandboxes.Create(ctx, c, request)
		}
	}
	if err == nil {
		c.Out.Note("Made the sandbox %s.", found.Name)
	}
	return found, err
}

// reuse starts a sandbox that exists, unless it is not the one that the flags describe.
func reuse(ctx context.Context, c *session.Session, sandbox api.Sandbox, request api.CreateSandbox, yes bool) (api.Sandbox, error) {
	if err := checkReusable(c, sandbox, request); err != nil {
		return sandbox, err
	}
	change, shares := changesFor(sandbox, request)
	c.Out.Note("Using the sandbox %s.", sandbox.Name)
	sandboxes.NoteCopied(c, request.Folders, sandbox)
	choice, err := projectsetup.Follow(ctx, c, sandbox)
	if err != nil {
		return sandbox, err
	}
	if change.FromFolder = choice; choice != nil { // the flags win over it
		change.ChangeCaps = api.ChangeCaps{CPUs: request.CPUs, Memory: request.Memory, Pids: request.Pids, Disk: request.Disk}
	}
	var rules []api.Rule
	if len(change.Allow)+len(change.Deny) > 0 {
		rules, _ = c.Rules(ctx) // the change reports a failure
	}
	before := sandbox
	sandbox, err = sandboxes.Change(ctx, c, sandbox.Name, change, shares, yes)
	if changes := changedSettings(before, sandbox, request, rules); err == nil && len(changes) > 0 {
		c.Out.Note("Its settings have changed, for later runs too: %s.", visible.Text(strings.Join(changes, "; ")))
	}
	if err == nil && choice != nil {
		c.Out.Note("It now follows the %s that you accepted.", api.ProjectFileName)
	}
	if err != nil || sandbox.State == api.Paused { // only `start` lets it run above its cap
		return sandbox, err
	}
	send.CatchUp(ctx, c, sandbox, request.Folders)
	started, err := c.Start(ctx, sandbox.Name)
	if told := len(request.Show) > 0 && sandbox.State == api.Running; err == nil && !told {
		describe.NoteKeys(c.Out, started)
	}
	describe.WarnToolchains(c.Out, started)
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

func checkReusable(c *session.Session, sandbox api.Sandbox, request api.CreateSandbox) error {
	differs := func(asked float64, limit api.Limit) bool { return asked != 0 && asked != limit.Value }
	for _, folder := range request.Folders {
		copied := folder.OrCopy && slices.Contains(sandbox.Folders, api.Folder{Path: folder.Path, Mode: api.Copy}) &&
			share.IgnoresCase(folder.Path)
		if !copied && !send.Shares(c, sandbox, folder) {
			return api.Errorf(api.CodeConflict, "The sandbox %s works on %s already, with other folders or modes.",
				sandbox.Name, sandbox.Folders[0].Path).
				Then("Change it with `paddock share %s %q`, or make another with --name.", sandbox.Name, folder.Path+":"+string(folder.Mode))
		}
	}
	if differs(request.CPUs, sandbox.Limits.CPUs) || differs(float64(request.Memory), sandbox.Limits.Memory) ||
		differs(float64(request.Pids), sandbox.Limits.Pids) || differs(float64(request.Disk), sandbox.Limits.Disk) ||
		request.Image != "" && request.Image != sandbox.Image {
		return api.Errorf(api.CodeConflict, "The sandbox %s has this folder already, with other caps or another image.", sandbox.Name).
			Then("Run it as it is, change it with `paddock set %s`, or make another with --name.", sandbox.Name)
	}
	if err := sandboxes.CheckEngine(c, sandbox); err != nil {
		return err
	}
	return checkEphemeral(sandbox, request)
}

// changesFor turns the flags of a new sandbox into changes to one that exists. A flag that is left out changes nothing.
func changesFor(sandbox api.Sandbox, request api.CreateSandbox) (api.ChangeSandbox, api.ChangeShares) {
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
	if request.Unattended {
		change.Unattended = &request.Unattended
	}
	if request.SSHAgent {
		change.SSHAgent = &request.SSHAgent
	}
	return change, shares
}
