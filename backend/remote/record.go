package remote

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"

	"paddock/backend/api"
	"paddock/backend/internal/atomicfile"
	"paddock/backend/remote/ssh"
)

// record is what is stored of a remote, beside the keys and as private as they are.
type record struct {
	Name    string `json:"name"`
	Address string `json:"address"`
	// ID tells this computer from the server's other devices over SSH, and names the file of what was last heard.
	ID          string `json:"id"`
	Token       string `json:"token,omitempty"`
	Fingerprint string `json:"fingerprint,omitempty"`
	SSHAuthSock string `json:"sshAuthSock,omitempty"`
	// KubeEnv has the api.KubeVariables with which a cluster was added.
	KubeEnv map[string]string `json:"kubeEnv,omitempty"`
}

func (r record) overSSH() bool { return strings.HasPrefix(r.Address, ssh.Scheme) }

func (r record) isCluster() bool { return strings.HasPrefix(r.Address, api.ClusterScheme) }

func (r *Registry) recordsPath() string { return filepath.Join(r.Home.Config, "remotes.json") }

func (r *Registry) loadRecords() (records []record, err error) {
	content, err := os.ReadFile(r.recordsPath())
	if err == nil {
		err = json.Unmarshal(bytes.TrimPrefix(content, []byte("\ufeff")), &records)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, api.Errorf(api.CodeInvalid, "The remotes in %s cannot be read: %v.", r.recordsPath(), err).
			Then("Restore that file, or delete it and add each remote again. Then start Paddock anew.")
	}
	return records, nil
}

// saveRecords stores the remotes that have been added. The caller holds r.editing.
func (r *Registry) saveRecords(except *Peer) error {
	records := []record{}
	for _, p := range r.all() {
		if s := p.read(); s.added && p != except {
			records = append(records, s.record)
		}
	}
	content, err := json.MarshalIndent(records, "", "  ")
	if err != nil {
		return err
	}
	return atomicfile.Write(r.recordsPath(), content, 0o600)
}

// edit changes what is stored of a remote.
func (r *Registry) edit(p *Peer, change func(*record)) error {
	r.editing.Lock()
	defer r.editing.Unlock()
	p.update(func(s *status) { change(&s.record) })
	return r.saveRecords(nil)
}

func (p *Peer) memoryPath() string {
	return filepath.Join(p.registry.Home.State, "remote-"+filepath.Base(p.read().record.ID)+".json")
}

// recall reads what was last heard from the server, before this service began.
func (p *Peer) recall() {
	var heard Report
	if content, err := os.ReadFile(p.memoryPath()); err == nil && json.Unmarshal(content, &heard) == nil {
		p.remembered = content
	}
	p.vetReport(&heard)
	p.update(func(s *status) { s.heard = heard })
}

// remember keeps the part of a report that is still worth showing once the server is down.
func (p *Peer) remember(heard Report) {
	kept := Report{
		Allows: heard.Allows, State: api.State{Service: heard.State.Service, Settings: heard.State.Settings, Agents: heard.State.Agents},
	}
	kept.State.Service.Watchers = nil
	for _, sandbox := range heard.State.Sandboxes {
		kept.State.Sandboxes = append(kept.State.Sandboxes, outOfReach(sandbox, ""))
	}
	content, err := json.Marshal(kept)
	if err == nil && !bytes.Equal(content, p.remembered) {
		p.remembered, err = content, atomicfile.Write(p.memoryPath(), content, 0o600)
	}
	if err != nil {
		slog.Warn("a remote's sandboxes were not noted", "remote", p.Name, "error", err)
	}
}

func outOfReach(sandbox api.Sandbox, reason string) api.Sandbox {
	sandbox.State, sandbox.Reason, sandbox.Ports, sandbox.Usage, sandbox.AgentStatus = api.Unreachable, reason, []api.Port{}, nil, nil
	return sandbox
}
