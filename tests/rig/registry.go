package rig

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"paddock/backend/agent"
)

// Line is how the way to the registry behaves.
type Line string

// The states of the line.
const (
	Fast Line = "fast"
	Slow Line = "slow" // so that progress can be seen
	Cut  Line = "cut"  // a download breaks off partway, and none resumes
)

// Registry is a real image registry on the loopback that serves the fixture image.
type Registry struct {
	Address string
	// Image is the fixture's name in it.
	Image string

	line  atomic.Value
	front *httptest.Server
	stop  func()
}

// StartRegistry starts the registry behind a line that is Fast at first.
func StartRegistry() (*Registry, error) {
	_, version, err := testedAgent(agent.Default)
	if err != nil {
		return nil, err
	}
	return startRegistry("registry-"+version, func(client *http.Client) error { return pushFixture(client, version) })
}

// startRegistry serves what fill has pushed, which is cached under that name.
func startRegistry(name string, fill func(*http.Client) error) (*Registry, error) {
	storage, err := cached(name, func(storage string) error {
		transport, stop, err := runRegistry(storage)
		if err != nil {
			return err
		}
		defer stop()
		return fill(&http.Client{Transport: transport})
	})
	if err != nil {
		return nil, err
	}
	transport, stop, err := runRegistry(storage)
	if err != nil {
		return nil, err
	}
	r := &Registry{stop: stop}
	r.Set(Fast)
	r.front = httptest.NewServer(&httputil.ReverseProxy{
		Transport: transport, FlushInterval: -1, ErrorLog: log.New(io.Discard, "", 0),
		Rewrite: func(p *httputil.ProxyRequest) { p.SetURL(&url.URL{Scheme: "http", Host: "registry"}) },
		ModifyResponse: func(response *http.Response) error {
			if strings.Contains(response.Request.URL.Path, "/blobs/") && response.ContentLength > 1<<20 {
				response.Body = &throttled{ReadCloser: response.Body, registry: r, resumed: response.StatusCode == http.StatusPartialContent}
			}
			return nil
		},
	})
	r.Address = r.front.Listener.Addr().String()
	r.Image = r.Address + "/fixture:latest"
	return r, nil
}

// Set changes the line, also for downloads under way.
func (r *Registry) Set(line Line) { r.line.Store(line) }

// Close stops the registry.
func (r *Registry) Close() {
	r.front.CloseClientConnections()
	r.front.Close()
	r.stop()
}

type throttled struct {
	io.ReadCloser
	registry *Registry
	resumed  bool
	passed   int
}

func (t *throttled) Read(buffer []byte) (int, error) {
	switch t.registry.line.Load() {
	case Slow:
		time.Sleep(20 * time.Millisecond)
	case Cut:
		if t.resumed || t.passed > 1<<20 {
			return 0, errors.New("the line was cut")
		}
	}
	n, err := t.ReadCloser.Read(buffer)
	t.passed += n
	return n, err
}

// registryProgram unpacks Debian's registry. Installing it would start a server on every interface.
func registryProgram() (string, error) {
	if installed, err := exec.LookPath("docker-registry"); err == nil {
		return installed, nil
	}
	unpacked, err := unpack("registry-package", "docker-registry")
	return filepath.Join(unpacked, "usr", "bin", "docker-registry"), err
}

// unpack returns a cached folder with the files of Debian packages.
func unpack(name string, packages ...string) (string, error) {
	return cached(name, func(path string) error {
		const script = `mkdir "$0" && cd "$0" && apt-get download "$@" && for deb in ./*.deb; do dpkg-deb -x "$deb" . && rm "$deb" || exit; done`
		_, err := output(exec.Command("sh", append([]string{"-c", script, path}, packages...)...), nil)
		return err
	})
}

func runRegistry(storage string) (transport *http.Transport, stop func(), err error) {
	program, err := registryProgram()
	if err != nil {
		return nil, nil, err
	}
	dir, err := os.MkdirTemp("", "registry")
	if err != nil {
		return nil, nil, err
	}
	socket, config := filepath.Join(dir, "socket"), filepath.Join(dir, "config.yml")
	settings := fmt.Sprintf("version: 0.1\nstorage:\n  filesystem:\n    rootdirectory: %q\nhttp:\n  net: unix\n  addr: %q\n", storage, socket)
	cmd := exec.Command(program, "serve", config)
	if err := errors.Join(os.WriteFile(config, []byte(settings), 0o600), cmd.Start()); err != nil {
		return nil, nil, err
	}
	stop = func() { _ = errors.Join(cmd.Process.Kill(), cmd.Wait(), os.RemoveAll(dir)) }
	dial := func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", socket)
	}
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
		conn, err := dial(context.Background(), "", "")
		if err == nil {
			return &http.Transport{DialContext: dial}, stop, conn.Close()
		}
		if time.Now().After(deadline) {
			stop()
			return nil, nil, fmt.Errorf("the registry did not start: %w", err)
		}
	}
}
