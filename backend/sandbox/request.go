package sandbox

import (
	"cmp"
	"context"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"paddock/backend/agent"
	"paddock/backend/agent/approval"
	"paddock/backend/api"
	"paddock/backend/engine/host"
	"paddock/backend/engine/launch"
	"paddock/backend/folder/share"
	"paddock/backend/link"
	"paddock/backend/store"
	"paddock/backend/text/quantity"
)

const maxEnv = 128 << 10

// Machine says what the engine at endpoint can give a sandbox.
func (m *Manager) Machine(ctx context.Context, isolation api.Isolation, endpoint string) (api.Machine, error) {
	if isolation == api.Host {
		return api.Machine{CPUs: runtime.NumCPU()}, host.Check(runtime.GOOS)
	}
	_, info, err := m.engine(ctx, endpoint)
	return machine(info), err
}

// plan checks all that needs no engine, and returns the sandbox's first record.
func (m *Manager) plan(request api.CreateSandbox) (store.Sandbox, error) {
	settings, err := m.parts.Store.Settings()
	if err != nil {
		return store.Sandbox{}, err
	}
	record := store.Sandbox{
		ID: launch.NewID(), Name: request.Name, Phase: store.Creating, Isolation: cmp.Or(request.Isolation, api.Container),
		Agent: cmp.Or(request.Agent, agent.Shell), Endpoint: request.Endpoint, Image: request.Image, Project: cmp.Or(request.Project, "default"),
		BuiltIn: request.BuiltIn, Env: request.Env, Approval: cmp.Or(request.Approval, settings.Approval), CreatedAt: time.Now().UTC(),
		Net: request.Net, SSHAgent: request.SSHAgent, ShareDeps: request.ShareDeps, Containers: request.Containers, Browser: request.Browser,
		Unprotected: request.Unprotected,
	}
	_, unknownAgent := agent.Find(record.Agent)
	err = cmp.Or(checkName("sandbox", record.Name), checkName("project", record.Project), unknownAgent, checkEnv(record.Env),
		approval.CheckRules(api.RulesFrom("", request.Allow, request.Deny)))
	if err == nil && record.Isolation == api.Host {
		record.Endpoint, record.Approval = "", cmp.Or(request.Approval, api.ApprovalAlways)
		record.Uncapped = "Without a container nothing is capped."
		err = checkHost(request, record)
	}
	if err == nil {
		record.Folders, err = share.Resolve(request.Folders, m.parts.Home.Folders())
	}
	if err == nil {
		record.Folders, err = share.WithMainGits(record.Folders, record.Folders, m.parts.Home.Folders())
	}
	if err == nil {
		record.Hide, err = share.Globs(request.Hide, record.Folders)
	}
	if err == nil {
		record.Show, err = share.AmendShown(nil, request.Show, nil, record.Folders)
	}
	if err == nil {
		err = checkHostShares(record)
	}
	if err == nil {
		record.Setup, err = planSetup(request.Setup, true)
	}
	if err == nil {
		record.Lifetime, err = amendLifetime(store.Lifetime{}, request.ChangeLifetime)
	}
	if err == nil {
		err = m.checkArrived(record, record.Folders)
	}
	if len(record.Folders) == 0 {
		record.Folders = []api.Folder{{Path: m.workspace(record), Mode: api.Live}}
	}
	record.Limits = launch.Judge(link.Caps{}, link.Caps{}, record.Uncapped)
	return record, err
}

func checkName(what, name string) error {
	if !regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.-]{0,62}$`).MatchString(name) {
		return api.Errorf(api.CodeInvalid, "%.80q cannot name a %s.", name, what).
			Then("Use up to 63 letters, digits, dots, dashes and underscores, starting with a letter or digit.")
	}
	return nil
}

// checkEnv says what is wrong with variables that are meant for a process.
func checkEnv(env map[string]string) error {
	size := 0
	for name, value := range env {
		if name == "" || strings.ContainsAny(name, "= \t\r\n\x00") || strings.Contains(value, "\x00") {
			return api.Errorf(api.CodeInvalid, "%.80q cannot be set as a variable.", name).Then("Write it as NAME=VALUE, with no space in the name.")
		}
		size += len(name) + len(value)
	}
	if size > maxEnv {
		return api.Errorf(api.CodeTooLarge, "Variables can hold %s in all.", quantity.Size(maxEnv)).Then("Put long values in a file.")
	}
	return nil
}

func checkHost(request api.CreateSandbox, record store.Sandbox) error {
	switch {
	case request.CPUs != 0 || request.Memory != 0 || request.Pids != 0 || request.Disk != 0 || request.Image != "":
		return api.Errorf(api.CodeInvalid, "A sandbox with host isolation has no caps and no image.").Then("Leave them out, or use a container.")
	case request.Browser:
		return errHostBrowser
	case request.Containers:
		return errHostContainers
	case request.Net != "" && request.Net != api.NetOpen:
		return errHostNetwork
	case record.Agent != agent.Shell:
		return api.Errorf(api.CodeInvalid, "A terminal agent's commands can be checked only in a container.").
			Then("Use a container, or give the agent this sandbox's tools with `paddock mcp`.")
	}
	return host.Check(runtime.GOOS)
}

// checkHostShares refuses what only a container's mounts can hold to.
func checkHostShares(record store.Sandbox) error {
	copied := slices.ContainsFunc(record.Folders, func(folder api.Folder) bool { return folder.Mode == api.Copy })
	if record.Isolation == api.Host && (copied || len(record.Hide) > 0) {
		return api.Errorf(api.CodeInvalid, "With host isolation a command reaches your real files, so none can be hidden or copied.").Then("Use a container.")
	}
	return nil
}
