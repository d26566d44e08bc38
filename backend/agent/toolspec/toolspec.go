// Package toolspec describes the six tools, and the sandbox that they work in, to a model.
package toolspec

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"paddock/backend/api"
)

// Spec is one tool.
type Spec struct {
	Name        string
	ReadOnly    bool
	Description string
	Arguments   *jsonschema.Schema
}

// All lists the tools.
var All = sync.OnceValue(func() []Spec {
	return []Spec{
		{
			"exec", false,
			"Run a shell command. It may wait for the user's approval; a refused command has exitCode -1 and the reason in stderr.",
			schema[api.ExecArgs](),
		},
		{"read", true, "Read a text file, or some of its lines.", schema[api.ReadArgs]()},
		{"write", false, "Create or replace a file.", schema[api.WriteArgs]()},
		{"edit", false, "Replace text in a file, keeping its encoding and line ends.", schema[api.EditArgs]()},
		{"glob", true, "List the files whose paths match a glob.", schema[api.GlobArgs]()},
		{"grep", true, "Search files for a regular expression, skipping binary and git-ignored ones.", schema[api.GrepArgs]()},
	}
})

// Schema is that of the arguments, each with one type in place of that type or null, which is all that some servers can read.
func (s Spec) Schema() (plain map[string]any) {
	encoded, _ := json.Marshal(s.Arguments) // it was made from a type, or read from JSON
	_ = json.Unmarshal(encoded, &plain)
	properties, _ := plain["properties"].(map[string]any)
	if properties == nil {
		plain["properties"] = map[string]any{} // OpenAI wants it even of a tool that takes nothing
	}
	for _, property := range properties {
		described, _ := property.(map[string]any)
		if types, _ := described["type"].([]any); len(types) == 2 && types[0] == "null" {
			described["type"] = types[1]
		}
	}
	return plain
}

// Find returns the tool with that name.
func Find(name string) (Spec, bool) {
	for _, spec := range All() {
		if spec.Name == name {
			return spec, true
		}
	}
	return Spec{}, false
}

// schema describes a tool's arguments in the words of the API's own documentation.
func schema[Args any]() *jsonschema.Schema {
	described, err := jsonschema.For[Args](nil)
	if err != nil {
		panic(err) // the types are fixed
	}
	for field := range reflect.TypeFor[Args]().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		described.Properties[name].Description = field.Tag.Get("doc")
	}
	return described
}

// Briefing says where the tools work.
func Briefing(sandbox api.Sandbox) string {
	var text strings.Builder
	fmt.Fprintf(&text, "These tools work in the Paddock sandbox %s. The working directory is %s.", sandbox.Name, sandbox.Workdir)
	if sandbox.Isolation == api.Host {
		text.WriteString(" It is not isolated: commands run on the user's own computer.")
	}
	for _, folder := range sandbox.Folders {
		fmt.Fprintf(&text, "\nShared folder: %s (%s)", folder.Path, folder.Mode)
	}
	if sandbox.Covers.Notice != "" {
		text.WriteString("\n\n" + sandbox.Covers.Notice)
	}
	return text.String()
}
