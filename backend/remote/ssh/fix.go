package ssh

import (
	"os/exec"
	"regexp"

	"paddock/backend/api"
	"paddock/backend/remote/tunnel"
)

// Fix prepares a login with a terminal, in which the server applies one of its own set-up fixes and sudo can ask for a password.
func Fix(address, id string) (*exec.Cmd, error) {
	target, err := ParseTarget(address)
	if err != nil {
		return nil, err
	}
	if !regexp.MustCompile(`^[a-z][a-z0-9-]{0,62}$`).MatchString(id) {
		return nil, api.Errorf(api.CodeInvalid, "%.60q cannot name a fix.", id).Then("Log in to the server, and run the command there.")
	}
	// Its checks are not printed: the caller runs them again.
	return exec.Command("ssh", target.arguments([]string{"-t", "-o", "LogLevel=ERROR"},
		tunnel.FindFolder+`; exec "$d/paddock" doctor --yes --fix `+id+" >/dev/null")...), nil
}
