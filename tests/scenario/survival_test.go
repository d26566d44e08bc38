package scenario

import (
	"context"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"paddock/backend/api"
	"paddock/backend/link"
)

func TestQuitStopsEverything(t *testing.T) {
	p := on(t, "rootless")
	name, c := p.create(), p.client()
	p.killService() // sandboxes outlive it, and quit must still find them
	p.paddock("quit")
	equal(t, "the service runs", c.Serving(context.Background()), false)
	equal(t, "containers running", p.podman("ps", "--quiet"), "")
	eventually(t, "Podman's service to end", func() bool { return !exists(filepath.Join(p.Home().Runtime, "podman.sock")) })

	// Clients that start at once get one service.
	var clients sync.WaitGroup
	for range 4 {
		clients.Go(func() {
			output, err := p.Output("paddock", "ls")
			if err != nil || !strings.Contains(output, "stopped") {
				t.Error(output, err)
			}
		})
	}
	clients.Wait()
	p.paddock("start", name)
	equal(t, "afterwards", p.sh(name, "echo usable"), "usable")
}

func TestContainerRemovedBehindPaddocksBack(t *testing.T) {
	p := on(t, "rootless")
	name := p.create()
	p.sh(name, "echo kept | sudo tee ~/file /usr/local/file")
	p.podman("kill", p.container(name))
	p.awaitState(name, api.Stopped)
	p.paddock("start", name)
	equal(t, "files after a kill", p.sh(name, "cat ~/file /usr/local/file"), "kept\nkept")
	p.podman("rm", "--force", "--time", "0", p.container(name))
	p.awaitState(name, api.Stopped)
	contains(t, p.sandbox(name).StopNote, "outside Paddock")
	p.paddock("start", name)
	equal(t, "home", p.sh(name, "cat ~/file"), "kept")
}

// linkThroughEngine has a bridge carry the sandbox's link from now on, as in a VM, by taking the place of the service's socket.
func (p person) linkThroughEngine(name string) {
	p.t.Helper()
	id := strings.TrimPrefix(p.container(name), "paddock-"+name+"-")
	socket := filepath.Join(p.Home().Data, "sandboxes", id, "boot", link.DirectSocket)
	p.check(os.MkdirAll(filepath.Join(socket, "taken"), 0o755))
	p.check(p.Give(socket))
	p.killService()
}

func TestEngineThatStopsAndReturns(t *testing.T) {
	p := on(t, "rootless")
	address := "unix://" + p.Path("run/engine.sock")
	// Only this shell names the engine: the service was started without it.
	there := func(args ...string) *running {
		return p.start(nil, "env", append([]string{"CONTAINER_HOST=" + address, p.Path("bin/paddock")}, args...)...)
	}
	p.client()
	refused := there("create", "elsewhere")
	equal(t, "status", refused.status(), 1)
	contains(t, refused.stderr.String(), "does not answer at "+address, "podman system service")
	equal(t, "sandboxes", p.paddock("ls", "--json"), "[]")
	doctor := there("doctor", "--json")
	equal(t, "doctor's status", doctor.status(), 1)
	contains(t, doctor.stdout.String(), `"id":"engine","title":"Podman","status":"fail"`)

	serve := func() *running {
		engine := p.start(nil, "podman", "system", "service", "--time=0", address)
		eventually(t, "the engine", func() bool {
			_, err := p.Output("podman", "--url", address, "version")
			return err == nil
		})
		return engine
	}
	engine := serve()
	equal(t, "status", there("create", "elsewhere").status(), 0)
	equal(t, "status", there("create", "unwanted").status(), 0)
	p.sh("elsewhere", "sleep 4242 >/dev/null 2>&1 &")
	p.linkThroughEngine("elsewhere")
	p.awaitState("elsewhere", api.Running)
	p.awaitState("unwanted", api.Running)
	// An engine that hangs ends no connection. Its socket names the process that serves.
	serving := peerOf(t, strings.TrimPrefix(address, "unix://"))
	p.check(syscall.Kill(serving, syscall.SIGSTOP))
	equal(t, "a sandbox with a direct link", p.sh("unwanted", "echo works"), "works")
	p.awaitState("elsewhere", api.Unreachable)
	p.fails(125, []string{"exec", "elsewhere", "--", "true"}, "stopped answering")
	p.check(syscall.Kill(serving, syscall.SIGCONT))
	p.awaitState("elsewhere", api.Running)

	p.check(engine.Process.Signal(syscall.SIGTERM))
	engine.status()
	p.awaitState("elsewhere", api.Unreachable)
	p.fails(125, []string{"exec", "elsewhere", "--", "true"}, "unreachable", "does not answer")
	p.fails(1, []string{"rm", "unwanted"}, "does not answer", "--force")
	p.paddock("rm", "--force", "unwanted")
	p.killService()
	equal(t, "to the next service", p.sandbox("elsewhere").State, api.Unreachable)
	equal(t, "what is still there", len(p.remains("unwanted")), 2)

	serve()
	eventually(t, "the removal to be made up for", func() bool { return len(p.remains("unwanted")) == 0 })
	p.awaitState("elsewhere", api.Running)
	equal(t, "its processes", p.sh("elsewhere", "pgrep -cx sleep"), "1")
	p.paddock("rm", "elsewhere")
}

func peerOf(t *testing.T, socket string) int {
	conn, err := net.Dial("unix", socket)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	file, _ := conn.(*net.UnixConn).File()
	defer file.Close()
	peer, err := syscall.GetsockoptUcred(int(file.Fd()), syscall.SOL_SOCKET, syscall.SO_PEERCRED)
	if err != nil {
		t.Fatal(err)
	}
	return int(peer.Pid)
}
