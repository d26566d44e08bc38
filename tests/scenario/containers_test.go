package scenario

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"paddock/backend/api"
	"paddock/tests/rig"
)

const (
	dockerImage = "localhost/with-docker"
	composeFile = `services:
  web:
    build: .
    command: busybox httpd -f -h /www
    restart: always
    ports: ["%d:80"]
    volumes: [".:/app", "data:/data"]
  client:
    image: base
    init: true
    user: "1000"
    depends_on: [web]
    command: sh -c "until busybox wget -qO- http://web/; do busybox sleep 0.1; done"
volumes:
  data:
`
)

// importDocker gives a person an image that has Docker already, which spares each run its packages.
func (p person) importDocker() {
	p.t.Helper()
	p.check(p.Import("docker", rig.DockerRootFS, dockerImage))
}

func (p person) awaitDocker(name string, want api.InnerState) (found api.InnerEngine) {
	p.t.Helper()
	p.await("its Docker to be "+string(want), func(state api.State) bool {
		found = *state.Sandboxes[slices.IndexFunc(state.Sandboxes, func(s api.Sandbox) bool { return s.Name == name })].Containers
		return found.State == want
	})
	return found
}

func broken(engine *api.InnerEngine) (parts []string) {
	for _, part := range engine.Parts {
		if !part.Works {
			parts = append(parts, part.ID+": "+part.Reason)
		}
	}
	return parts
}

func TestContainersInside(t *testing.T) {
	t.Parallel()
	p := newcomer(t)
	images, err := rig.StartBusyboxRegistry()
	p.check(err)
	t.Cleanup(images.Close)
	p.importDocker()
	hub, site, port := strings.Replace(images.Address, "127.0.0.1", "host.paddock.internal", 1), onComputer(website(t)), freePort(t)
	folder, readOnly := p.folder("shop"), p.folder("specs")
	p.check(errors.Join(os.WriteFile(filepath.Join(folder, "compose.yaml"), fmt.Appendf(nil, composeFile, port), 0o644),
		os.WriteFile(filepath.Join(folder, "Dockerfile"),
			fmt.Appendf(nil, "FROM base\nRUN busybox mkdir /www && busybox wget -qO /www/index.html http://%s\n", site), 0o644),
		os.WriteFile(filepath.Join(folder, ".env"), []byte("SECRET=1"), 0o644), p.Give(folder)))

	p.fails(1, []string{"create", "bare", "--containers", "--isolation", "host"}, "no engine of its own")
	name := p.create(folder, readOnly+":ro", "--image", dockerImage, "--containers", "--hide", ".env", "--disk", "256m")
	engine := p.sandbox(name).Containers
	equal(t, "its engine", fmt.Sprint(engine.State, len(engine.Parts), broken(engine)), "running6 []")
	equal(t, "privileged", p.podman("inspect", "--format", "{{.HostConfig.Privileged}}", p.container(name)), "false")
	equal(t, "what it sees at first", p.sh(name, "docker ps -aq; docker images -q; docker volume ls -q"), "")

	// A pull asks as any new host does.
	pull := p.background(name, fmt.Sprintf("docker pull %s/fixture && docker tag %[1]s/fixture base", hub))
	card := p.awaitApproval(name)
	equal(t, "the card", card.Subject, hub)
	p.paddock("approve", card.ID)
	equal(t, "the pull: "+pull.stderr.String(), pull.status(), 0)

	p.paddock("net", "allow", name, site)
	contains(t, p.sh(name, "docker compose up --build --attach client client"), "| hello")
	published := p.awaitPort(name, port, true)
	equal(t, "the port's program", published.Program, "docker")
	equal(t, "from the computer", visit(published.URL), "hello\n")
	inWeb := func(script string) string { return fmt.Sprintf("docker exec shop-web-1 sh -c '%s'", script) }

	p.paddock("net", "deny", name, site)
	p.refused(name, inWeb("busybox wget -qO- http://"+site), "403")
	p.refused(name, fmt.Sprintf("docker run --rm -v %s:/specs base busybox touch /specs/no", readOnly), "Read-only file system")
	equal(t, "a hidden file", p.sh(name, inWeb("busybox cat /app/.env; echo kept > /data/note; echo made > /app/made")), "")
	equal(t, "the owner of what root wrote", owner(t, filepath.Join(folder, "made")), p.UID)
	p.hostShell(folder, "echo SECRET=2 > saved; mv saved .env")
	eventually(t, "the file to be hidden again in a container that runs", func() bool {
		return p.sh(name, inWeb("busybox cat /app/.env")) == ""
	})

	p.killService()
	p.paddock("stop", name)
	p.paddock("start", name)
	equal(t, "after a restart", p.sh(name, inWeb("busybox cat /data/note")+"; docker images --format '{{.Repository}}' shop-web"),
		"kept\nshop-web")

	// The volume's folder is of a user that exists only inside.
	p.background(name, inWeb("busybox chown 70 /data; busybox chmod 700 /data; busybox dd if=/dev/zero of=/data/big bs=1M count=300"))
	p.awaitState(name, api.Paused)
	stored := data[[]api.Stored](p, "storage")
	if at := slices.IndexFunc(stored, func(it api.Stored) bool { return it.Name == name }); at < 0 || stored[at].Size < 200*megabyte {
		t.Errorf("its volumes are not in its size: %+v", stored)
	}
	contains(t, fmt.Sprint(stored), "Adds Docker to another image")
	p.paddock("clean", "--all", "--yes")
	left := p.podman("ps", "--all", "--quiet") + p.podman("volume", "ls", "--quiet") +
		p.podman("images", "--all", "--format", "{{.Repository}}")
	equal(t, "what is left", left, dockerImage)
}

