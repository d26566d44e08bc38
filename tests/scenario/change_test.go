package scenario

import (
	"testing"

	"paddock/backend/api"
)

func TestAChangeIsWholeOrNothing(t *testing.T) {
	p := on(t, "rootful")
	name := p.create(p.folder("shop"), "--approval", "approval-always", "--net", "none")
	p.sh(name, "sleep 4242 >/dev/null 2>&1 &")
	const look = "echo ${MODE-unset}; grep -qs '424[2]' /proc/*/cmdline && echo same-run"
	change := []string{
		"set", name, "--approval", "allowlist", "--allow", "ls", "--env", "MODE=new", "--hide", "*.db",
		"--share-deps", "--pids", "256", "--idle", "2h",
	}
	for why, refused := range map[string][]string{
		"--yes":               nil,
		"the engine has":      {"--yes", "--memory", "900t"},
		"not an image's name": {"--yes", "--image", "not a name"},
		"control character":   {"--yes", "--deny", "a\nb"},
	} {
		p.fails(1, append(change, refused...), why)
	}
	p.fails(1, append(change, "--yes", "--containers"), "has no network")
	s := p.sandbox(name)
	equal(t, "a setting changed",
		s.Approval != api.ApprovalAlways || len(s.Hide) > 0 || s.ShareDeps || s.Limits.Pids.Value == 256 || s.Idle != "", false)
	equal(t, "rules", p.paddock("policy", "ls", "--json"), "[]")
	equal(t, "inside", p.sh(name, look), "unset\nsame-run")

	s = data[api.Sandbox](p, append(change, "--yes", "--setup", "touch /tmp/set-up")...)
	equal(t, "all is changed",
		s.Approval == api.Allowlist && len(s.Hide) == 1 && s.ShareDeps && s.Limits.Pids.Value == 256 && s.Idle != "", true)
	equal(t, "the new cap", s.Limits.Pids.Held, api.Enforced)
	equal(t, "inside, after one restart", p.sh(name, look+"; ls /tmp/set-up"), "new\n/tmp/set-up")
}
