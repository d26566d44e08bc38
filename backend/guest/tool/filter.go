//go:build unix

package tool

import (
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"paddock/backend/api"
)

// filterMatches applies an ignore or include glob. One without a slash is
// matched against the name, at any depth.
func filterMatches(glob, relative string) bool {
	glob = strings.TrimSuffix(glob, "/")
	if !strings.Contains(glob, "/") {
		relative = path.Base(relative)
	}
	return doublestar.MatchUnvalidated(strings.TrimPrefix(glob, "./"), relative)
}

func checkGlob(glob string) error {
	if err := checkText("glob", glob, maxPatternBytes); err != nil {
		return err
	}
	if !doublestar.ValidatePattern(glob) {
		return api.Errorf(api.CodeInvalid, "The glob %q is not valid.", glob).
			Then("Close every [ and {, or put a backslash before it.")
	}
	// The matcher tries each combination of alternatives in turn.
	expansions := 1
	for _, group := range strings.Split(glob, "{")[1:] {
		if expansions *= strings.Count(group, ",") + 1; expansions > maxGlobExpansions {
			return api.Errorf(api.CodeTooLarge, "The braces in %q make more than %d combinations.", glob, maxGlobExpansions).
				Then("Use * in place of some, or search several times.")
		}
	}
	return nil
}
