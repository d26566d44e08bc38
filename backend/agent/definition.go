// Package agent knows the terminal agents: how each is installed, configured
// and given its way to a model.
package agent

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"sync"

	"paddock/assets/agents"
	"paddock/backend/api"
	"paddock/backend/link"
	"paddock/backend/secret"
)

// The agents that code refers to by id.
const (
	Default = "claude"
	Shell   = "shell"
)

// Definition is one agent, as its folder in assets/agents describes it.
type Definition struct {
	ID      string   `json:"-"`
	Title   string   `json:"title"`
	Command []string `json:"command"`
	Hosts   []string `json:"hosts"` // its API and its login
	Install []Step   `json:"install"`
	Key     *Key     `json:"key"`
	// Resume takes up the last conversation in the working directory, or starts one.
	Resume []string `json:"resume"`
	// Notes is the file under /etc whose text reaches the model.
	Notes string `json:"notes"`
}

// Step is a shell script that runs as root while an image is prepared.
type Step struct {
	Title string `json:"title"`
	Run   string `json:"run"`
}

// Key describes the key that an agent uses.
type Key struct {
	ID         string `json:"id"`
	Name       string `json:"name"`
	Env        string `json:"env"`
	Host       string `json:"host"`
	BaseURLEnv string `json:"baseUrlEnv"`
	// Token is the preset of a subscription's long-lived token, which serves in place of the key.
	Token string `json:"token"`
}

// All lists the agents.
var All = sync.OnceValue(func() []Definition {
	files, _ := fs.Glob(agents.Files, "*/agent.json")
	definitions := make([]Definition, len(files))
	for i, file := range files {
		content, _ := agents.Files.ReadFile(file)
		if err := json.Unmarshal(content, &definitions[i]); err != nil {
			panic(fmt.Sprintf("the embedded %s is wrong: %v", file, err))
		}
		definitions[i].ID = path.Dir(file)
	}
	return definitions
})

// Find returns the agent with that id.
func Find(id string) (Definition, error) {
	var ids []string
	for _, definition := range All() {
		if definition.ID == id {
			return definition, nil
		}
		ids = append(ids, definition.ID)
	}
	return Definition{}, api.Errorf(api.CodeInvalid, "Paddock has no agent named %.80q.", id).Then("Choose %s.", strings.Join(ids, " or "))
}

// SystemFiles returns the agent's folders under /etc, each with its files by name.
func (d Definition) SystemFiles(workdir string) map[string]map[string]string {
	folders := map[string]map[string]string{}
	entries, _ := agents.Files.ReadDir(path.Join(d.ID, "etc"))
	for _, entry := range entries {
		folders[entry.Name()] = d.render(path.Join("etc", entry.Name()), workdir)
	}
	return folders
}

// Seeds returns the first files of the agent's home, by name.
func (d Definition) Seeds(workdir string) map[string]string { return d.render("home", workdir) }

// render fills in the {{names}} of a folder's files, which stand inside JSON strings.
func (d Definition) render(folder, workdir string) map[string]string {
	quoted, _ := json.Marshal(workdir)
	values := []string{"{{guest}}", link.GuestPath, "{{workdir}}", string(quoted[1 : len(quoted)-1])}
	if d.Key != nil {
		// Claude Code asks about a key unless it knows the last 20 characters.
		placeholder := secret.Placeholder(d.Key.Env)
		values = append(values, "{{placeholderEnd}}", placeholder[len(placeholder)-20:])
	}
	files := map[string]string{}
	entries, _ := agents.Files.ReadDir(path.Join(d.ID, folder))
	for _, entry := range entries {
		content, _ := agents.Files.ReadFile(path.Join(d.ID, folder, entry.Name()))
		files[entry.Name()] = strings.NewReplacer(values...).Replace(string(content))
	}
	return files
}
