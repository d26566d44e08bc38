package scenario

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"paddock/backend/api"
	"paddock/tests/rig"
)

// An ordinary user has Podman, and a Docker that runs as root.
func TestTheMainJobOnDocker(t *testing.T) {
	t.Parallel()
	if os.Geteuid() != 0 && os.Getenv("CI") == "" {
		t.Skip("a Docker of their own needs the tests to run as root")
	}
	p := newcomer(t)
	small, err := rig.StartSmallRegistry()
	p.check(err)
	t.Cleanup(small.Close)
	p.fails(1, []string{"create", "early", "--engine", "docker"}, "Docker")
	p.check(errors.Join(p.AllowRegistry(small.Address), p.StartDocker(small.Address)))
	docker := func(args ...string) string {
		output, err := p.Docker(args...)
		p.check(err)
		return strings.TrimSpace(output)
	}

	engines := data[api.Engines](p, "engine")
	equal(t, "engines", len(engines.Present), 2)
	equal(t, "the preferred one", engines.Default, "podman")
	checks := data[[]api.Check](p, "doctor", "--engine", "docker")
	equal(t, "the engine's check", checks[0].Title+" "+string(checks[0].Status), "Docker ok")

	folder := p.folder("My App")
	p.hostShell(folder, "echo made-up > .env; echo mine > notes.txt")
	name := p.create(folder, "--engine", "docker", "--image", small.Image, "--hide", ".env", "--memory", "256m",
		"--approval", "approval-always")
	equal(t, "its engine", p.sandbox(name).Engine, "docker")
	equal(t, "its memory cap", p.sandbox(name).Limits.Memory.Held, api.Enforced)
	equal(t, "Podman's containers", p.container(name), "")
	equal(t, "a hidden file", p.sh(name, "cat .env"), "")

	before := p.paddock("checkpoint", name)
	call := p.tool(name, "exec", `{"command": "rm notes.txt; echo hi > made.txt; echo kept > ~/home; echo kept > /tmp/root"}`)
	asked := p.awaitApproval(name)
	equal(t, "ran unasked", exists(filepath.Join(folder, "made.txt")), false)
	p.paddock("approve", asked.ID)
	equal(t, "status", call.status(), 0)
	equal(t, "owner", owner(t, filepath.Join(folder, "made.txt")), p.UID)
	p.paddock("undo", name, "--to", before, "--yes")
	equal(t, "after the undo", p.hostShell(folder, "ls; cat notes.txt"), "notes.txt\nmine")

	// The sandbox stays on its Docker through a new service, though no context names that any more.
	p.check(os.RemoveAll(p.Path("user/.docker")))
	p.killService()
	specs := p.folder("specs")
	p.hostShell(specs, "echo made-up > .env; echo spec > spec")
	p.paddock("share", name, specs+":ro")
	equal(t, "a folder that is shared live", p.sh(name, "cd "+specs+"; cat .env spec; touch no 2>/dev/null || echo refused"), "spec\nrefused")
	p.paddock("unshare", name, specs)
	equal(t, "once it is unshared", p.sh(name, "test -e "+specs+" || echo gone"), "gone")
	p.paddock(p.shareAnew(name, specs)...)
	equal(t, "files in the new container", p.sh(name, "cat ~/home /tmp/root .env"), "kept\nkept")
	p.fails(1, []string{"set", name, "--engine", "podman"}, "is on Docker", "--engine podman")

	// The service has started without this variable.
	p.Env = append(slices.Clone(p.Env), "DOCKER_HOST="+p.DockerHost())
	p.paddock("engine", "docker")
	p.fails(1, []string{"create", "unprepared"}, "not prepared yet on Docker", "paddock setup --engine docker")
	p.fails(1, []string{"create", "unprepared", "--engine", "podman"}, "not prepared yet on Podman")
	second := p.create("--image", small.Image)
	equal(t, "the default", p.sandbox(second).Engine, "docker")

	p.paddock("clean", "--all", "--yes")
	equal(t, "left in Docker", docker("ps", "--all", "--quiet")+docker("volume", "ls", "--quiet")+docker("images", "--all"),
		docker("images", "none"))
}
