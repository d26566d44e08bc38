package doctor

import (
	"context"
	"regexp"
	"strconv"
	"strings"

	"paddock/backend/engine/command"
	"paddock/backend/engine/podman/machine"
)

var windowsBuild = regexp.MustCompile(`\b10\.0\.(\d+)`)

// tooOldForPodman names what this computer is, if Podman 6 does not run on it. One that does not tell gets the benefit of the doubt.
func (c Computer) tooOldForPodman(ctx context.Context) (what string, dockerInstalls bool) {
	ask := func(args ...string) string {
		output, _ := c.Runner.Output(ctx, command.New(args...))
		return strings.TrimSpace(output)
	}
	switch c.OS {
	case "darwin":
		if version := machine.ParseVersion(ask("sw_vers", "-productVersion")); version.Major > 0 && version.Before(13, 0) {
			return "macOS " + version.String(), false
		}
		// Not this program's own processor, which Rosetta may be translating.
		if strings.Contains(ask("sysctl", "-n", "machdep.cpu.brand_string"), "Intel") {
			return "a Mac with an Intel processor", true
		}
	case "windows":
		const firstOfWindows11 = 22000
		if found := windowsBuild.FindStringSubmatch(ask("cmd", "/c", "ver")); found != nil {
			if build, _ := strconv.Atoi(found[1]); build < firstOfWindows11 {
				return "Windows 10", true
			}
		}
	}
	return "", false
}

// offerDocker is for a computer whose package manager has no Podman that runs on it, and is false for any other.
func (c Computer) offerDocker(ctx context.Context, check *finding) bool {
	what, installs := c.tooOldForPodman(ctx)
	if what == "" {
		return false
	}
	check.Detail += " Its current version does not run on " + what + "."
	check.Fix = "Install Docker Desktop, or another Docker that runs here, and start it. " +
		"Paddock uses it where there is no Podman. An installed Podman 5 works too."
	if installs {
		check.remedy = c.install("docker", "Docker Desktop")
	}
	if check.remedy != nil {
		check.remedy.caution = "Docker Desktop has its own licence, which larger companies must pay for. Open it afterwards, and check again."
	}
	return true
}
