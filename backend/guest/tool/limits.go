//go:build unix

package tool

import (
	"strings"
	"time"

	"paddock/backend/api"
)

// The limits are listed in docs/reference/tools.md.
const (
	maxPathBytes = 4096
	maxFileBytes = 16 << 20
	// maxReadJSONBytes bounds what read returns, measured after escaping.
	maxReadJSONBytes = 36 << 20

	defaultTimeout = 300 * time.Second
	maxTimeout     = 24 * time.Hour
	// maxCommandBytes stays under the 128 KiB that Linux allows one argument.
	maxCommandBytes = 120 << 10
	maxEnvBytes     = 120 << 10
	maxOutputChars  = 100_000

	maxPatternBytes   = 4096
	maxGlobExpansions = 1024
	maxIgnoreGlobs    = 256
	maxResults        = 10_000
	defaultMatches    = 100
	maxContextLines   = 100
	maxShownLineBytes = 2000
	// maxListBytes bounds the text in a glob or grep result. JSON makes at
	// most six bytes of one.
	maxListBytes = 4 << 20
)

// checkText refuses a string that the system could not take.
func checkText(what, text string, limit int) error {
	if len(text) > limit {
		return api.Errorf(api.CodeTooLarge, "The %s is %d bytes long, and the limit is %d.", what, len(text), limit).
			Then("Shorten it.")
	}
	if strings.ContainsRune(text, 0) {
		return api.Errorf(api.CodeInvalid, "The %s holds a NUL character.", what).Then("Remove it.")
	}
	return nil
}

func checkRange(name string, value, limit int) error {
	if value < 0 || value > limit {
		return api.Errorf(api.CodeInvalid, "%s is %d, which is out of range.", name, value).
			Then("Give a number from 0 to %d.", limit)
	}
	return nil
}
