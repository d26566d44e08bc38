package agent

import (
	"encoding/json"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"text/template"

	"paddock/backend/api"
	"paddock/backend/link"
	"paddock/backend/network/secret"
)

// Place is what an agent's files may say about its sandbox.
type Place struct {
	Workdir string
	Folders []api.Folder // by their paths inside
	Env     []string
	// Notes is what the model is told, in Markdown.
	Notes string
	// MCPServers are in order of name, and of two with one name the first counts.
	MCPServers []api.MCPServer
	// NetworkEnv is the further variables with which programs reach hosts and registries.
	NetworkEnv []string
	// LoggedIn are the ids of the agents that have a login there.
	LoggedIn []string
}

// Has reports whether a variable has a value.
func (p Place) Has(name string) bool { return p.variable(name) != "" }

func (p Place) variable(name string) string {
	for _, entry := range slices.Backward(p.Env) {
		if value, found := strings.CutPrefix(entry, name+"="); found {
			return value
		}
	}
	return ""
}

// escape makes text fit between the double quotes of JSON, TOML and JavaScript.
func escape(text string) string {
	quoted, _ := json.Marshal(text) // a string always has a form
	return strings.ReplaceAll(string(quoted[1:len(quoted)-1]), "\x7f", `\u007f`)
}

// names are what may stand in {{…}}.
func (d Definition) names(p Place) template.FuncMap {
	return template.FuncMap{
		"guest":    func() string { return link.GuestPath },
		"hook":     func() string { return link.HookPath },
		"workdir":  func() string { return escape(p.Workdir) },
		"notes":    func() string { return escape(p.Notes) },
		"has":      p.Has,
		"loggedIn": func() bool { return slices.Contains(p.LoggedIn, d.ID) },
		"env":      func(name string) string { return escape(p.variable(name)) },
		"folders": func() (paths []string) {
			for _, folder := range p.Folders {
				paths = append(paths, escape(folder.Path))
			}
			return paths
		},
		"mcpServers": p.mcpEntries,
		"variables":  p.variableNames,
		// Claude Code asks about a key unless it knows the last 20 characters.
		"placeholderEnd": func() (string, error) {
			if d.Key == nil {
				return "", errors.New("the agent has no key")
			}
			placeholder := secret.Placeholder(d.Key.Env)
			return placeholder[len(placeholder)-20:], nil
		},
	}
}

func parse(name, text string) (*template.Template, error) {
	return template.New(name).Funcs(Definition{}.names(Place{})).Parse(text)
}

func (d Definition) fill(file *template.Template, p Place) (string, error) {
	var text strings.Builder
	own, err := file.Clone()
	if err == nil {
		err = own.Funcs(d.names(p)).Execute(&text, nil)
	}
	return text.String(), err
}

// render returns the files under etc/ or home/, by their paths there.
func (d Definition) render(folder string, p Place) map[string]string {
	files := map[string]string{}
	for path, file := range d.templates {
		if name, here := strings.CutPrefix(path, folder+"/"); here {
			var err error
			if files[name], err = d.fill(file, p); err != nil { // in a branch that loading did not take
				slog.Warn("an agent's file is cut short", "agent", d.ID, "error", err)
			}
		}
	}
	return files
}

// Settings returns the agent's folders under /etc, each with its files by their paths in it.
func (d Definition) Settings(p Place) map[string]map[string]string {
	folders := map[string]map[string]string{}
	for path, text := range d.render("etc", p) {
		if path == d.Notes {
			text += p.Notes
		}
		folder, name, _ := strings.Cut(path, "/")
		if folders[folder] == nil {
			folders[folder] = map[string]string{}
		}
		folders[folder][name] = text
	}
	return folders
}

// Home returns the first files of the agent's home, by their paths in it.
func (d Definition) Home(p Place) map[string]string { return d.render("home", p) }

// SystemFiles is Settings for a sandbox of which only the working directory is known.
func (d Definition) SystemFiles(workdir string) map[string]map[string]string {
	return d.Settings(Place{Workdir: workdir})
}

// Seeds is Home for a sandbox of which only the working directory is known.
func (d Definition) Seeds(workdir string) map[string]string { return d.Home(Place{Workdir: workdir}) }
