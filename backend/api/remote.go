package api

import (
	"slices"
	"strings"
	"time"
)

// RemoteState says whether a remote takes calls.
type RemoteState string

// The states of a remote. One that is refused waits for the person; an unreachable one is tried again by itself.
const (
	RemoteConnecting  RemoteState = "connecting"
	RemoteConnected   RemoteState = "connected"
	RemoteUnreachable RemoteState = "unreachable"
	RemoteRefused     RemoteState = "refused"
)

// Allowances are what a device may do on a server, beside working in its containers.
type Allowances struct {
	Folders  bool `json:"folders" doc:"List and share the server's own folders, and enter sandboxes that share them."`
	Host     bool `json:"host" doc:"Use host isolation, the server's SSH agent and other engines, and apply set-up fixes."`
	Loopback bool `json:"loopback" doc:"Let sandboxes reach the server's loopback and link-local addresses."`
}

// Remote is a server that this computer has added. What the server tells is as it was last heard.
type Remote struct {
	Name     string      `json:"name" doc:"Its location: use it in place of local in a route."`
	Address  string      `json:"address" doc:"paddock://HOST:PORT, ssh://HOST or k8s://CONTEXT/NAMESPACE, with no token."`
	State    RemoteState `json:"state" enum:"connecting,connected,unreachable,refused"`
	Reason   string      `json:"reason,omitempty" doc:"What it is doing while it connects, or why it is not connected and the next step."`
	Version  string      `json:"version" doc:"Of Paddock on the server."`
	Mismatch string      `json:"mismatch,omitempty" doc:"Names both versions and the next step, if they differ."`
	Notice   string      `json:"notice,omitempty" doc:"Something to fix on the server, and how."`
	Allows   Allowances  `json:"allows"`

	Service   Service   `json:"service"`
	Settings  Settings  `json:"settings"`
	Agents    []Agent   `json:"agents"`
	Keys      Keys      `json:"keys"`
	Revisions Revisions `json:"revisions"`
	Remedy    *Job      `json:"remedy,omitempty"`
}

// AddRemote connects to a server. It may take the name of a remote that is refused.
// A cluster that is added again under its name takes the settings that are given.
type AddRemote struct {
	Name    string        `json:"name"`
	Address string        `json:"address" maxLength:"2048" doc:"A pairing URL, ssh://[USER@]HOST[:PORT] or k8s://CONTEXT/NAMESPACE."`
	Cluster ChangeCluster `json:"cluster,omitzero" required:"false"`
	Reconnect
}

// Reconnect tries a remote at once.
type Reconnect struct {
	SSHAuthSock string            `json:"sshAuthSock,omitempty" maxLength:"4096" doc:"The SSH agent from now on; by default the service's."`
	KubeEnv     map[string]string `json:"kubeEnv,omitempty" doc:"KUBECONFIG, PATH and a cloud's profile, for a cluster's login from now on."`
}

// GiveSecret copies a key that is stored on this computer to a remote.
type GiveSecret struct {
	Sandboxes []string `json:"sandboxes,omitempty" maxItems:"1000" doc:"The only sandboxes there that get it."`
}

// Device is a computer that is paired with this one, and works in its sandboxes.
type Device struct {
	ID        string    `json:"id"`
	Name      string    `json:"name" doc:"As the device gave it."`
	PairedAt  time.Time `json:"pairedAt"`
	LastSeen  time.Time `json:"lastSeen"`
	Connected bool      `json:"connected"`
}

// Invite asks for a pairing URL.
type Invite struct {
	Address string `json:"address,omitempty" maxLength:"300" doc:"HOST or HOST:PORT, as devices reach this computer."`
	Hint    string `json:"hint,omitempty" maxLength:"100" doc:"An address to prefer if the service listens on all."`
	Seconds int    `json:"seconds,omitempty" minimum:"0" maximum:"86400" doc:"How long it works; by default 10 minutes."`
}

// Invitation is a pairing URL for one device.
type Invitation struct {
	Link      string    `json:"link"`
	ExpiresAt time.Time `json:"expiresAt"`
	Others    []string  `json:"others,omitempty" doc:"This computer's other addresses, if the pairing URL's is a guess."`
}

// At narrows a state to one location, as if that were the only machine. The remotes stay.
func (s State) At(location string) State {
	elsewhere := func(other string) bool { return other != location && (other != "" || location != Local) }
	s.Sandboxes = slices.DeleteFunc(slices.Clone(s.Sandboxes), func(it Sandbox) bool { return elsewhere(it.Location) })
	s.Approvals = slices.DeleteFunc(slices.Clone(s.Approvals), func(it Approval) bool { return elsewhere(it.Location) })
	s.Jobs = slices.DeleteFunc(slices.Clone(s.Jobs), func(it Job) bool { return elsewhere(it.Location) })
	for _, remote := range s.Remotes {
		if remote.Name == location {
			s.Service, s.Settings, s.Agents, s.Keys, s.Revisions = remote.Service, remote.Settings, remote.Agents, remote.Keys, remote.Revisions
			s.Remedy, s.Devices = remote.Remedy, nil
		}
	}
	return s
}

// OwnCommands concern the computer that they run on, and take no --remote.
var OwnCommands = []string{"serve", "quit", "ui", "pair", "devices", "remote"}

// AimHints adds --remote to the commands that a text suggests. Typed as they were, they would act on a namesake on this computer.
func AimHints(text, remote string) string {
	const start = "`paddock "
	pieces := strings.Split(text, start)
	for i, piece := range pieces[1:] {
		command, _, _ := strings.Cut(strings.Replace(piece, "`", " ", 1), " ")
		if remote != "" && remote != Local && command != "--remote" && !slices.Contains(OwnCommands, command) {
			pieces[i+1] = "--remote " + remote + " " + piece
		}
	}
	return strings.Join(pieces, start)
}
