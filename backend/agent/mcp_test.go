package agent

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"

	"paddock/backend/api"
	"paddock/backend/network/secret"
)

func TestMCPServersStayTextInEveryAgentsSettings(t *testing.T) {
	const odd = "a \"b\" \\ \n ] } {file:/nowhere} <é> \x7f ${OTHER}"
	place := Place{Env: []string{"TOKEN=" + secret.Placeholder("TOKEN"), "OTHER=private"}, MCPServers: []api.MCPServer{
		{Name: "notes", Sandbox: "shop", Command: []string{"node", odd}, Env: map[string]string{"A": odd}},
		{Name: "notes", Command: []string{"replaced"}},
		{Name: "web", URL: "https://example.com/mcp?a=1&b=2", Headers: map[string]string{"Authorization": "Bearer ${TOKEN}"}},
	}}
	for id, file := range map[string]string{
		"claude": "claude-code/plugin/.mcp.json", "codex": "codex/config.toml",
		"gemini": "gemini-cli/extension/gemini-extension.json", "opencode": "opencode/opencode.json",
	} {
		definition, _ := Find(id)
		folder, name, _ := strings.Cut(file, "/")
		text, decode := definition.Settings(place)[folder][name], json.Unmarshal
		if id == "codex" {
			decode = toml.Unmarshal
		}
		var settings map[string]any
		if err := decode([]byte(text), &settings); err != nil {
			t.Fatalf("%s: %v\n%s", file, err, text)
		}
		read := fmt.Sprint(settings)
		if strings.Count(read, odd) != 2 || !strings.Contains(read, "Bearer "+secret.Placeholder("TOKEN")) ||
			!strings.Contains(read, "?a=1&b=2") ||
			strings.Contains(text, "replaced") || strings.Contains(text, "private") || strings.Contains(text, "{file:") {
			t.Errorf("%s holds:\n%s", file, text)
		}
	}
}

func TestAnUnusableMCPServerIsRefused(t *testing.T) {
	run := []string{"run"}
	var full []api.MCPServer
	for i := range maxServers {
		full = append(full, api.MCPServer{Name: fmt.Sprint("s", i), Sandbox: "full", Command: run})
	}
	for want, server := range map[string]api.MCPServer{
		"cannot be the name":  {Name: "a.b", Command: run},
		"either a command":    {Name: "a", Command: run, URL: "https://example.com"},
		"not an http":         {Name: "a", URL: "file:///etc/passwd"},
		"takes no variables":  {Name: "a", URL: "https://example.com", Env: map[string]string{"A": ""}},
		"takes no headers":    {Name: "a", Command: run, Headers: map[string]string{"A": ""}},
		"is not text":         {Name: "a", Command: []string{"a\x00"}},
		"name of a variable":  {Name: "a", Command: run, Env: map[string]string{"A B": ""}},
		"cannot be sent":      {Name: "a", URL: "https://example.com", Headers: map[string]string{"A": "b\r\nC: d"}},
		"16 KB in all":        {Name: "a", Command: []string{strings.Repeat("a", maxServerBytes)}},
		"holds up to 30, and": {Name: "a", Sandbox: "full", Command: run},
	} {
		if err := CheckMCPServer(server, full); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if err := CheckMCPServer(full[0], full); err != nil {
		t.Errorf("replacing one of a full list: %v", err)
	}
}
