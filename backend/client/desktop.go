package client

import (
	"cmp"
	"os/exec"
	"unicode/utf8"

	"paddock/backend/api"
	"paddock/backend/home"
	"paddock/backend/text/visible"
)

// Open returns a client of that kind for the installation that the environment selects.
func Open(kind string) (*Client, error) {
	h, err := home.Find()
	return New(h, kind), err
}

// As returns a client of another kind for the same home.
func (c *Client) As(kind string) *Client {
	other := New(c.home, kind)
	other.Program, other.Release, other.passive, other.upgraded = c.Program, c.Release, c.passive, c.upgraded
	return other.aimLike(c)
}

// Launch starts another of Paddock's programs, such as paddock-tray, for the same home.
func (c *Client) Launch(name string) error { return c.LaunchWith(name) }

// LaunchWith is Launch with arguments.
func (c *Client) LaunchWith(name string, args ...string) error {
	program, err := home.Program(name)
	if err == nil {
		_, err = c.home.Spawn(name, exec.Command(program, args...))
	}
	return err
}

// Brief is a request in one short line, for a menu or a notification. Unless
// whole is true the line leaves something out, and no Allow may stand beside it.
func Brief(approval api.Approval) (line string, whole bool) {
	const room = 80
	line = visible.Text(approval.Subject)
	if utf8.RuneCountInString(line) > room {
		return string([]rune(line)[:room]) + "…", false
	}
	return line, len(approval.Env) == 0 && approval.Detail == "" && approval.Accept == ""
}

// Choices names the two plain answers to a request by what they do.
func Choices(approval api.Approval) (allow, deny string) {
	if approval.Kind == api.KindNetwork {
		return "Allow until it stops", "Deny until it stops"
	}
	return cmp.Or(approval.Accept, "Allow once"), cmp.Or(approval.Refuse, "Deny")
}

// Headline says who wants what, and where.
func Headline(approval api.Approval, sandboxes []api.Sandbox) string {
	where := NameAt(approval.Sandbox, approval.Location)
	for _, sandbox := range sandboxes {
		if sandbox.Name == approval.Sandbox && sandbox.Location == approval.Location && sandbox.Isolation == api.Host {
			where += " (not isolated)"
		}
	}
	return where + ": " + approval.Requester + " wants to " + approval.Action
}

// Place says where a command would run, or is empty for a request that has no folder.
func Place(approval api.Approval) string {
	if approval.Cwd == "" {
		return ""
	}
	folder, _ := Brief(api.Approval{Subject: approval.Cwd})
	return "in " + folder
}
