package store

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"slices"
	"time"

	"paddock/backend/api"
)

// Phase is what the service was last doing to a sandbox. It is written before
// the engine is touched, so the next service can finish or undo that work.
type Phase string

// The phases.
const (
	Creating Phase = "creating"
	Started  Phase = "started"
	Stopped  Phase = "stopped"
	Removing Phase = "removing"
)

// Sandbox is what is kept of a sandbox. Its JSON is a stored format: only add to it.
type Sandbox struct {
	ID         string            `json:"id"`
	Name       string            `json:"name"`
	Phase      Phase             `json:"phase"`
	Isolation  api.Isolation     `json:"isolation"`
	Agent      string            `json:"agent"`
	BuiltIn    bool              `json:"builtIn"`
	Endpoint   string            `json:"endpoint"`
	Image      string            `json:"image"`
	ImageID    string            `json:"imageId"`
	Arch       string            `json:"arch"`
	Project    string            `json:"project"`
	Folders    []api.Folder      `json:"folders"`
	Hide       []string          `json:"hide"`           // globs
	Show       []string          `json:"show,omitempty"` // globs and paths of files with keys
	ShareDeps  bool              `json:"shareDeps"`
	Private    []string          `json:"private"`           // the dependency folders that are its own, in order, as of its last start
	Unshared   []string          `json:"unshared"`          // mount points that its next start clears away
	Restarting bool              `json:"restarting"`        // it was stopped for a change, and is to run again
	Resume     bool              `json:"resume"`            // its agent's conversation was cut off by that
	Failure    string            `json:"failure,omitempty"` // why its last start failed, or Paddock had to stop it
	InVM       bool              `json:"inVM"`              // where its engine runs
	Kernel     api.Kernel        `json:"kernel,omitempty"`
	Limits     api.Limits        `json:"limits"`
	Uncapped   string            `json:"uncapped"` // why a cap would not bind on its engine
	Env        map[string]string `json:"env"`
	Setup      api.ProjectSetup  `json:"setup,omitzero"`
	Browser    bool              `json:"browser,omitempty"`
	Approval   api.ApprovalMode  `json:"approval"`
	Net        api.NetMode       `json:"net"` // empty reads as ask
	SSHAgent   bool              `json:"sshAgent"`
	Packages   Packages          `json:"packages"`
	Containers bool              `json:"containers"`
	AddOns     []string          `json:"addOns"`    // those that its files hold
	Boot       string            `json:"boot"`      // the computer's run in which it was last started
	ForDevice  bool              `json:"forDevice"` // another computer made it
	CreatedAt  time.Time         `json:"createdAt"`
	Lifetime
	Places

	NetProblem string `json:"netProblem,omitempty"` // why the connections of its running guest are not redirected

	ProjectFile ProjectFile `json:"projectFile,omitzero"`
	Turns

	// Task has the path that its project was first at, and a count of commits behind that leaves out the unsent.
	Task *api.Task `json:"task,omitempty"`

	// The person has let it change what no checkpoint holds: anything, or those paths that Paddock may not read.
	Unprotected bool     `json:"unprotected,omitempty"`
	Unreadable  []string `json:"unreadable,omitempty"`

	// PrivateBypassed says that another spelling leads past its private folders, so checkpoints cover what lies beneath them.
	PrivateBypassed bool `json:"privateBypassed,omitempty"`

	Toolchains   []api.Toolchain `json:"toolchains,omitempty"` // as they were when it got its image
	NoToolchains bool            `json:"noToolchains,omitempty"`
}

// NetMode is the mode of its network.
func (s Sandbox) NetMode() api.NetMode { return cmp.Or(s.Net, api.NetAsk) }

// FolderAt returns the folder that it has at that path.
func (s Sandbox) FolderAt(path string) (folder api.Folder, shared bool) {
	if at := slices.IndexFunc(s.Folders, func(folder api.Folder) bool { return folder.Path == path }); at >= 0 {
		return s.Folders[at], true
	}
	return folder, false
}

// Packages says where a sandbox's package managers fetch from.
type Packages struct {
	Hosts []string `json:"hosts"`
	Env   []string `json:"env"`
}

// SaveSandbox adds or updates a sandbox, and adds rules, in one transaction.
func (s *Store) SaveSandbox(sandbox Sandbox, rules ...api.Rule) error {
	record, err := json.Marshal(sandbox)
	if err != nil {
		return err
	}
	return s.transact(func(tx *sql.Tx) error {
		const save = "INSERT INTO sandboxes (name, record) VALUES (?, ?) ON CONFLICT DO UPDATE SET record = excluded.record"
		_, err := tx.Exec(save, sandbox.Name, string(record))
		if err == nil {
			_, err = insertRules(tx, rules)
		}
		return err
	})
}

// DeleteSandbox forgets a sandbox and its rules.
func (s *Store) DeleteSandbox(name string) error {
	_, err := s.db.Exec("DELETE FROM sandboxes WHERE name = ?", name)
	return s.changed(err)
}

// Sandboxes lists all sandboxes.
func (s *Store) Sandboxes() ([]Sandbox, error) {
	return collect(s.db, func(rows *sql.Rows, sandbox *Sandbox) error {
		var record []byte
		if err := rows.Scan(&record); err != nil {
			return err
		}
		defer sandbox.pinEngine()
		return json.Unmarshal(record, sandbox)
	}, "SELECT record FROM sandboxes")
}
