package mcptools

import (
	"encoding/json"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"paddock/backend/api"
)

func TestEveryProviderTakesATool(t *testing.T) {
	server, names := api.MCPServer{Name: "notes"}, map[string]bool{}
	for name, schema := range map[string]string{
		"find": `{"type": "object"}`, "a.b": `null`, "a/b": `{"$schema": "x", "anyOf": [{"required": ["a"]}]}`,
		strings.Repeat("é", 80): `{}`, strings.Repeat("x", 80) + "1": `{}`, strings.Repeat("x", 80) + "2": `{}`,
	} {
		tool, usable := describe(server, &mcp.Tool{Name: name, InputSchema: json.RawMessage(schema)})
		plain, _ := json.Marshal(tool.Schema())
		if !usable || names[tool.Name] || !regexp.MustCompile(`^mcp__notes__[\w-]{1,52}$`).MatchString(tool.Name) ||
			string(plain) != `{"properties":{},"type":"object"}` || tool.params(nil).Name != name {
			t.Errorf("%s: %s %s", name, tool.Name, plain)
		}
		names[tool.Name] = true
	}
	for _, schema := range []string{`{"properties": 7}`, `{"description": "` + strings.Repeat("x", maxSchema) + `"}`} {
		if _, usable := describe(server, &mcp.Tool{Name: "a", InputSchema: json.RawMessage(schema)}); usable {
			t.Errorf("%.40s is passed on", schema)
		}
	}
}

func TestWhatAServerLogsIsNoMessage(t *testing.T) {
	got, err := io.ReadAll(messagesOf(strings.NewReader("Listening\r\n{\"level\":30}\n{\"jsonrpc\":\"2.0\"}\r\n")))
	if err != nil || string(got) != "{\"jsonrpc\":\"2.0\"}\n" {
		t.Errorf("%q, %v", got, err)
	}
}
