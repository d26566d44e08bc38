package projectfile

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"paddock/backend/api"
	"paddock/backend/internal/atomicfile"
	"paddock/backend/internal/filetype"
	"paddock/backend/sandbox/setup"
)

const header = "# Paddock's settings for this project. Each person sees them, and says yes, before they are used.\n"

// examples stand, as comments, in the place of the keys that most projects come to want.
var examples = map[string]string{
	"setup": `setup = "make deps"`, "memory": `memory = "8g"`, "allow": `allow = ["make *"]`, "deny": `deny = ["git push *"]`,
	"hosts": `hosts = ["docs.example.com"]`, "hide": `hide = ["*.sqlite"]`, "env": "[env]\n# NODE_ENV = \"development\"",
}

// Write makes the file of a folder, given by its real path.
func Write(folder string, request api.InitProject) (written api.ProjectFile, err error) {
	written.Path = filepath.Join(folder, api.ProjectFileName)
	if info, err := os.Lstat(written.Path); err == nil && (!request.Force || !filetype.IsRegular(info)) {
		return written, api.Errorf(api.CodeConflict, "%s exists already.", written.Path).
			Then("Edit it. To start anew, delete it or add --force.")
	}
	if request.Settings == nil {
		found, err := setup.Suggest(folder)
		if err != nil {
			return written, err
		}
		request.Settings = &api.ProjectSettings{}
		// A devcontainer's own command would give way to one in the file.
		if !slices.ContainsFunc(found.Devcontainers, func(d api.Devcontainer) bool { return d.Command != "" }) {
			request.Settings.Setup, _ = detected(found)
		}
	}
	if written.Content, err = format(*request.Settings); err != nil {
		return written, err
	}
	if _, err := parse(written.Content); err != nil {
		return written, err
	}
	return written, atomicfile.Write(written.Path, []byte(written.Content), 0o644)
}

func format(settings api.ProjectSettings) (string, error) {
	var text strings.Builder
	text.WriteString(header)
	for _, k := range keysOf(&settings) {
		value := k.value()
		command, _ := value.(string)
		switch {
		case value == nil && examples[k.name] != "":
			text.WriteString("# " + examples[k.name] + "\n")
		case value == nil:
		case strings.Contains(command, "\n") && !strings.Contains(command, "'''") && !strings.ContainsFunc(command, needsEscape):
			text.WriteString(k.name + " = '''\n" + command + "\n'''\n")
		default:
			encoder := toml.NewEncoder(&text)
			encoder.Indent = ""
			if err := encoder.Encode(map[string]any{k.name: value}); err != nil {
				return "", err
			}
		}
	}
	return text.String(), nil
}

func needsEscape(r rune) bool { return r < ' ' && r != '\n' && r != '\t' || r == 0x7f }
