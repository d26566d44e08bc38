package toolchain

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"paddock/backend/api"
)

// AtLeast starts a pin that later versions meet too, as that of a go.mod.
const AtLeast = ">="

var (
	numbered = regexp.MustCompile(`^\d{1,4}(\.\d{1,6}){0,2}(-?(rc|beta|alpha)\.?\d{1,4})?$`)
	number   = regexp.MustCompile(`\d{1,6}(\.\d{1,6}){0,2}`)
)

// parsePin gives a version one spelling, and "" to the words for any version. It is the only way from a file's text to a step.
func (t tool) parsePin(text string) (pin string, valid bool) {
	if least, open := strings.CutPrefix(text, AtLeast); open {
		return text, numbered.MatchString(least)
	}
	if t.name == "node" {
		switch text = strings.ToLower(text); text {
		case "node", "stable", "current":
			text = "latest"
		case "lts/*":
			text = "lts"
		}
	}
	if t.names != nil && t.names.MatchString(text) {
		return text, true
	}
	if text == "system" || text == "latest" {
		return "", true
	}
	text = strings.TrimPrefix(strings.TrimPrefix(text, "prefix:"), "v")
	text = strings.TrimSuffix(strings.TrimSuffix(text, ".x"), ".x")
	if t.name == "java" && text == "1.8" {
		text = "8"
	}
	return text, numbered.MatchString(text) && t.pinned != ""
}

// Met reports whether a toolchain's version is known to be what its pin asks for. Of a name such as lts it is not.
func Met(chain api.Toolchain) bool {
	least, open := strings.CutPrefix(chain.Pin, AtLeast)
	wanted, has := numbersOf(least), numbersOf(chain.Version)
	switch {
	case chain.Pin == "" || has == nil:
		return has != nil
	case !numbered.MatchString(least):
		return false
	case open:
		return slices.Compare(has, wanted) >= 0
	}
	return slices.Equal(has[:min(len(has), len(wanted))], wanted)
}

// Contradicts reports whether a toolchain is missing, or has a version that its pin rules out.
func Contradicts(chain api.Toolchain) bool {
	return chain.Version == "" || numbered.MatchString(strings.TrimPrefix(chain.Pin, AtLeast)) && !Met(chain)
}

func numbersOf(version string) (numbers []int) {
	for part := range strings.FieldsFuncSeq(number.FindString(version), func(r rune) bool { return r == '.' }) {
		value, _ := strconv.Atoi(part) // it is a few digits
		numbers = append(numbers, value)
	}
	return numbers
}

// Wanted words what is asked for, as in "Go 1.24 or later".
func Wanted(chain api.Toolchain) string {
	if least, open := strings.CutPrefix(chain.Pin, AtLeast); open {
		return chain.Title + " " + least + " or later"
	}
	return strings.TrimSpace(chain.Title + " " + chain.Pin)
}

// Lacking is the problem of a sandbox that does not have what a file asks for.
func Lacking(chain api.Toolchain, why string) string {
	instead := "no " + chain.Title
	if chain.Version != "" {
		instead = chain.Title + " " + chain.Version + " instead"
	}
	return chain.File + " asks for " + Wanted(chain) + ", but the sandbox has " + instead + ". " + why
}
