package agent

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"
	"text/template"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"paddock/backend/api"
	"paddock/backend/network/relay"
	"paddock/backend/text/visible"
)

const (
	manifest = "agent.json"
	// With the other agents' files, they must fit into the one message that greets a guest.
	maxBytes = 128 << 10
	maxFiles = 100
)

var (
	// An id is part of an image's name.
	validID       = regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`)
	validPackage  = regexp.MustCompile(`^(@[a-z0-9][a-z0-9._-]*/)?[a-z0-9][a-z0-9._-]*$`)
	validVariable = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)
)

func wrong(format string, args ...any) error { return api.Errorf(api.CodeInvalid, format, args...) }

// load reads and checks the definition in a folder.
func load(id string, folder fs.FS) (d Definition, err error) {
	if !validID.MatchString(id) || len(id) > 40 || id == "base" {
		return d, wrong("The folder's name must be up to 40 small letters, digits and hyphens, and not “base”.")
	}
	room := maxBytes
	text, err := readText(folder, manifest, &room)
	if err == nil {
		err = decode(text, &d)
	}
	if err == nil {
		err = d.check()
	}
	if err != nil {
		return d, err
	}
	d.ID, d.Title, d.Gate = id, cmp.Or(visible.Text(d.Title), id), cmp.Or(d.Gate, api.GateNone)
	d.addSteps()
	if err := d.loadFiles(folder, room); err != nil {
		return d, err
	}
	if d.Notes != "" && d.templates["etc/"+d.Notes] == nil {
		d.templates["etc/"+d.Notes] = template.Must(parse(d.Notes, ""))
	}
	return d, nil
}

// readText reads a file as editors save it, and takes its size from room.
func readText(folder fs.FS, name string, room *int) (string, error) {
	info, err := fs.Stat(folder, name)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() {
		return "", wrong("There is no file %s.", name)
	}
	var content []byte
	if err == nil {
		if *room -= int(info.Size()); *room < 0 {
			return "", wrong("With %s, its files hold over %d KB.", name, maxBytes>>10)
		}
		content, err = fs.ReadFile(folder, name)
	}
	if err == nil {
		content, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	}
	switch {
	case err != nil:
		return "", wrong("%s cannot be read: %v.", name, err)
	case !utf8.Valid(content) || bytes.ContainsRune(content, 0):
		return "", wrong("%s is not text in UTF-8.", name)
	}
	return strings.ReplaceAll(string(content), "\r\n", "\n"), nil
}

func decode(text string, d *Definition) error {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(d)
	if syntax, is := errors.AsType[*json.SyntaxError](err); is {
		return wrong("Line %d of %s is not JSON: %v.", 1+strings.Count(text[:min(int(syntax.Offset), len(text))], "\n"), manifest, err)
	}
	if mismatch, is := errors.AsType[*json.UnmarshalTypeError](err); is {
		return wrong("In %s, %s cannot be of the type %s.", manifest, cmp.Or(mismatch.Field, "the whole"), mismatch.Value)
	}
	switch {
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return wrong("%s ends too early.", manifest)
	case err != nil:
		return wrong("%s has an %s.", manifest, strings.TrimPrefix(err.Error(), "json: "))
	case decoder.More():
		return wrong("%s goes on after its closing brace.", manifest)
	}
	return nil
}

func (d Definition) check() error {
	variables, hosts := slices.Collect(maps.Keys(d.Env)), slices.Concat(d.Hosts, d.StartHosts)
	if d.Key != nil {
		variables, hosts = append(variables, d.Key.Env, cmp.Or(d.Key.BaseURLEnv, d.Key.Env)), append(hosts, d.Key.Host)
	}
	if d.SharedLogin.Env != "" {
		variables = append(variables, d.SharedLogin.Env)
	}
	for _, variable := range variables {
		if !validVariable.MatchString(variable) {
			return wrong("In %s, %.40q is not the name of a variable.", manifest, variable)
		}
	}
	for _, host := range hosts {
		if _, err := relay.ParseTarget(strings.TrimPrefix(host, "*.")); err != nil {
			return wrong("In %s, %.80q is not a host.", manifest, host)
		}
	}
	if name, found := d.Bring.Fault(); found {
		return wrong("In %s, bring has %.80q. It takes paths in the home, such as .my-agent/skills, and settings in JSON or TOML.",
			manifest, name)
	}
	switch {
	case len(d.Command) == 0 || d.Command[0] == "":
		return wrong(`%s needs a command, such as "command": ["my-agent"].`, manifest)
	case d.Resume != nil && len(d.Resume) == 0:
		return wrong("In %s, resume is empty.", manifest)
	case d.Prompt != nil && !strings.Contains(strings.Join(d.Prompt, " "), "{prompt}"):
		return wrong(`In %s, prompt needs the place of the text, as in ["--", "{prompt}"].`, manifest)
	case d.Conversation != nil && !strings.Contains(strings.Join(d.Conversation, " "), "{id}"):
		return wrong(`In %s, conversation needs the place of its id, as in ["--resume", "{id}"].`, manifest)
	case d.SharedLogin.File != "" && (!fs.ValidPath(d.SharedLogin.File) || d.SharedLogin.File == "."):
		return wrong("In %s, the file of sharedLogin must be a path in the home, such as .my-agent/auth.json.", manifest)
	case len(d.Title) > 60:
		return wrong("In %s, the title is over 60 bytes long.", manifest)
	case d.NPM != "" && !validPackage.MatchString(d.NPM):
		return wrong("In %s, npm must be a package's name, with no version.", manifest)
	case !slices.Contains([]api.AgentGate{"", api.GateNone, api.GateSwitchable, api.GatePinned}, d.Gate):
		return wrong("In %s, gate must be pinned, switchable or none.", manifest)
	case d.Key != nil && (d.Key.ID == "" || d.Key.Name == ""):
		return wrong("In %s, the key needs an id and a name.", manifest)
	case d.Notes != "" && (!fs.ValidPath(d.Notes) || !strings.Contains(d.Notes, "/") || strings.Contains(d.Notes, `\`)):
		return wrong("In %s, notes must be a path under /etc, such as my-agent/NOTES.md.", manifest)
	case slices.ContainsFunc(d.Install, func(step Step) bool { return step.Title == "" || step.Run == "" }):
		return wrong("In %s, each step of install needs a title and a run.", manifest)
	}
	return nil
}

func (d *Definition) loadFiles(folder fs.FS, room int) error {
	d.templates = map[string]*template.Template{}
	visit := func(name string, entry fs.DirEntry, err error) error {
		switch {
		case entry == nil && errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil:
			return wrong("%s cannot be read: %v.", name, err)
		case entry.IsDir() || slices.Contains([]string{".DS_Store", "Thumbs.db", "desktop.ini"}, entry.Name()):
			return nil
		case strings.HasPrefix(name, "etc") && strings.Count(name, "/") < 2:
			return wrong("%s must lie in a folder of its own under etc.", name)
		case len(d.templates) >= maxFiles:
			return wrong("It has over %d files.", maxFiles)
		}
		text, err := readText(folder, name, &room)
		if err != nil {
			return err
		}
		if d.templates[name], err = parse(name, text); err == nil {
			_, err = d.fill(d.templates[name], Place{Workdir: "/", Folders: []api.Folder{{Path: "/"}}, MCPServers: sampleServers})
		}
		if err != nil {
			return wrong("A {{…}} is wrong in %s.", strings.TrimPrefix(err.Error(), "template: "))
		}
		return nil
	}
	if err := fs.WalkDir(folder, "etc", visit); err != nil {
		return err
	}
	return fs.WalkDir(folder, "home", visit)
}
