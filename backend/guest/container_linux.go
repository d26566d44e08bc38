package guest

import (
	"context"
	"io"
	"net"
	"os"
	"runtime"
	"sync"
	"time"

	"paddock/backend/internal/cgroup"
	"paddock/backend/internal/process"
	"paddock/backend/link"
)

const (
	runDir     = "/run/paddock"
	linkSocket = runDir + "/link.sock"
	gateSocket = runDir + "/gate.sock"

	// How long a question or a connection waits for a service that is restarting.
	servicePatience = time.Minute
)

// ServeContainer is the main process of a container.
func ServeContainer() error {
	reserveThreads(12)
	if err := os.MkdirAll(runDir, 0o755); err != nil {
		return err
	}
	gate, err := listenOn(gateSocket, 0o666)
	if err != nil {
		return err
	}
	links, err := listenOn(linkSocket, 0o600)
	if err != nil {
		return err
	}
	network := &network{}
	place := &container{network: network}
	g := newGuest(place)
	place.turns = newTurns(g)
	// Without a cap, the cgroup may be one that other programs share.
	if own := os.DirFS(cgroup.Dir); cgroup.Memory(own) > 0 {
		g.kills.count, g.kills.cap = func() int64 { return cgroup.MemoryKills(own) }, func() int64 { return cgroup.Memory(own) }
	}
	if err := network.start(g); err != nil {
		return err
	}
	go link.Accept(gate, func(conn net.Conn) { link.NewStream(conn).Serve(place.turns.answerHook) })
	g.serve(context.Background(), links)
	return nil
}

func listenOn(path string, mode os.FileMode) (net.Listener, error) {
	_ = os.Remove(path) // left by the container's last run
	listener, err := net.Listen("unix", path)
	if err != nil {
		return nil, err
	}
	return listener, os.Chmod(path, mode)
}

// reserveThreads starts threads while there is room for them: Go ends a
// program that cannot get one, and the agent may use up the process cap.
func reserveThreads(count int) {
	runtime.GOMAXPROCS(min(runtime.GOMAXPROCS(0), 4))
	var locked, release sync.WaitGroup
	locked.Add(count)
	release.Add(1)
	for range count {
		go func() {
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			locked.Done()
			release.Wait()
		}()
	}
	locked.Wait()
	release.Done()
}

// container is the place of a guest in a container.
type container struct {
	*network
	turns  *turns
	runner *process.Runner // set by the first Hello
}

func (c *container) settle(hello link.Hello) (*process.Runner, link.Caps, error) {
	if c.runner == nil {
		if err := addAccount(hello.UID, hello.GID); err != nil {
			return nil, link.Caps{}, err
		}
		if err := trust(hello.CAs); err != nil {
			return nil, link.Caps{}, err
		}
		installOpener()
		runner, err := actFor(hello.UID, hello.GID)
		if err != nil {
			return nil, link.Caps{}, err
		}
		c.runner = runner
		seedHome(hello.Seeds)
	}
	c.settleAgents(hello.Agents)
	return c.runner, cgroup.Caps(os.DirFS(cgroup.Dir), os.DirFS("/proc")), nil
}

func (c *container) adopt(conn net.Conn) (io.ReadWriteCloser, error) { return adoptBridge(conn) }

func (c *container) usage() link.Usage { return cgroup.Usage(os.DirFS(cgroup.Dir), os.DirFS("/proc")) }

func (c *container) writes() link.Writes { return readWrites() }

func (c *container) confined() bool { return false }
