package shim

import (
	"strings"
	"testing"
)

func TestADaemonThatRootCannotSeeIsMatchedByItsUser(t *testing.T) {
	owner := func(pidFile, program string) (int, bool) { return 101, pidFile == "/live" && program == "/d" }
	for args, want := range map[string]string{
		"--stop --pidfile /live --exec /d -o": "--user 101 --startas /d --stop --pidfile /live -o",
		"-S --exec=/d -p /live -- -x y":       "--user 101 --startas /d -S -p /live -- -x y",
		"--stop -p /stale -x /d":              "--stop -p /stale -x /d",
		"--start -p /live -- --exec /d":       "--start -p /live -- --exec /d",
		"--stop -p /live --exec":              "--stop -p /live --exec",
	} {
		if got := strings.Join(rewriteDaemon(strings.Fields(args), owner), " "); got != want {
			t.Errorf("%s: got %s, want %s", args, got, want)
		}
	}
}
