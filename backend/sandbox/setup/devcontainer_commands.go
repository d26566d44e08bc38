package setup

import (
	"errors"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

var (
	localEnv = regexp.MustCompile(`\$\{(?:localEnv|env):[^:}]*(:[^}]*)?\}`)
	// workspace finds the variables for the project's folder. In a command they are the shell's, so that no path is ever read as code.
	workspace = regexp.MustCompile(`\$\{(?:container|local)WorkspaceFolder(?:Basename)?\}`)
	variable  = regexp.MustCompile(`\$\{(?:containerEnv:)?(\w+)(?::([^}]*))?\}`)
)

// withoutLocalEnv never reads the computer's variables, which may hold keys. It takes their defaults, and is false if one has none.
func withoutLocalEnv(text string) (filled string, whole bool) {
	whole = true
	filled = localEnv.ReplaceAllStringFunc(text, func(match string) string {
		fallback, has := strings.CutPrefix(localEnv.FindStringSubmatch(match)[1], ":")
		whole = whole && has
		return fallback
	})
	return filled, whole
}

// fillVariables fills in a variable's value. known are the image's.
func fillVariables(text, workdir string, known map[string]string) string {
	return variable.ReplaceAllStringFunc(text, func(match string) string {
		parts := variable.FindStringSubmatch(match)
		switch value, is := known[parts[1]]; {
		case workspace.MatchString(match) && strings.HasSuffix(parts[1], "Basename"):
			return path.Base(workdir)
		case workspace.MatchString(match):
			return workdir
		case is:
			return value
		case strings.HasPrefix(match, "${containerEnv:"):
			return parts[2]
		}
		return match
	})
}

// readCommands joins the create commands. One that cannot be read ends the list, since the later ones build on it.
func (d *Devcontainer) readCommands() {
	var commands []string
	for _, field := range createCommands {
		parts, err := shellCommands(d.fields[field])
		joined, invalid := Command(joinCommands(append(commands, parts...)))
		if err == nil && (invalid != nil || !seen(joined)) {
			err = errors.New("is too long, or holds characters that cannot be seen")
		}
		if err != nil {
			d.passOver("Its %s %v.", field, err)
			break
		}
		delete(d.fields, field)
		commands, d.Command = append(commands, parts...), joined
	}
	for _, match := range localEnv.FindAllString(d.Command, -1) {
		if _, whole := withoutLocalEnv(match); !whole {
			d.Unused = append(d.Unused, match)
		}
	}
	d.Command, _ = withoutLocalEnv(d.Command)
}

// joinCommands has each start in the project's folder.
func joinCommands(commands []string) string {
	var lines []string
	for _, name := range slices.Compact(slices.Sorted(slices.Values(workspace.FindAllString(strings.Join(commands, " "), -1)))) {
		if name = strings.Trim(name, "${}"); strings.HasSuffix(name, "Basename") {
			lines = append(lines, name+"=${PWD##*/}")
		} else {
			lines = append(lines, name+"=$PWD")
		}
	}
	for _, command := range commands {
		switch {
		case len(commands) == 1:
		case strings.ContainsAny(command, "#\n"):
			command = "(\n" + command + "\n)"
		default:
			command = "( " + command + " )"
		}
		lines = append(lines, command)
	}
	return strings.Join(lines, "\n")
}

// shellCommands reads a life-cycle command: a line for a shell, a list of arguments, or several of those by name.
func shellCommands(value any) (commands []string, err error) {
	switch value := value.(type) {
	case nil:
	case string:
		commands = []string{strings.TrimSpace(value)}
	case []any:
		var words []string
		for _, argument := range value {
			word, err := shellWord(argument)
			if err != nil {
				return nil, err
			}
			words = append(words, word)
		}
		commands = []string{strings.Join(words, " ")}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			named, err := shellCommands(value[name])
			if err != nil {
				return nil, err
			}
			commands = append(commands, named...)
		}
	default:
		return nil, errors.New("is not a command")
	}
	return slices.DeleteFunc(commands, func(command string) bool { return command == "" }), nil
}

func shellWord(argument any) (word string, err error) {
	text, isText := argument.(string)
	variables := workspace.FindAllString(text, -1)
	for i, part := range workspace.Split(text, -1) {
		quoted, err := syntax.Quote(part, syntax.LangPOSIX)
		if !isText || err != nil {
			return "", errors.New("has an argument that is not plain text")
		}
		if word += quoted; i < len(variables) {
			word += `"` + variables[i] + `"`
		}
	}
	return word, nil
}
