package idle

import (
	"context"
	"strings"
	"time"

	"paddock/backend/internal/bounded"
	"paddock/backend/link"
)

// Both print the guest's pid, and then each process's parent, group, and terminal's foreground group.
// An image may lack ps, and macOS lacks /proc.
const (
	listInContainer = `echo $PPID; for f in /proc/[0-9]*/stat; do read -r line <"$f" || continue
set -- ${line##*") "}; echo "$2 $3 $6"; done 2>/dev/null`
	listOnHost = `echo $PPID; ps -A -o ppid= -o pgid= -o tpgid=`

	maxListing = 4 << 20
)

// hasJob reports whether a command runs in the foreground of one of a guest's terminals.
// A guest that cannot say, as at its process cap, is taken to be at work.
func hasJob(ctx context.Context, session *link.Session, onHost bool) bool {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	script := listInContainer
	if onHost {
		script = listOnHost
	}
	var listing strings.Builder
	_, err := session.Script(ctx, link.Run{Argv: []string{"sh", "-c", script}}, bounded.Writer(&listing, maxListing, bounded.ErrTooLarge))
	return err != nil || showsJob(listing.String())
}

// showsJob looks for a child of the guest that has handed its terminal to another group, as a shell does for a command.
func showsJob(listing string) bool {
	guest, processes, _ := strings.Cut(listing, "\n")
	for line := range strings.Lines(processes) {
		if fields := strings.Fields(line); len(fields) == 3 && fields[0] == guest {
			if foreground := fields[2]; foreground != fields[1] && foreground != "-1" && foreground != "0" {
				return true
			}
		}
	}
	return false
}
