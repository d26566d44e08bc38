package projectfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"paddock/backend/api"
	"paddock/backend/internal/bounded"
	"paddock/backend/text/quantity"
	"paddock/backend/text/visible"
)

const (
	maxFile = 32 << 10
	// The parser's work grows with the square of a key's depth.
	maxDots = 2000
)

// readFile returns the text of a folder's file, the same whichever editor or checkout saved it. A missing one is fs.ErrNotExist.
func readFile(folder string) (string, error) {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return "", err
	}
	defer root.Close()
	content, err := bounded.ReadFile(root, api.ProjectFileName, maxFile)
	if err == nil {
		content, _, err = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), content)
	}
	switch {
	case errors.Is(err, bounded.ErrTooLarge):
		return "", api.Errorf(api.CodeTooLarge, "%s is larger than %s.", api.ProjectFileName, quantity.Size(maxFile)).
			Then("Put a long set-up in a script, and name that.")
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return "", api.Errorf(api.CodeInvalid, "%s cannot be read: %v.", api.ProjectFileName, err).
			Then("Make it a plain file in the project's folder, which you may read.")
	}
	return strings.ReplaceAll(string(content), "\r\n", "\n"), err
}

// parse reads the file's text. An error names the line of the first mistake.
func parse(text string) (settings api.ProjectSettings, err error) {
	if strings.Count(text, ".")+strings.Count(text, "{") > maxDots {
		return settings, api.Errorf(api.CodeTooLarge, "%s has more than %d dots and braces.", api.ProjectFileName, maxDots).Then("Shorten it.")
	}
	var values map[string]any
	found, err := toml.Decode(text, &values)
	if failure, is := errors.AsType[toml.ParseError](err); is {
		// By its offset, since the parser counts a line that ends too early as the next one.
		line := 1 + strings.Count(text[:max(0, min(failure.Position.Start, len(text)))], "\n")
		return settings, atLine(line, mistake(fmt.Sprintf("It is not TOML: %.200s.", failure.Message), `Write lines like memory = "8g".`))
	} else if err != nil {
		return settings, err
	}
	keys := keysOf(&settings)
	for _, path := range found.Keys() {
		name := path[0]
		if value, unread := values[name]; unread {
			if err := readKey(keys, name, value); err != nil {
				return api.ProjectSettings{}, atLine(lineOf(text, name, err), err)
			}
			delete(values, name)
		}
	}
	// TOML takes all that follows [env] for a variable, so a `hide` there would hide nothing.
	for _, k := range keys {
		if _, misplaced := settings.Env[k.name]; misplaced {
			err := entryError{k.name, mistake(k.name+" stands below [env], where it would be a variable.", "Move it above [env].")}
			return api.ProjectSettings{}, atLine(lineOf(text, "env", err), err)
		}
	}
	return settings, nil
}

func readKey(keys []key, name string, value any) error {
	var names []string
	for _, k := range keys {
		if names = append(names, k.name); k.name == name {
			return k.read(value)
		}
	}
	if effect, known := refused[strings.ReplaceAll(name, "_", "-")]; known {
		return mistake(fmt.Sprintf("A project cannot set %s, which would %s.", name, effect), "Remove it, and make that choice yourself.")
	}
	return mistake(fmt.Sprintf("There is no key %.40q.", name), "The keys are "+strings.Join(names, ", ")+".")
}

// recheck puts settings that come in a request to the checks of a file's.
func recheck(given api.ProjectSettings) (checked api.ProjectSettings, err error) {
	targets := keysOf(&checked)
	for i, k := range keysOf(&given) {
		if value := k.value(); value != nil {
			if err := targets[i].read(value); err != nil {
				return checked, api.AsError(err)
			}
		}
	}
	return checked, nil
}

// lineOf finds the line of a key, or of the entry in it that an error is about. The parser keeps positions to itself.
func lineOf(text, name string, err error) int {
	lines := strings.Split(text, "\n")
	opens := regexp.MustCompile(`^[\s\[]*["']?` + regexp.QuoteMeta(name) + `["']?\s*[=.\]]`)
	at := max(0, slices.IndexFunc(lines, opens.MatchString))
	if failure, is := errors.AsType[entryError](err); is {
		entry := regexp.QuoteMeta(failure.entry)
		holds := regexp.MustCompile(`^[^#]*["']` + entry + `["']|^\s*` + entry + `\s*[=.]`)
		at += max(0, slices.IndexFunc(lines[at:], holds.MatchString))
	}
	return at + 1
}

func atLine(line int, err error) error {
	failure := api.AsError(err)
	return api.Errorf(api.CodeInvalid, "%s, line %d: %s", api.ProjectFileName, line, visible.Text(failure.Message)).
		Then("%s", visible.Text(failure.Next))
}
