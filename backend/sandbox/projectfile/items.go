package projectfile

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"paddock/backend/api"
	"paddock/backend/text/visible"
)

// items words settings for the question. Nothing is cut short, since the yes is for all of it.
type items []api.ProjectItem

// add leaves out blank lines, with which a file could push its other lines off the screen.
func (list *items) add(label string, texts ...string) {
	item := api.ProjectItem{Label: label}
	for _, text := range texts {
		for line := range strings.Lines(text) {
			if line = strings.Join(strings.FieldsFunc(line, func(r rune) bool { return r == ' ' || r == '\t' || r == '\n' }), " "); line != "" {
				item.Lines = append(item.Lines, visible.Text(line))
			}
		}
	}
	if item.Lines != nil {
		*list = append(*list, item)
	}
}

func settingItems(settings api.ProjectSettings) items {
	list := items{}
	for _, k := range keysOf(&settings) {
		switch value := k.value().(type) {
		case nil:
		case []any:
			var entries []string
			for _, entry := range value {
				entries = append(entries, visible.Text(fmt.Sprint(entry)))
			}
			list.add(k.label, entries...)
		case map[string]any:
			list.add(k.label, assignments(settings.Env)...)
		case bool:
			list.add(k.label, "yes")
		default:
			list.add(k.label, fmt.Sprint(value))
		}
	}
	return list
}

func devcontainerItems(found api.Devcontainer) items {
	list := items{}
	list.add("Image", found.Image)
	list.add("Build", found.Steps...)
	list.add("Run once", found.Command)
	list.add("Set variables", assignments(found.Env)...)
	list.add("Not used", strings.Join(found.Unused, ", "))
	return list
}

func assignments(env map[string]string) (lines []string) {
	for _, name := range slices.Sorted(maps.Keys(env)) {
		lines = append(lines, visible.Text(name+"="+env[name]))
	}
	return lines
}
