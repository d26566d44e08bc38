package doctor

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"paddock/backend/api"
	"paddock/backend/engine/command"
)

// The usual size of a range, and where useradd puts the first.
const (
	rangeSize  = 65536
	firstRange = 100000
)

// A directory service can hand the ranges out in place of the files.
var rangesFromDirectory = regexp.MustCompile(`(?m)^subid:\s*(sss|ldap)`)

// subordinateIDs finds an account that cannot have the several users that a sandbox has.
func (c Computer) subordinateIDs(s outcome) *finding {
	check := found("subids", "User ids", api.Fail, "Your account has no subordinate ids, which a sandbox's users need.",
		"Give it a range in /etc/subuid and /etc/subgid.")
	lacks := s.setup != nil && s.setup.OneID
	if lacks && !s.own {
		check.Detail = "The engine's account has no subordinate ids, which a sandbox's users need."
		check.Fix += " Then run `podman system migrate`, and restart the engine."
		return check
	}
	// Podman may refuse to start at all, and then cannot be asked.
	silent := s.own && s.failure != nil && s.setup == nil && c.UID != 0 && c.Runner.Has("podman")
	if !lacks && !silent {
		return nil
	}
	grants := c.grantRanges()
	migrate := step{title: "Let Podman take the ids up", commands: []command.Command{command.New("podman", "system", "migrate")}}
	const stops = "This stops any containers of yours that run."
	switch {
	case !c.Runner.Has("newuidmap"):
		check.Detail, check.Fix = "newuidmap is missing, which gives a sandbox its users.", "Install it."
		check.remedy = c.install("newuidmap", "newuidmap")
	case len(grants) > 0 && rangesFromDirectory.MatchString(c.read("/etc/nsswitch.conf")):
		check.Fix = "This computer gets them from a directory service: ask its administrator for a range."
	case len(grants) > 0:
		granting := step{title: "Give your account a range", root: true, commands: grants}
		check.remedy = &remedy{id: "add-subids", title: "Add the ids", caution: stops, steps: []step{granting, c.restart(), migrate}}
	case lacks:
		check.Detail, check.Fix = "Your account has subordinate ids, but Podman started before it got them.", "Restart Podman."
		check.remedy = &remedy{id: "use-subids", title: "Restart Podman", caution: stops, steps: []step{c.restart(), migrate}}
	default:
		return nil
	}
	return check
}

// grantRanges returns the commands that give the account what it lacks, after every range that is taken.
func (c Computer) grantRanges() (commands []command.Command) {
	local := strings.Contains("\n"+c.read("/etc/passwd"), "\n"+c.User+":")
	for _, kind := range []string{"subuid", "subgid"} {
		path := "/etc/" + kind
		content, err := c.ReadFile(path)
		has, start := c.readRanges(string(content))
		switch {
		case has:
		case local && err == nil && c.hasUsermod():
			commands = append(commands, command.New("usermod", "--add-"+kind+"s", fmt.Sprint(start, "-", start+rangeSize-1), c.User))
		default: // usermod knows no account of a directory's, and makes no file
			format := `%s\n`
			if len(content) > 0 && content[len(content)-1] != '\n' {
				format = `\n%s\n`
			}
			commands = append(commands, command.New("sh", "-c", `printf "`+format+`" "$0" >>`+path, fmt.Sprint(c.User, ":", start, ":", rangeSize)))
		}
	}
	return commands
}

// hasUsermod also looks where only root's PATH leads.
func (c Computer) hasUsermod() bool {
	return c.Runner.Has("usermod") || c.Runner.Has("/usr/sbin/usermod")
}

func (c Computer) readRanges(content string) (has bool, free int64) {
	free = firstRange
	for line := range strings.Lines(content) {
		fields := strings.Split(strings.TrimSpace(line), ":")
		if len(fields) != 3 || strings.HasPrefix(fields[0], "#") {
			continue
		}
		start, _ := strconv.ParseInt(fields[1], 10, 64)
		count, _ := strconv.ParseInt(fields[2], 10, 64)
		has = has || count > 0 && (fields[0] == c.User || fields[0] == strconv.Itoa(c.UID))
		free = max(free, start+count)
	}
	if uid := int64(c.UID); free <= uid && uid < free+rangeSize { // Podman refuses a range that holds the account's own id
		free = uid + 1
	}
	return has, free
}
