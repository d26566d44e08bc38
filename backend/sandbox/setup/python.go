package setup

import (
	"os"
	"strings"

	"github.com/BurntSushi/toml"

	"paddock/backend/internal/bounded"
)

const maxManifest = 256 << 10

// testGroups are the usual names under which a Python project lists what its tests need.
var testGroups = []string{"dev", "test", "tests", "testing"}

// pyproject is the part of pyproject.toml that says what can be installed.
type pyproject struct {
	Project *struct {
		Extras map[string]any `toml:"optional-dependencies"`
	}
	BuildSystem map[string]any `toml:"build-system"`
	Groups      map[string]any `toml:"dependency-groups"`
}

// readPyproject takes one that is missing or broken for an empty one. The installer will say what is wrong.
func readPyproject(root *os.Root) (project pyproject) {
	if content, err := bounded.ReadFile(root, "pyproject.toml", maxManifest); err == nil {
		_, _ = toml.Decode(string(content), &project)
	}
	return project
}

func (p pyproject) testExtras() (names []string) {
	for _, name := range testGroups {
		if p.Project != nil && p.Project.Extras[name] != nil {
			names = append(names, name)
		}
	}
	return names
}

// uvExtras are the arguments that add what the tests need. The group dev comes by itself.
func uvExtras(root *os.Root) (arguments string) {
	project := readPyproject(root)
	for _, name := range project.testExtras() {
		arguments += " --extra " + name
	}
	for _, name := range testGroups[1:] {
		if project.Groups[name] != nil {
			arguments += " --group " + name
		}
	}
	return arguments
}

// pipArguments install the project and what its tests need, or are empty if there is nothing to install.
func pipArguments(root *os.Root) (arguments string) {
	files := []string{"requirements.txt"}
	for _, name := range testGroups {
		files = append(files, "requirements-"+name+".txt", "requirements_"+name+".txt", name+"-requirements.txt", "requirements/"+name+".txt")
	}
	for _, file := range files {
		if isFile(root, file) {
			arguments += " -r " + file
		}
	}
	project := readPyproject(root)
	if extras := project.testExtras(); len(extras) > 0 {
		arguments += " -e '.[" + strings.Join(extras, ",") + "]'"
	} else if project.BuildSystem != nil || isFile(root, "setup.py") || project.Project != nil && arguments == "" {
		arguments += " -e ."
	}
	for _, name := range testGroups {
		if project.Groups[name] != nil {
			arguments += " --group " + name
		}
	}
	return arguments
}
