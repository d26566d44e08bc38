// Package features puts the features of a sandbox together, in their order.
package features

import (
	"path/filepath"
	"runtime"

	"paddock/backend/agent"
	"paddock/backend/engine/image"
	"paddock/backend/folder/checkpoint"
	"paddock/backend/folder/copies"
	"paddock/backend/folder/undo"
	"paddock/backend/git/guard"
	"paddock/backend/network/port"
	"paddock/backend/network/relay"
	"paddock/backend/network/secret"
	"paddock/backend/sandbox"
	"paddock/backend/sandbox/agents"
	"paddock/backend/sandbox/caps"
	"paddock/backend/sandbox/commands"
	"paddock/backend/sandbox/diskcap"
	"paddock/backend/sandbox/docker"
	"paddock/backend/sandbox/folders"
	"paddock/backend/sandbox/gitconfig"
	"paddock/backend/sandbox/history"
	"paddock/backend/sandbox/idle"
	"paddock/backend/sandbox/logins"
	"paddock/backend/sandbox/network"
	"paddock/backend/sandbox/projectfile"
	"paddock/backend/sandbox/prompts"
	"paddock/backend/sandbox/setup"
	"paddock/backend/sandbox/setupcache"
	"paddock/backend/sandbox/software"
	"paddock/backend/sandbox/usage"
	"paddock/backend/task"
)

// Parts are what the features of all sandboxes use.
type Parts struct {
	Images *image.Manager
	Relay  *relay.Relay
	Ports  *port.Table
	Vault  *secret.Vault
	Access agent.Access
}

// Shared is what they have in common, beyond their Parts.
type Shared struct {
	Checkpoints *checkpoint.Store
	HostRules   network.HostRules
	MCPServers  *agents.MCPServers
	Projects    *projectfile.Offers
	Receiver    history.Receiver
	Setups      *setupcache.Store
	Usage       *usage.Sampler

	parts  Parts
	undo   *undo.Manager
	copies *copies.Manager
	git    *guard.Guard
}

// Load has a Manager load its sandboxes, with all features.
func Load(m *sandbox.Manager, parts Parts) (*Shared, error) {
	data, err := filepath.EvalSymlinks(m.Home.Data)
	if err != nil {
		return nil, err
	}
	shared := &Shared{
		Checkpoints: checkpoint.Open(filepath.Join(m.Home.Data, "checkpoints")), HostRules: network.HostRules{Sandboxes: m, Relay: parts.Relay},
		MCPServers: &agents.MCPServers{Sandboxes: m}, Usage: &usage.Sampler{Sandboxes: m}, parts: parts,
		Projects: &projectfile.Offers{Store: m.Store}, Setups: setupcache.Open(filepath.Join(data, "set-ups")),
	}
	shared.Checkpoints.Sync = m.Engines.Sync
	shared.undo = &undo.Manager{Store: shared.Checkpoints, Changed: m.Changed, Exists: func(id string) bool { return history.Exists(m, id) }}
	shared.copies = &copies.Manager{
		Dir: filepath.Join(data, "copies"), Store: shared.Checkpoints, OS: runtime.GOOS,
		Inboxes: filepath.Join(data, "uploads", "folders"), Transit: checkpoint.Open(filepath.Join(data, "uploads", "stores")),
	}
	shared.copies.SweepInboxes()
	shared.Receiver = history.Receiver{Sandboxes: m, Copies: shared.copies}
	if shared.git, err = guard.Open(m.Context(), m.Home.Data, guard.PersonalConfigs(), m.Approvals); err != nil {
		return nil, err
	}
	return shared, m.Load(shared.of)
}

func (shared *Shared) of(s *sandbox.Sandbox) []sandbox.Feature {
	parts := shared.parts
	copied := &folders.Copies{Sandbox: s, Manager: shared.copies}
	masks := &folders.Masks{Sandbox: s, Copies: copied, Vault: parts.Vault}
	shares := &folders.Shares{Sandbox: s, Copies: copied, Masks: masks}
	git := &history.GitGuard{Sandbox: s, Guard: shared.git}
	work := &history.Feature{Sandbox: s, Manager: shared.undo, Copies: copied, Masks: masks, Git: git}
	work.Places = &history.Places{Sandbox: s, History: work, Shares: shares}
	disk := &diskcap.Feature{Sandbox: s, Source: copied.Source, Exposed: work.MustPause}
	addOns := &software.AddOns{Sandbox: s, Images: parts.Images}
	inner := &docker.Feature{Sandbox: s, AddOns: addOns, Mounter: masks.OpenMounter}
	gitConfig := &gitconfig.Feature{Sandbox: s, Copies: copied, Guard: shared.git}
	own := &agents.Feature{Sandbox: s, Access: parts.Access, Notes: []func() string{masks.Notice, inner.Notice, gitConfig.Notice}}
	net := &network.Feature{
		Sandbox: s, Relay: parts.Relay, Ports: parts.Ports, Vault: parts.Vault, Access: parts.Access,
		AgentBusy: own.Busy, AddFileKeys: masks.AddKeys,
	}
	cache := &setupcache.Feature{Sandbox: s, Store: shared.Setups, Source: copied.Source, Traffic: net.Traffic}
	project := &setup.Feature{Sandbox: s, Cache: cache}
	run := &commands.Feature{Sandbox: s, History: work, Masks: masks, Agents: own, Setup: project}

	work.Reconsider, masks.Rewrite, masks.Checkpoint = disk.Reconsider, own.Rewrite, work.Record
	project.Track, project.AwaitProtection = run.Track, work.AwaitProtection
	own.Brings = cache.Bring
	net.Serve()
	run.Serve()

	// A start makes the folders ready, takes their checkpoint, and then sets up what runs on them. A removal goes backwards.
	return []sandbox.Feature{
		&network.Keys{Sandbox: s, Vault: parts.Vault},
		&projectfile.Feature{Sandbox: s, Relay: parts.Relay},
		&caps.Feature{Sandbox: s, SetDisk: disk.SetCap},
		shares, work.Places, masks, copied, git, work, disk, net,
		&software.Browser{Sandbox: s, AddOns: addOns, Servers: shared.MCPServers},
		own, gitConfig, addOns, inner,
		&software.Image{Sandbox: s, Images: parts.Images},
		&logins.Feature{Sandbox: s}, run, cache, project, &prompts.Feature{Sandbox: s},
		&idle.Feature{Sandbox: s, Busy: []func() bool{run.InTurn, own.Busy, net.InUse, s.HasCard}},
		&task.Feature{Sandbox: s, History: work},
		&usage.Feature{Sandbox: s, Disk: disk.Used},
		&folders.Arrivals{Copies: copied},
	}
}
