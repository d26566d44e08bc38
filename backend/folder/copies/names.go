package copies

import (
	"regexp"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"paddock/backend/internal/spelling"
)

const maxName = 255

var (
	device = regexp.MustCompile(`(?i)^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\..*)?$`)
	// Windows drops trailing dots and spaces, knows a short name, and takes a colon for a stream.
	gitAlias  = regexp.MustCompile(`(?s)(^|\\)(\.git|git~1)[. ]*($|[:\\])`)
	shortName = regexp.MustCompile(`^[^.]{1,6}~[0-9]+(\.[^.]{1,3})?$`)
)

// isGit reports whether any system could take a name for .git.
func isGit(name string) bool {
	return strings.ContainsAny(name, "gG") && gitAlias.MatchString(spelling.Fold(name)) // no other letter folds to a g
}

// sameNameKey is equal for the names that collide on that system, or on a disk of another that ignores case.
func sameNameKey(goos string, ignoresCase bool, name string) string {
	switch {
	case goos == "windows":
		return strings.ToUpper(name)
	case goos == "darwin" || ignoresCase:
		return spelling.Fold(name)
	}
	return name
}

// illegal says why that system cannot hold a name, or is empty.
func illegal(goos, name string) string {
	length := len(name)
	if goos == "darwin" || goos == "windows" {
		if length = len(utf16.Encode([]rune(name))); !utf8.ValidString(name) {
			return "is not valid Unicode"
		}
	}
	switch {
	case name == "" || name == "." || name == ".." || strings.ContainsAny(name, "/\x00"):
		return "is no file name"
	case length > maxName:
		return "is too long"
	case goos != "windows":
		return ""
	case strings.ContainsAny(name, `<>:"\|?*`) || strings.ContainsFunc(name, func(r rune) bool { return r < ' ' }):
		return `has a control character or one of <>:"\|?*`
	case strings.HasSuffix(name, ".") || strings.HasSuffix(name, " "):
		return "ends in a dot or a space"
	case device.MatchString(name):
		return "is that of a device"
	case shortName.MatchString(name):
		return "can be the short name of another file"
	}
	return ""
}

// beside is the path of another version, next to a file. It ends the name, so that no tool takes it for source.
func beside(path, suffix string) string {
	start := strings.LastIndexByte(path, '/') + 1
	end := min(len(path), start+maxName-len(suffix))
	for end < len(path) && end > start && !utf8.RuneStart(path[end]) {
		end--
	}
	return path[:end] + suffix
}
