package machine

import (
	"context"
	"fmt"
	"strings"

	"paddock/backend/engine/command"
)

// Version is the start of a version's number.
type Version struct{ Major, Minor int }

// ParseVersion reads the first number in a text. It is zero if there is none.
func ParseVersion(text string) (v Version) {
	if at := strings.IndexAny(text, "0123456789"); at >= 0 {
		_, _ = fmt.Sscanf(text[at:], "%d.%d", &v.Major, &v.Minor) // "13" has no minor
	}
	return v
}

// PodmanVersion is that of the podman program, or zero if it does not tell.
func PodmanVersion(ctx context.Context, runner command.Runner) Version {
	output, _ := runner.Output(ctx, command.New("podman", "--version"))
	return ParseVersion(output)
}

// Before reports whether it is older than that version.
func (v Version) Before(major, minor int) bool {
	return v.Major < major || v.Major == major && v.Minor < minor
}

func (v Version) String() string { return fmt.Sprint(v.Major, ".", v.Minor) }
