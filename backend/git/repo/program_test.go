//go:build unix

package repo

import (
	"errors"
	"os/exec"
	"slices"
	"testing"
)

func TestApplesStubIsNotTakenForGit(t *testing.T) {
	const tools, brewed = "/Library/Developer/CommandLineTools", "/opt/homebrew/bin/git"
	for name, c := range map[string]struct {
		goos, tools string
		programs    []string
		want        string
	}{
		"a new Mac":                {"darwin", "", nil, ""},
		"with the tools":           {"darwin", tools, []string{tools + appleGit, brewed}, appleGit},
		"with their folder empty":  {"darwin", tools, nil, ""},
		"with Homebrew's git only": {"darwin", "", []string{brewed}, brewed},
		"Linux":                    {"linux", "", nil, appleGit},
	} {
		lookPath := func(program string) (string, error) {
			if program == "git" || program == appleGit {
				return appleGit, nil
			} else if slices.Contains(c.programs, program) {
				return program, nil
			}
			return "", exec.ErrNotFound
		}
		got, err := findGit(c.goos, "/usr/bin:/bin:/opt/homebrew/bin", lookPath, func() string { return c.tools })
		if c.want == "" && !errors.Is(err, exec.ErrNotFound) || c.want != "" && (got != c.want || err != nil) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}
