// Package agent knows the terminal agents: how each is installed, configured
// and given its way to a model.
package agent

import (
	"slices"
	"strings"
	"text/template"

	"paddock/backend/agent/dotfiles"
	"paddock/backend/api"
	"paddock/backend/link"
)

// The agents that code refers to by id.
const (
	Default = api.DefaultAgent
	Shell   = api.ShellAgent
)

// Definition is one agent, as its folder describes it. docs/reference/agents.md has the format.
type Definition struct {
	ID      string   `json:"-"`
	Title   string   `json:"title"`
	Command []string `json:"command"`
	Hosts   []string `json:"hosts"` // its API and its login
	Install []Step   `json:"install"`
	Key     *Key     `json:"key"`
	// StartHosts are those that it calls at each start and can do without. Only during a turn do they raise a card.
	StartHosts []string `json:"startHosts"`
	// Resume takes up the last conversation in the working directory, or starts one.
	Resume []string `json:"resume"`
	// Conversation are the arguments that take up the conversation {id}, and Prompt those that start it on {prompt}.
	Conversation []string `json:"conversation"`
	Prompt       []string `json:"prompt"`
	// TypeOnResume is for an agent that passes over the second when it is given both.
	TypeOnResume bool `json:"typeOnResume"`
	// Notes is the file under /etc whose text reaches the model.
	Notes string `json:"notes"`
	// NPM is a package that is installed after the steps of Install.
	NPM string `json:"npm"`
	// Version is a shell command that prints the installed version.
	Version string `json:"version"`
	// Env is set in the agent's own sandboxes.
	Env map[string]string `json:"env"`
	// KeysOf names the agents whose keys it uses, in place of a Key of its own.
	KeysOf []string `json:"keysOf"`
	// Login tells a person how to log in with a subscription.
	Login string `json:"login"`
	// SharedLogin is empty for an agent that logs in anew in each task.
	SharedLogin SharedLogin `json:"sharedLogin"`
	// Gate is how firmly its settings put its commands before the rules.
	Gate api.AgentGate `json:"gate"`
	// RootOwned is for an agent that passes over settings which root does not own. A mount's are the person's.
	RootOwned bool       `json:"rootOwned"`
	Signs     link.Signs `json:"signs"`
	// Bring says where a person's own set-up of it lies.
	Bring dotfiles.Sources `json:"bring"`

	// Folder is where a person's own definition lies; empty for one of Paddock's.
	Folder string `json:"-"`
	// TurnsOnly is true of a person's own agent whose hooks tell of no tools.
	TurnsOnly bool `json:"-"`
	// templates are its files, by their paths under etc/ and home/.
	templates map[string]*template.Template
}

// SharedLogin says how an agent's login, and nothing else of its own, gets into the folder that a project's tasks share.
type SharedLogin struct {
	// Env is a variable that tells it the folder.
	Env string `json:"env"`
	// File is the login's path in the home, for an agent that has no such variable.
	File string `json:"file"`
}

// Step is a shell script that runs as root when the agent is installed.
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
	// TokenCommand prints such a token.
	TokenCommand string `json:"tokenCommand"`
	// LoggedIn is a shell command that succeeds if the agent has a login, for its files to prefer to the key.
	LoggedIn string `json:"loggedIn"`
	// First is for an agent whose login few people can use.
	First bool `json:"first"`
}

// Find returns the agent with that id.
func Find(id string) (Definition, error) {
	named := func(definition Definition) bool { return definition.ID == id }
	all := All()
	if !slices.ContainsFunc(all, named) {
		Reload() // it may be new
		all = All()
	}
	if at := slices.IndexFunc(all, named); at >= 0 {
		return all[at], nil
	}
	for _, broken := range Broken() {
		if broken.ID == id {
			return Definition{}, api.Errorf(api.CodeInvalid, "The agent in %s cannot be used. %s", broken.Folder, broken.Problem).
				Then("Fix it and try again.")
		}
	}
	var ids []string
	for _, definition := range all {
		ids = append(ids, definition.ID)
	}
	return Definition{}, api.Errorf(api.CodeInvalid, "Paddock has no agent named %.80q.", id).Then("Choose %s.", strings.Join(ids, " or "))
}

// Around lists the agents whose settings a sandbox of that agent gets, with that one last.
// Each of Paddock's own is among them, since it could be started from a shell.
func Around(id string) []Definition {
	all := All()
	around := slices.DeleteFunc(slices.Clone(all), func(d Definition) bool { return d.Folder != "" || d.ID == id })
	if at := slices.IndexFunc(all, func(d Definition) bool { return d.ID == id }); at >= 0 {
		around = append(around, all[at])
	}
	return around
}
