// Package ssh reaches a server with the system's ssh, and tunnels to its service over the session's input and output.
package ssh

import (
	"net/url"
	"regexp"
	"strconv"

	"paddock/backend/api"
)

// Scheme begins an SSH address.
const Scheme = "ssh://"

// Target is where to log in. What it leaves empty comes from the user's ssh configuration.
type Target struct{ User, Host, Port string }

// ParseTarget reads ssh://[USER@]HOST[:PORT]. It admits nothing that ssh could
// take for an option, or pass to a shell in a ProxyCommand.
func ParseTarget(text string) (Target, error) {
	wrong := api.Errorf(api.CodeInvalid, "That is not an SSH address.").
		Then("Write one like ssh://server, or ssh://me@server.example.com:2222.")
	address, err := url.Parse(text)
	if err != nil || address.Scheme+"://" != Scheme || address.Path != "" && address.Path != "/" || address.RawQuery+address.Fragment != "" {
		return Target{}, wrong
	}
	if _, given := address.User.Password(); given {
		return Target{}, api.Errorf(api.CodeInvalid, "Paddock takes no password in an SSH address.").
			Then("Log in with a key: `ssh-copy-id` puts yours there.")
	}
	t := Target{User: address.User.Username(), Host: address.Hostname(), Port: address.Port()}
	port, notPort := strconv.ParseUint(t.Port, 10, 16)
	if !regexp.MustCompile(`^[\w:][\w.:-]{0,252}$`).MatchString(t.Host) || !regexp.MustCompile(`^(\w[\w.@+-]{0,127})?$`).MatchString(t.User) ||
		t.Port != "" && (notPort != nil || port == 0) {
		return Target{}, wrong
	}
	return t, nil
}

// unattended are the options of a login at which nobody can answer a prompt.
var unattended = []string{"-T", "-o", "BatchMode=yes"}

func (t Target) arguments(manner []string, script string) []string {
	// The server gets nothing of this computer's, whatever the configuration forwards.
	arguments := append([]string{"-a", "-x", "-e", "none"}, manner...)
	for _, option := range []string{"ClearAllForwardings=yes", "RemoteCommand=none", "ControlMaster=no",
		"ConnectTimeout=15", "ServerAliveInterval=10"} {
		arguments = append(arguments, "-o", option)
	}
	if t.User != "" {
		arguments = append(arguments, "-l", t.User)
	}
	if t.Port != "" {
		arguments = append(arguments, "-p", t.Port)
	}
	return append(arguments, "--", t.Host, "sh -c '"+script+"'")
}

// login is how a person would type it, after ssh or ssh-copy-id.
func (t Target) login() string {
	login := t.Host
	if t.User != "" {
		login = t.User + "@" + login
	}
	if t.Port != "" {
		login = "-p " + t.Port + " " + login
	}
	return login
}
