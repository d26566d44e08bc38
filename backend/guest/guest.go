//go:build unix

package guest

import (
	"context"
	"errors"
	"io"
	"net"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"paddock/backend/api"
	"paddock/backend/guest/files"
	"paddock/backend/internal/process"
	"paddock/backend/link"
)

// platform is what differs between a container and the computer itself.
type platform interface {
	// prepare runs on every Hello, and returns how to start the agent's processes.
	prepare(hello link.Hello) (*process.Runner, link.Caps, error)
	// adopt returns what carries the link that a new connection brings.
	adopt(conn net.Conn) (io.ReadWriteCloser, error)
	usage() link.Usage
	writes() link.Writes
	// confined says whether file tools must stay in the shares.
	confined() bool
	// answer serves the requests that only a container has.
	answer(stream *link.Stream, request link.Request) error
}

type guest struct {
	setup atomic.Pointer[setupRun] // the latest

	platform platform
	kills    memoryKills
	ended    chan struct{}
	end      func()

	mu        sync.Mutex // guards all below
	hello     link.Hello
	runner    *process.Runner
	service   *link.Session // the newest link that said hello
	connected chan struct{} // closed, and replaced, when service changes
	terminals map[string]*terminal
	delivery  *delivery // of the latest prompt
}

func newGuest(platform platform) *guest {
	g := &guest{platform: platform, ended: make(chan struct{}), connected: make(chan struct{}), terminals: map[string]*terminal{}}
	g.end = sync.OnceFunc(func() { close(g.ended) })
	return g
}

// serve accepts links until the service asks the guest to end, or ctx does.
func (g *guest) serve(ctx context.Context, listener net.Listener) {
	go link.Accept(listener, func(conn net.Conn) {
		carrier, err := g.platform.adopt(conn)
		if err != nil {
			conn.Close()
			return
		}
		g.serveLink(carrier)
	})
	select {
	case <-g.ended:
	case <-ctx.Done():
		g.hangUp()
	}
}

func (g *guest) serveLink(carrier io.ReadWriteCloser) {
	if session, err := link.GuestEnd(carrier); err == nil {
		session.Serve(func(stream *link.Stream, request link.Request) error { return g.handle(session, stream, request) })
	}
}

func (g *guest) handle(session *link.Session, stream *link.Stream, request link.Request) error {
	if request.Op == link.OpDirect {
		return link.WithArgs(request, func(token string) error { return g.linkDirectly(stream, token) })
	}
	if request.Op == link.OpHello {
		return link.WithArgs(request, func(hello link.Hello) error {
			defer link.FreeMemorySoon()
			caps, err := g.greet(session, hello)
			if err != nil {
				return err
			}
			return stream.Reply(link.Welcome{Version: link.Version, Caps: caps})
		})
	}
	if _, runner := g.current(); runner == nil && request.Op != link.OpShutdown {
		return api.Errorf(api.CodeUnavailable, "The sandbox is still starting.").Then("Try again in a moment.")
	}
	switch request.Op {
	case link.OpRun:
		return link.WithArgs(request, func(run link.Run) error { return g.run(stream, run) })
	case link.OpTerminal:
		return link.WithArgs(request, func(open link.Terminal) error { return g.attach(stream, open) })
	case link.OpLogin:
		return link.WithArgs(request, func(login api.Login) error { return g.login(stream, login) })
	case link.OpTerminals:
		return stream.Reply(g.listTerminals())
	case link.OpCloseTerminal:
		return link.WithArgs(request, func(id string) error {
			g.closeTerminal(id)
			return stream.Reply(nil)
		})
	case link.OpPrompt:
		return link.WithArgs(request, func(prompt link.Prompt) error { return g.prompt(stream, prompt) })
	case link.OpTool:
		return link.WithArgs(request, func(call link.ToolCall) error { return g.callTool(stream, call) })
	case link.OpFiles:
		return link.WithArgs(request, func(file link.FileRequest) error { return g.serveFiles(stream, file) })
	case link.OpStartSetup, link.OpFollowSetup, link.OpKillSetup:
		return g.serveSetup(stream, request)
	case link.OpUsage:
		return stream.Reply(g.usage())
	case link.OpWrites:
		return stream.Reply(g.platform.writes())
	case link.OpPorts, link.OpDial, link.OpLocal, link.OpAgent:
		return g.platform.answer(stream, request)
	case link.OpTouch:
		return link.WithArgs(request, func(paths []string) error {
			for _, path := range paths {
				files.Touch(path)
			}
			return stream.Reply(nil)
		})
	case link.OpShutdown:
		defer g.end()
		g.hangUp()
		return stream.Reply(nil)
	default:
		return api.Errorf(api.CodeUnavailable, "This sandbox was started by an older Paddock.").Then("Stop it and start it again.")
	}
}

func (g *guest) greet(session *link.Session, hello link.Hello) (link.Caps, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	runner, caps, err := g.platform.prepare(hello)
	if err != nil {
		return caps, api.Errorf(api.CodeInvalid, "The sandbox cannot be set up in this image: %v.", err).Then("Use a Linux image that has `sh`.")
	}
	if g.service != nil && g.service != session {
		go g.service.Close()
	}
	hello.CAs, hello.Seeds, hello.Agents = nil, nil, link.Agents{}
	g.hello, g.runner, g.service = hello, runner, session
	close(g.connected)
	g.connected = make(chan struct{})
	return caps, nil
}

func (g *guest) current() (link.Hello, *process.Runner) {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.hello, g.runner
}

// ask opens a stream to the service, waiting for one that is restarting.
func (g *guest) ask(ctx context.Context, timeout time.Duration, op link.Op, args any) (*link.Stream, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	for {
		g.mu.Lock()
		service, changed := g.service, g.connected
		g.mu.Unlock()
		if service != nil {
			if stream, err := service.Open(op, args); !errors.Is(err, link.ErrBroken) {
				return stream, err
			}
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return nil, link.ErrBroken
		}
	}
}

// hangUp gives the terminals' programs a moment to save their state, then ends them.
func (g *guest) hangUp() {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, t := range g.terminals {
		t.tree.Signal(syscall.SIGHUP)
	}
	grace, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	for _, t := range g.terminals {
		select {
		case <-t.done:
		case <-grace.Done():
		}
		t.tree.Kill()
	}
}

// environ is the guest's own environment (the image's), overridden by each layer in turn.
func environ(layers ...[]string) []string {
	env := os.Environ()
	for _, entry := range slices.Concat(layers...) {
		name, _, _ := strings.Cut(entry, "=")
		env = append(slices.DeleteFunc(env, func(old string) bool { return strings.HasPrefix(old, name+"=") }), entry)
	}
	return env
}
