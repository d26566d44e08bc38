package ssh

import (
	"strings"

	"paddock/backend/api"
)

// ssh ends with this when it has failed itself, and has only words to say how.
const sshFailed = 255

func explain(t Target, status int, said string) *api.Error {
	said = strings.TrimSpace(said)
	last := strings.TrimRight(strings.TrimSpace(said[strings.LastIndexByte(said, '\n')+1:]), ".")
	switch {
	case status < 0:
		return api.Errorf(api.CodeUnavailable, "%s did not answer in time.", t.Host).
			Then("Check that `ssh %s` gives you a shell with no question.", t.login())
	case status != sshFailed:
		return api.Errorf(api.CodeUnavailable, "Paddock could not be started on %s (status %d: %s).", t.Host, status, last).
			Then("Check that `ssh %s sh` works, and that your home there has room and may hold programs.", t.login())
	case strings.Contains(said, "REMOTE HOST IDENTIFICATION HAS CHANGED"):
		return api.Errorf(api.CodeUnauthorized, "The host key of %s has changed. Another machine may be posing as it, so nothing was sent.",
			t.Host).
			Then("Run `ssh %s`: it shows the new key, and how to forget the old one if you expected this.", t.login())
	case strings.Contains(said, "Host key verification failed"):
		return api.Errorf(api.CodeUnauthorized, "ssh does not know the host key of %s yet.", t.Host).
			Then("Run `ssh %s` once, check the fingerprint that it shows, and try again.", t.login())
	case strings.Contains(said, "Permission denied (") || strings.Contains(said, "Too many authentication failures"):
		return api.Errorf(api.CodeUnauthorized, "%s accepted none of your SSH keys, and Paddock cannot type a password (%s).", t.Host, last).
			Then("Load your key with `ssh-add`, or put it there with `ssh-copy-id %s`, and try again.", t.login())
	}
	return api.Errorf(api.CodeUnavailable, "ssh cannot reach %s (%s).", t.Host, last).Then("Check that `ssh %s` works.", t.login())
}
