package scenario

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httputil"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"paddock/backend/api"
)

const halfMade = "half-made"

// engineProxy stands between the service and a real Podman, and holds back one chosen request that changes something.
type engineProxy struct {
	p       person
	address string
	// about, if it is set, is what a request must name to count as a step.
	about atomic.Pointer[string]

	mu     sync.Mutex
	passes int // requests to let through first; below zero it is not armed
	held   chan func()
}

func (p person) engineProxy() *engineProxy {
	socket, front := p.Path(fmt.Sprint("run/engine", serial.Add(1))), p.Path(fmt.Sprint("run/between", serial.Add(1)))
	p.start(nil, "podman", "system", "service", "--time=0", "unix://"+socket)
	eventually(p.t, "the engine", func() bool { return exists(socket) })
	listener, err := net.Listen("unix", front)
	p.check(err)
	p.check(p.Give(front))
	engine := &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) { return net.Dial("unix", socket) }}
	proxy := &httputil.ReverseProxy{
		Transport: engine, FlushInterval: -1,
		Rewrite:      func(r *httputil.ProxyRequest) { r.Out.URL.Scheme, r.Out.URL.Host = "http", "engine" },
		ErrorHandler: func(http.ResponseWriter, *http.Request, error) {},
	}
	between := &engineProxy{p: p, address: "unix://" + front, passes: -1, held: make(chan func(), 1)}
	server := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if request.Method == http.MethodGet || request.Method == http.MethodHead || !between.holds(request) {
			proxy.ServeHTTP(w, request)
			return
		}
		body, _ := io.ReadAll(request.Body)
		late, _ := http.NewRequest(request.Method, "http://engine"+request.URL.RequestURI(), bytes.NewReader(body))
		late.Header = request.Header
		between.held <- func() {
			if response, err := engine.RoundTrip(late); err == nil {
				if !strings.Contains(late.URL.Path, "/exec/") && !strings.HasSuffix(late.URL.Path, "/attach") { // those last
					_, _ = io.Copy(io.Discard, response.Body)
				}
				response.Body.Close()
			}
		}
		<-request.Context().Done()
	})}
	go func() { _ = server.Serve(listener) }()
	p.t.Cleanup(func() { server.Close() })
	return between
}

func (w *engineProxy) holds(request *http.Request) bool {
	body, _ := io.ReadAll(request.Body)
	request.Body = io.NopCloser(bytes.NewReader(body))
	about, wanted := request.URL.String()+string(body), w.about.Load()
	if wanted != nil && !strings.Contains(about, *wanted) {
		return false
	}
	if wanted == nil && (strings.Contains(about, "paddock_mounter_") || strings.Contains(about, "%2Fempty")) {
		return false // the network is set up beside a command, at no step of it
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if strings.Contains(request.URL.String(), "paddock-"+halfMade) && request.Method == http.MethodDelete {
		return false // the service goes on watching for these, which is no step of a command
	}
	w.passes--
	return w.passes == -1
}

func (w *engineProxy) arm(passes int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.passes = passes
}

func (w *engineProxy) paddock(args ...string) *running {
	return w.p.start(nil, "env", append([]string{"CONTAINER_HOST=" + w.address, w.p.Path("bin/paddock")}, args...)...)
}

// killAt kills the service at that step of a command, and returns what lets the engine carry the step out.
// It is nil if the command has fewer steps, and succeeded.
func (w *engineProxy) killAt(step int, args ...string) (carryOut func()) {
	w.p.client()
	w.arm(step)
	command := w.paddock(args...)
	select {
	case carryOut = <-w.held:
		w.p.killService()
		command.status()
	case <-command.ended:
		w.arm(-1)
		if command.status() != 0 {
			w.p.t.Fatalf("%v: %s", args, command.stderr.String())
		}
	}
	return carryOut
}

// remains lists what the engine holds of the sandboxes of that name.
func (p person) remains(name string) (found []string) {
	listed := p.podman("ps", "--all", "--format", "{{.Names}}") + " " + p.podman("volume", "ls", "--quiet") + " " +
		p.podman("images", "--format", "{{.Tag}}")
	for object := range strings.FieldsSeq(listed) {
		if strings.HasPrefix(object, "paddock-"+name+"-") {
			found = append(found, object)
		}
	}
	return found
}

func TestAKillAtAnyStepLeavesNothingHalfMade(t *testing.T) {
	p := on(t, "rootful")
	between, name := p.engineProxy(), halfMade
	gone := func(after string) {
		eventually(t, "nothing to be left after "+after, func() bool { return p.sandbox(name).Name == "" && len(p.remains(name)) == 0 })
	}
	eachStep := func(atLeast int, try func(step int) bool) {
		step := 0
		for try(step) {
			step++
		}
		if step < atLeast {
			t.Fatalf("only %d steps were tried", step)
		}
	}

	eachStep(4, func(step int) bool {
		carryOut := between.killAt(step, "create", name)
		if carryOut == nil {
			return false
		}
		// The worst order: the engine acts when the next service has already cleared up.
		eventually(t, "the record to go", func() bool { return p.sandbox(name).Name == "" })
		carryOut()
		gone(fmt.Sprint("step ", step, " of create"))
		return true
	})

	p.paddock("rm", name)
	name = "whole"
	equal(t, "create", between.paddock("create", name).status(), 0)
	p.sh(name, "echo home > ~/file; echo package | sudo tee /usr/local/file")
	eachStep(6, func(step int) bool {
		folder := p.folder("more")
		carryOut := between.killAt(step, p.shareAnew(name, folder)...)
		if carryOut == nil {
			return false
		}
		carryOut()
		p.awaitState(name, api.Running)
		shared := slices.Contains(p.sandbox(name).Folders, api.Folder{Path: folder, Mode: api.Live})
		after := fmt.Sprint(" after step ", step, " of share")
		equal(t, "files"+after, p.sh(name, "touch "+folder+"/made; cat ~/file /usr/local/file"), "home\npackage")
		equal(t, "mounted as listed"+after, exists(folder+"/made"), shared)
		equal(t, "its container, home and saved image at most"+after, len(p.remains(name)) <= 3, true)
		return true
	})

	// With no restart, the engine's one step is the making of the mounter that has the folder.
	live := p.folder("live")
	p.hostShell(live, "echo API_KEY=made-up-0123456789abcdef > .env")
	between.about.Store(&live)
	for _, command := range []string{"share", "unshare"} {
		between.killAt(0, command, name, live)()
		p.awaitState(name, api.Running)
		equal(t, "the folder after a kill in "+command, p.sh(name, "cd "+live+"; grep -c API_KEY .env; ! grep made-up .env"), "1")
	}
	between.about.Store(nil)

	eachStep(2, func(step int) bool {
		if step > 0 {
			equal(t, "create", between.paddock("create", name).status(), 0)
		}
		carryOut := between.killAt(step, "rm", name)
		gone(fmt.Sprint("step ", step, " of rm"))
		return carryOut != nil
	})
}
