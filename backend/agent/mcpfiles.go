package agent

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"paddock/backend/api"
	"paddock/backend/network/secret"
)

// mcpEntry is a server as an agent's files see it. Text fits between double quotes, and lists are whole, in JSON and TOML alike.
type mcpEntry struct {
	Name, Program, URL string
	Arguments, Command string
	Env, Headers       table
	// Comma follows all but the last.
	Comma string
}

// table is names with their values.
type table map[string]string

// JSON is the table as an object.
func (t table) JSON() string { return t.join(": ") }

// TOML is the table as an inline table.
func (t table) TOML() string { return t.join(" = ") }

func (t table) join(sign string) string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(t)) {
		pairs = append(pairs, `"`+inert(name)+`"`+sign+`"`+inert(t[name])+`"`)
	}
	return "{" + strings.Join(pairs, ", ") + "}"
}

func list(items []string) string {
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = `"` + inert(item) + `"`
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

// OpenCode replaces these in the text of its settings, and does not start if it cannot.
var substitutions = strings.NewReplacer("{env:", `\u007benv:`, "{file:", `\u007bfile:`)

func inert(text string) string { return substitutions.Replace(escape(text)) }

var keyReference = regexp.MustCompile(`\$\{\w+\}`)

// withKeys turns each ${NAME} of a stored key into its placeholder. Not every agent expands variables.
func (p Place) withKeys(text string) string {
	return keyReference.ReplaceAllStringFunc(text, func(reference string) string {
		if name := reference[2 : len(reference)-1]; p.variable(name) == secret.Placeholder(name) {
			return secret.Placeholder(name)
		}
		return reference
	})
}

func (p Place) tableWithKeys(values map[string]string) table {
	filled := table{}
	for name, value := range values {
		filled[name] = p.withKeys(value)
	}
	return filled
}

// Servers are those in force, with their keys' placeholders. Of neighbours with one name, that is the first.
func (p Place) Servers() []api.MCPServer {
	servers := slices.CompactFunc(slices.Clone(p.MCPServers), func(a, b api.MCPServer) bool { return a.Name == b.Name })
	for i, server := range servers {
		servers[i].Env, servers[i].Headers, servers[i].Command = p.tableWithKeys(server.Env), p.tableWithKeys(server.Headers), nil
		for _, word := range server.Command {
			servers[i].Command = append(servers[i].Command, p.withKeys(word))
		}
	}
	return servers
}

func (p Place) mcpEntries() (entries []mcpEntry) {
	servers := p.Servers()
	for i, server := range servers {
		entry := mcpEntry{Name: server.Name, URL: inert(server.URL), Env: server.Env, Headers: server.Headers}
		if command := server.Command; server.URL == "" {
			entry.Program, entry.Arguments, entry.Command = inert(command[0]), list(command[1:]), list(command)
		}
		if i < len(servers)-1 {
			entry.Comma = ","
		}
		entries = append(entries, entry)
	}
	return entries
}

// variableNames lists the sandbox's variables, for an agent that passes a server only those that it is told to.
func (p Place) variableNames() string {
	var names []string
	for _, entry := range slices.Concat(p.Env, p.NetworkEnv) {
		name, _, _ := strings.Cut(entry, "=")
		names = append(names, name)
	}
	slices.Sort(names)
	return list(slices.Compact(names))
}

// sampleServers take both branches of a definition's files, when those are checked.
var sampleServers = []api.MCPServer{{Name: "a", Command: []string{"a"}}, {Name: "b", URL: "http://localhost"}}