// Under a rootful engine, root inside is the computer's root.
func TestContainersAreSwitchedOnAndOff(t *testing.T) {
	t.Parallel()
	if os.Geteuid() != 0 && os.Getenv("CI") == "" {
		t.Skip("rootful Podman needs the tests to run as root")
	}
	computer, err := rig.NewComputer(false)
	p := person{t, computer}
	p.check(err)
	t.Cleanup(func() { p.check(computer.Close()) })
	p.importDocker()
	name := p.create("--image", dockerImage, "--net", "none")
	equal(t, "by default", p.sandbox(name).Containers, nil)
	p.refused(name, "echo kept > /kept; docker version", "Cannot connect")
	p.fails(1, []string{"set", name, "--containers"}, "restarts", "--yes")
	p.fails(1, []string{"set", name, "--containers", "--yes"}, "has no network", "--net ask")

	// Without a packet filter it does what it can, and says what it cannot.
	p.paddock("set", name, "--net", "ask")
	p.sh(name, `printf '#!/bin/sh\ntest "$1" = --version && exit; echo no such table; exit 3' > /usr/local/sbin/iptables
		chmod +x /usr/local/sbin/iptables`)
	p.fails(0, []string{"set", name, "--containers", "--yes"}, "weakens the isolation",
		"“Containers reaching the relay” does not work here", "no such table")
	equal(t, "parts that work", len(p.sandbox(name).Containers.Parts)-len(broken(p.sandbox(name).Containers)), 3)
	equal(t, "its files", p.sh(name, "cat /kept"), "kept")
	equal(t, "kernel settings that it could write",
		p.sh(name, "for f in /proc/sys/kernel/panic /.paddock/proc/sys/kernel/panic; do test -r $f -a ! -w $f || echo $f; done"), "")

	p.sh(name, "echo '{' > /etc/docker/daemon.json; kill $(busybox pidof dockerd)")
	contains(t, p.awaitDocker(name, api.InnerFailed).Reason, "daemon.json is not a JSON object")
	p.fails(0, []string{"ls"}, "containers do not work")

	p.paddock("set", name, "--containers=false", "--yes")
	equal(t, "once off", p.sandbox(name).Containers, nil)
	equal(t, "what is left of its rights", p.sh(name, "cat /kept; ls /.paddock/proc; grep -c /proc/sys/net /proc/mounts || true"), "kept\n0")
}
