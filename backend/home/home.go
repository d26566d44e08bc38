// Package home says where one installation of Paddock keeps its state, and how
// to reach its service.
package home

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"

	"github.com/adrg/xdg"
)

// Variable names the environment variable that puts everything under one folder.
const Variable = "PADDOCK_HOME"

// Home is the set of folders of one installation. Only the user can open them.
type Home struct {
	Root    string // the value of Variable, or empty for the system's folders
	Config  string // keys
	Data    string // the database, sandboxes and workspaces
	State   string // logs and locks
	Runtime string // sockets
}

// Find returns the installation that the environment selects. It creates nothing.
func Find() (Home, error) {
	if root := os.Getenv(Variable); root != "" {
		absolute, err := filepath.Abs(root)
		if err != nil {
			return Home{}, fmt.Errorf("reading %s: %w", Variable, err)
		}
		return At(absolute), nil
	}
	state := filepath.Join(xdg.StateHome, "paddock")
	return Home{
		Config: filepath.Join(xdg.ConfigHome, "paddock"),
		Data:   filepath.Join(xdg.DataHome, "paddock"),
		State:  state,
		// Not XDG_RUNTIME_DIR: a desktop, ssh and cron disagree on it, and all must find one service.
		Runtime: filepath.Join(state, "run"),
	}, nil
}

// At returns the installation that lies wholly under root.
func At(root string) Home {
	return Home{
		Root:    root,
		Config:  filepath.Join(root, "config"),
		Data:    filepath.Join(root, "data"),
		State:   filepath.Join(root, "state"),
		Runtime: filepath.Join(root, "run"),
	}
}

// Folders lists the installation's folders, with any that holds its sockets elsewhere.
func (h Home) Folders() []string { return append(h.ownFolders(), h.socketFolders()...) }

func (h Home) ownFolders() []string { return []string{h.Config, h.Data, h.State, h.Runtime} }

// Create makes the folders that are missing.
func (h Home) Create() error {
	for _, folder := range h.ownFolders() {
		if err := os.MkdirAll(folder, 0o700); err != nil {
			return fmt.Errorf("cannot create Paddock's folder (set %s to one that you can write to): %w", Variable, err)
		}
	}
	return nil
}

// Database is the path of the service's database.
func (h Home) Database() string { return filepath.Join(h.Data, "paddock.db") }

// Workspaces is the real path of the folder that holds PROJECT/SANDBOX for each sandbox that was given no folder.
func (h Home) Workspaces() string {
	data := h.Data
	if resolved, err := filepath.EvalSymlinks(data); err == nil {
		data = resolved
	}
	return filepath.Join(data, "workspaces")
}

// Log is the path of the named program's log.
func (h Home) Log(program string) string { return filepath.Join(h.State, program+".log") }

// Lock is the path of the file that the named program holds while it runs.
func (h Home) Lock(program string) string { return filepath.Join(h.State, program+".lock") }

// Fingerprint is a short name that differs between homes.
func (h Home) Fingerprint() string {
	sum := sha256.Sum256([]byte(h.Runtime))
	return hex.EncodeToString(sum[:6])
}
