//go:build unix

package choice

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/engine/docker"
)

const (
	current  = `{"ApiVersion": "1.52", "Version": "29.0.0", "Os": "linux", "Arch": "amd64"}`
	ordinary = `{"SecurityOptions": ["name=seccomp,profile=builtin"]}`
)

// computer has no Docker until a test serves one.
type computer struct {
	*Chooser
	t   *testing.T
	dir string
}

func newComputer(t *testing.T, hasPodman bool, chosen api.Engine) computer {
	t.Setenv("PATH", "")
	dir, err := os.MkdirTemp("", "choice") // short, for the sockets' sake
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(dir) })
	return computer{t: t, dir: dir, Chooser: &Chooser{
		OpenPodman: func(_ context.Context, address string) (engine.Engine, error) {
			return nil, errors.New("Podman at " + cmp.Or(address, "its own socket"))
		},
		HasPodman:     func(context.Context) bool { return hasPodman },
		OffersMachine: func(context.Context) bool { return true },
		Chosen:        func() (api.Engine, error) { return chosen, nil },
		Docker: docker.Finder{
			OS: "linux", Home: dir, Config: dir + "/.docker", Runtime: dir + "/run", System: "unix://" + dir + "/system.sock",
		},
	}}
}

func (c computer) write(name, content string) {
	path := filepath.Join(c.dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
		c.t.Fatal(err)
	}
}

// serve answers as a Docker would describe itself.
func (c computer) serve(socket, version, info string) {
	c.write(socket+".lock", "")
	listener, err := net.Listen("unix", filepath.Join(c.dir, socket))
	if err != nil {
		c.t.Fatal(err)
	}
	server := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Api-Version", "1.52")
		fmt.Fprint(w, map[string]string{"version": version, "info": info}[filepath.Base(r.URL.Path)])
	})}
	go func() { _ = server.Serve(listener) }()
	c.t.Cleanup(func() { server.Close() })
}

// reaches checks what an endpoint opens, or the error, with DIR for the computer's folder.
func (c computer) reaches(endpoint, want string) engine.Engine {
	c.t.Helper()
	var info engine.Info
	opened, err := c.Open(c.t.Context(), strings.ReplaceAll(endpoint, "DIR", c.dir))
	if err == nil {
		info, err = opened.Info(c.t.Context())
	}
	if got := strings.ReplaceAll(fmt.Sprint(info.Endpoint, err), c.dir, "DIR"); !strings.Contains(got, want) {
		c.t.Errorf("%q: got %s, want %s", endpoint, got, want)
	}
	return opened
}

func TestPodmanIsPreferred(t *testing.T) {
	const podman, system, named = "Podman at its own socket", "docker+unix://DIR/system.sock", "docker+unix://DIR/named.sock"
	for _, row := range []struct {
		hasPodman       bool
		chosen          api.Engine
		flag, env, want string
	}{
		{true, "", "", "", podman},
		{false, "", "", "", system},
		{true, "docker", "", "", system},
		{false, "podman", "", "", podman},
		{true, "", "docker", "", system},
		{true, "docker", "podman", "", podman},
		{true, "", "", "DOCKER_HOST", podman},
		{false, "", "", "DOCKER_HOST", named},
		{true, "docker", "", "DOCKER_HOST", named},
		{true, "", "docker", "DOCKER_HOST", named},
		{true, "docker", "podman", "DOCKER_HOST", podman},
		{true, "docker", "", "CONTAINER_HOST", "Podman at unix://DIR/named.sock"},
		{true, "", "docker", "CONTAINER_HOST", system},
		{true, "machine", "", "", "Podman at machine"},
		{true, "machine", "", "DOCKER_HOST", "Podman at machine"},
		{true, "", "machine", "CONTAINER_HOST", "Podman at machine"},
		{true, "machine", "podman", "", podman},
	} {
		t.Run(fmt.Sprint(row), func(t *testing.T) {
			c := newComputer(t, row.hasPodman, row.chosen)
			c.serve("system.sock", current, ordinary)
			c.serve("named.sock", current, ordinary)
			getenv := func(name string) string { return map[string]string{row.env: "unix://DIR/named.sock"}[name] }
			c.reaches(engine.RequestedEndpoint(row.flag, getenv), row.want)
		})
	}
}

func TestDockerIsFound(t *testing.T) {
	c := newComputer(t, false, "")
	c.reaches("", "Podman at its own socket") // whose error says how to install it
	c.reaches("docker", "Docker was not found")
	for _, socket := range []string{".docker/desktop/docker.sock", ".docker/run/docker.sock", "run/docker.sock", "system.sock"} {
		c.serve(socket, current, ordinary)
		c.reaches("", "docker+unix://DIR/"+socket)
	}
	c.serve("colima.sock", current, ordinary)
	meta := fmt.Sprintf(".docker/contexts/meta/%x/meta.json", sha256.Sum256([]byte("colima")))
	c.write(meta, `{"Endpoints": {"docker": {"Host": "unix://`+c.dir+`/colima.sock"}}}`)
	getenv := func(name string) string { return map[string]string{"DOCKER_CONTEXT": "colima"}[name] }
	c.reaches(engine.RequestedEndpoint("docker", getenv), "DIR/colima.sock")
	c.write(".docker/config.json", "\ufeff{\"currentContext\": \"colima\"}\r\n")
	c.reaches("docker", "DIR/colima.sock")
	c.reaches("docker+context://default", "DIR/system.sock")
	c.write(".docker/config.json", `{"currentContext": "gone"}`)
	c.reaches("docker", `no context named "gone"`)
}

func TestADockerThatCannotServeIsRefusedPlainly(t *testing.T) {
	c := newComputer(t, true, "")
	for i, row := range [][3]string{
		{current, `{"SecurityOptions": ["name=userns"]}`, "userns-remap"},
		{`{"ApiVersion": "1.40", "Version": "19.03.15", "Os": "linux"}`, ordinary, "19.03.15 is too old"},
		{`{"ApiVersion": "1.47", "Os": "windows"}`, ordinary, "Windows containers"},
		{`<html>`, ordinary, "is not Docker"},
		{`{"ApiVersion": "1.41", "Os": "linux", "Components": [{"Name": "Podman Engine"}]}`, ordinary, "Podman at unix://DIR/4"},
	} {
		c.serve(fmt.Sprint(i), row[0], row[1])
		c.reaches(fmt.Sprint("docker+unix://DIR/", i), row[2])
	}
	c.reaches("docker+unix://DIR/missing", "does not answer at unix://DIR/missing")
	c.reaches("docker+ssh://server.example", "paddock remote add")
	c.reaches("docker+nonsense", "not an engine address")
}

func TestRootlessDockerMakesTheOwnerRoot(t *testing.T) {
	c := newComputer(t, true, "")
	for i, info := range []string{ordinary, `{"SecurityOptions": ["name=rootless"], "CgroupDriver": "none"}`} {
		c.serve(fmt.Sprint(i), current, info)
		opened := c.reaches(fmt.Sprint("docker+unix://DIR/", i), "docker+")
		if got := opened.(engine.Mapper).OwnerIsRoot(); got != (i == 1 && runtime.GOOS == "linux") {
			t.Errorf("%s: the owner is root: %t", info, got)
		}
	}
}
