package systems

import (
	"os/exec"
	"testing"
)

// account is a person who runs Paddock in a VM.
type account struct {
	*vm
	name string
	// prefix comes before each paddock command.
	prefix string
}

func (a account) paddock(args ...string) *exec.Cmd {
	return a.command(a.name, "PADDOCK_BASE_PACKAGES= "+a.prefix+" paddock "+quote(args...))
}

func (a account) shell(script string) *exec.Cmd {
	return a.command(a.name, "mkdir -p ~/shop && cd ~/shop && sh -c "+quote(script))
}

func (a account) job(t *testing.T) job {
	t.Helper()
	return job{system: a, t: t, folder: output(t, a.shell("pwd")), flags: []string{"--image", smallImage}}
}
