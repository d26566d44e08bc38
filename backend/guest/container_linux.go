package guest

import (
	"context"
	"io"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"paddock/backend/guest/hooks"
	"paddock/backend/guest/internal/unixsock"
	"paddock/backend/guest/login"
	guestnet "paddock/backend/guest/net"
	"paddock/backend/guest/shim"
	"paddock/backend/guest/trust"
	"paddock/backend/internal/cgroup"
	"paddock/backend/internal/process"
	"paddock/backend/link"
)

const linkSocket = link.RunDir + "/link.sock"

// ServeContainer is the first process of a container. Call it on the main goroutine.
func ServeContainer() error {
	reserveThreads(12)
	return asInit(serveContainer)
}

func serveContainer() (err error) {
	_ = takeGuestID() // if the engine has too few ids, the first Hello says so
	if err := os.MkdirAll(link.RunDir, 0o755); err != nil {
		return err
	}
	platform := &container{}
	g := newGuest(platform)
	// Without a cap, the cgroup may be one that other programs share.
	if own := os.DirFS(cgroup.Dir); cgroup.Memory(own) > 0 {
		g.kills.count, g.kills.cap = func() int64 { return cgroup.MemoryKills(own) }, func() int64 { return cgroup.Memory(own) }
	}
	if platform.turns, err = hooks.Start(g.ask); err != nil {
		return err
	}
	if platform.network, err = guestnet.Start(g.ask); err != nil {
		return err
	}
	links, err := unixsock.Listen(linkSocket, 0o600)
	if err != nil {
		return err
	}
	if first, err := adoptStdio(); err == nil { // else a bridge brings the link
		go g.serveLink(first)
	}
	g.serve(context.Background(), links)
	return nil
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

// container is the platform of a guest in a container.
type container struct {
	network *guestnet.Network
	turns   *hooks.Turns
	runner  *process.Runner // set by the first Hello
}

func (c *container) prepare(hello link.Hello) (*process.Runner, link.Caps, error) {
	if c.runner == nil {
		if err := addAccount(hello.UID, hello.GID); err != nil {
			return nil, link.Caps{}, err
		}
		if err := trust.Install("/", hello.CAs); err != nil {
			return nil, link.Caps{}, err
		}
		trust.NameJavaStore()
		guestnet.InstallOpener()
		if os.Chown(link.LoginVolume, hello.UID, hello.GID) == nil { // only a task has it
			_ = os.Mkdir(link.LoginDir, 0o700) // another may have made it
			_ = os.Lchown(link.LoginDir, hello.UID, hello.GID)
		}
		if hello.Computer != nil {
			shim.Install()
		}
		runner, err := actFor(hello.UID, hello.GID)
		if err != nil {
			return nil, link.Caps{}, err
		}
		c.runner = runner
		seedHome(hello.Seeds)
		if file := hello.Agents.LoginFile; file != "" {
			_, _ = login.Share(filepath.Join(link.HomeDir, file), link.LoginDir) // else the agent asks for a login of its own
		}
	}
	c.network.Greeted()
	if hello.Computer != nil {
		resemble(*hello.Computer, environ(hello.Env))
	}
	c.turns.SetSigns(hello.Agents.Signs)
	writeEtc(hello.Agents.Settings)
	return c.runner, cgroup.Caps(os.DirFS(cgroup.Dir), os.DirFS("/proc")), nil
}

func (c *container) adopt(conn net.Conn) (io.ReadWriteCloser, error) { return adoptBridge(conn) }

func (c *container) usage() link.Usage { return cgroup.Usage(os.DirFS(cgroup.Dir), os.DirFS("/proc")) }

func (c *container) writes() link.Writes { return readWrites() }

func (c *container) confined() bool { return false }

func (c *container) answer(stream *link.Stream, request link.Request) error {
	if request.Op == link.OpAgent {
		return c.turns.Follow(stream)
	}
	return c.network.Serve(stream, request)
}
