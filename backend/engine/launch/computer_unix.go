//go:build unix

package launch

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"

	"paddock/backend/link"
)

// Reading the umask changes it for a moment, so that is done before anything makes a file.
var umask = func() int {
	mask := syscall.Umask(link.UsualUmask)
	syscall.Umask(mask)
	return mask
}()

var zoneName = regexp.MustCompile(`^\w[\w/+-]*$`)

// Computer describes this one as it is now. A zone that is not empty takes the place of its own.
func Computer(zone string) *link.Computer {
	if zone != "" && !zoneName.MatchString(zone) { // it may come from a paired device, which must name no other file
		return &link.Computer{Umask: umask}
	}
	zone, rules := readZone(cmp.Or(zone, os.Getenv("TZ")), "/etc")
	return &link.Computer{Umask: umask, Zone: zone, ZoneRules: rules}
}

// readZone looks where the C library does: at the name or path in TZ, or else at localtime in etc.
func readZone(variable, etc string) (name string, rules []byte) {
	file := cmp.Or(strings.TrimPrefix(variable, ":"), filepath.Join(etc, "localtime"))
	if !filepath.IsAbs(file) {
		file = filepath.Join(cmp.Or(os.Getenv("TZDIR"), "/usr/share/zoneinfo"), file)
	}
	if rules, _ = os.ReadFile(file); !bytes.HasPrefix(rules, []byte("TZif")) {
		return "", nil
	}
	target, _ := os.Readlink(file)
	for _, path := range []string{file, target} {
		if _, name, found := strings.Cut(path, "zoneinfo/"); found {
			return strings.TrimPrefix(name, "posix/"), rules
		}
	}
	return "", rules
}
