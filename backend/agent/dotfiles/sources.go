// Package dotfiles copies a person's own set-up of an agent into a sandbox: instruction files, skills
// and settings. Nothing here writes to the computer, and whatever looks like a credential stays on it.
package dotfiles

import (
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Sources says where an agent keeps a person's set-up, by paths in the home.
type Sources struct {
	// Instructions and Skills are files or folders.
	Instructions []string `json:"instructions"`
	Skills       []string `json:"skills"`
	// Settings has, for each file in JSON or TOML, the only settings that are copied, such as "ui.theme".
	Settings map[string][]string `json:"settings"`
	// MovedBy has, for a folder, the variable that puts it elsewhere on the computer.
	MovedBy map[string]string `json:"movedBy"`
}

// Fault returns the first path that is not one in the home, or not of a format for settings.
func (s Sources) Fault() (name string, found bool) {
	for _, name := range slices.Concat(s.Instructions, s.Skills, slices.Sorted(maps.Keys(s.Settings))) {
		if _, settings := s.Settings[name]; !inHome(name) || settings && !slices.Contains([]string{".json", ".jsonc", ".toml"}, path.Ext(name)) {
			return name, true
		}
	}
	return "", false
}

func inHome(name string) bool {
	return fs.ValidPath(name) && name != "." && !strings.HasPrefix(name, "~") && !strings.ContainsAny(name, "\\:\x00")
}

// Computer is where a set-up is read.
type Computer struct {
	Home   string
	Getenv func(string) string
	// Keys are the values that Paddock stores.
	Keys []string
}

func (c Computer) locate(sources Sources, name string) string {
	for folder, variable := range sources.MovedBy {
		if rest, under := strings.CutPrefix(name, folder+"/"); under && filepath.IsAbs(c.Getenv(variable)) {
			return filepath.Join(c.Getenv(variable), filepath.FromSlash(rest))
		}
	}
	return filepath.Join(c.Home, filepath.FromSlash(name))
}
