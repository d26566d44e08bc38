package agent

import (
	"encoding/json"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/http/httpguts"

	"paddock/backend/api"
)

// Of one sandbox, or for all. Both lists go, once for each agent, into the message that greets a guest.
const (
	maxServers     = 30
	maxServerBytes = 16 << 10
)

// A name becomes part of its tools' names, which models limit in length and alphabet.
var validServerName = regexp.MustCompile(`^[a-z0-9][a-z0-9-]{0,23}$`)

// CheckMCPServer refuses a server that an agent could not use, or for which there is no room beside the others.
// No error quotes a value, which may be a key.
func CheckMCPServer(server api.MCPServer, others []api.MCPServer) error {
	invalid := func(format string, args ...any) *api.Error { return api.Errorf(api.CodeInvalid, format, args...) }
	texts := slices.Concat(server.Command, slices.Collect(maps.Values(server.Env)))
	switch address, err := url.Parse(server.URL); {
	case !validServerName.MatchString(server.Name):
		return invalid("%.40q cannot be the name of an MCP server.", server.Name).Then("Use up to 24 small letters, digits and hyphens.")
	case (len(server.Command) == 0 || server.Command[0] == "") == (server.URL == ""):
		return invalid("An MCP server needs either a command or an address.").Then("Give one of the two.")
	case server.URL != "" && (err != nil || address.Hostname() == "" || address.Scheme != "http" && address.Scheme != "https"):
		return invalid("The address of %s is not an http or https address.", server.Name).Then("Write it like https://example.com/mcp.")
	case server.URL != "" && len(server.Env) > 0:
		return invalid("A server with an address takes no variables.").Then("Give it headers instead.")
	case server.URL == "" && len(server.Headers) > 0:
		return invalid("A server with a command takes no headers.").Then("Give it variables instead.")
	case slices.ContainsFunc(texts, func(text string) bool { return !utf8.ValidString(text) || strings.Contains(text, "\x00") }):
		return invalid("The command or a variable of %s is not text.", server.Name).Then("Type it again.")
	}
	for name := range server.Env {
		if !validVariable.MatchString(name) {
			return invalid("%.40q is not the name of a variable.", name).Then("Use letters, digits and underscores.")
		}
	}
	for name, value := range server.Headers {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return invalid("The header %.40q cannot be sent.", name).Then("Write it on one line, as Name: value.")
		}
	}
	kept := slices.DeleteFunc(slices.Clone(others), func(other api.MCPServer) bool {
		return other.Sandbox != server.Sandbox || other.Name == server.Name
	})
	if encoded, _ := json.Marshal(append(kept, server)); len(kept) >= maxServers || len(encoded) > maxServerBytes {
		return api.Errorf(api.CodeTooLarge, "A list of MCP servers holds up to %d, and %d KB in all.", maxServers, maxServerBytes>>10).
			Then("Remove one, or put a long command into a script.")
	}
	return nil
}
