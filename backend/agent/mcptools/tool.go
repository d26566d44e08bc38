package mcptools

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"paddock/backend/agent/toolspec"
	"paddock/backend/api"
)

const (
	maxName   = 64 // for every provider
	maxSchema = 32 << 10
)

var notInName = regexp.MustCompile(`[^\w-]`)

// Tool is one tool of a server, as a model is told of it. It never counts as read-only, since only its server could say so.
type Tool struct {
	toolspec.Spec
	server api.MCPServer
	own    string // the server's name for it
}

// describe reports false for a tool that would make a provider refuse the whole request.
func describe(server api.MCPServer, listed *mcp.Tool) (Tool, bool) {
	if listed == nil {
		return Tool{}, false
	}
	schema := new(jsonschema.Schema)
	encoded, err := json.Marshal(listed.InputSchema)
	if err != nil || len(encoded) > maxSchema || listed.InputSchema != nil && json.Unmarshal(encoded, schema) != nil {
		return Tool{}, false
	}
	// Providers take nothing but a plain object at the top. The server still checks the arguments.
	schema.Schema, schema.Type, schema.Types = "", "object", nil
	schema.OneOf, schema.AnyOf, schema.AllOf, schema.Not, schema.Enum = nil, nil, nil, nil, nil
	if _, err := json.Marshal(schema); err != nil {
		return Tool{}, false
	}
	name := "mcp__" + server.Name + "__" + listed.Name
	if plain := notInName.ReplaceAllString(name, "_"); plain != name || len(name) > maxName {
		name = fmt.Sprintf("%.*s_%.3x", maxName-7, plain, sha256.Sum256([]byte(name)))
	}
	spec := toolspec.Spec{Name: name, Description: fmt.Sprintf("%.4000s", cmp.Or(listed.Description, listed.Name)), Arguments: schema}
	return Tool{spec, server, listed.Name}, true
}

func (t Tool) params(arguments []byte) *mcp.CallToolParams {
	return &mcp.CallToolParams{Name: t.own, Arguments: json.RawMessage(arguments)}
}

// Result is what a tool returned, as text.
type Result struct {
	Text   string
	Failed bool
}

func resultOf(result *mcp.CallToolResult) Result {
	var texts []string
	for _, content := range result.Content {
		text := "[Something other than text, such as an image, is left out.]"
		switch content := content.(type) {
		case *mcp.TextContent:
			text = content.Text
		case *mcp.ResourceLink:
			text = content.URI
		case *mcp.EmbeddedResource:
			if content.Resource != nil {
				text = cmp.Or(content.Resource.Text, text)
			}
		}
		texts = append(texts, text)
	}
	if len(texts) == 0 && result.StructuredContent != nil {
		encoded, _ := json.Marshal(result.StructuredContent) // it was read from JSON
		texts = []string{string(encoded)}
	}
	return Result{strings.Join(texts, "\n"), result.IsError}
}

// isRefusal tells a server's own answer from a broken connection.
func isRefusal(err error) bool {
	_, answered := errors.AsType[*jsonrpc.Error](err)
	return answered
}
