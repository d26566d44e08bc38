package scenario

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"paddock/backend/api"
	"paddock/backend/client"
	"paddock/tests/rig"
)

// patience bounds every wait. Only a failing test uses it up.
const patience = 3 * time.Minute

var serial atomic.Int64

// person does what a user of one computer does, and fails the test when that fails.
type person struct {
	t *testing.T
	*rig.Computer
}

func (p person) check(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p person) paddock(args ...string) string {
	p.t.Helper()
	output, err := p.Output("paddock", args...)
	p.check(err)
	return strings.TrimSpace(output)
}

func (p person) podman(args ...string) string {
	p.t.Helper()
	output, err := p.Output("podman", args...)
	p.check(err)
	return strings.TrimSpace(output)
}

func data[T any](p person, args ...string) (value T) {
	p.t.Helper()
	p.check(json.Unmarshal([]byte(p.paddock(append(args, "--json")...)), &value))
	return value
}

// sh runs a script inside a sandbox.
func (p person) sh(name, script string) string {
	p.t.Helper()
	return p.paddock("exec", name, "--", "sh", "-c", script)
}

func (p person) folder(name string) string {
	p.t.Helper()
	path := filepath.Join(p.Path(fmt.Sprint("user/code", serial.Add(1))), name)
	p.check(errors.Join(os.MkdirAll(path, 0o755), p.Give(filepath.Dir(path))))
	return path
}

// create makes a sandbox that is removed when the test ends.
func (p person) create(args ...string) string {
	p.t.Helper()
	name := fmt.Sprint("box", serial.Add(1))
	p.paddock(append([]string{"create", name}, args...)...)
	p.removeLater(name)
	return name
}

func (p person) removeLater(name string) {
	p.t.Cleanup(func() {
		if p.sandbox(name).Name != "" {
			p.paddock("rm", name)
		}
	})
}

// sandbox is the zero value if there is none of that name.
func (p person) sandbox(name string) api.Sandbox {
	p.t.Helper()
	for _, sandbox := range data[[]api.Sandbox](p, "ls") {
		if sandbox.Name == name {
			return sandbox
		}
	}
	return api.Sandbox{}
}

func (p person) container(name string) string {
	return p.podman("ps", "--all", "--filter", "name=^paddock-"+name+"-", "--format", "{{.Names}}")
}

// client calls the service, which the person's own paddock has started.
func (p person) client() *client.Client {
	c := client.New(p.Home(), "api")
	c.Program = "/nonexistent"
	if p.Remote != "" || !c.Serving(context.Background()) {
		p.paddock("approvals")
	}
	if p.Remote != "" {
		return c.At(p.Remote)
	}
	return c
}

func (p person) await(what string, arrived func(api.State) bool) (last api.State) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	err := p.client().Watch(ctx, func(state api.State) bool {
		last = state
		return !arrived(state)
	})
	if err != nil {
		p.t.Fatalf("waiting for %s: %v\n%+v", what, err, last)
	}
	return last
}

func (p person) awaitState(name string, want api.SandboxState) {
	p.t.Helper()
	p.await(name+" to be "+string(want), func(state api.State) bool {
		return slices.ContainsFunc(state.Sandboxes, func(s api.Sandbox) bool { return s.Name == name && s.State == want })
	})
}

func (p person) awaitApproval(name string) (found api.Approval) {
	p.t.Helper()
	p.await("an approval", func(state api.State) bool {
		at := slices.IndexFunc(state.Approvals, func(a api.Approval) bool { return a.Sandbox == name })
		if at >= 0 {
			found = state.Approvals[at]
		}
		return at >= 0
	})
	return found
}

func (p person) killService() {
	p.t.Helper()
	state, err := p.client().State(context.Background())
	p.check(err)
	p.check(syscall.Kill(state.Service.PID, syscall.SIGKILL))
	p.awaitEnd(state.Service.PID)
}

func (p person) awaitEnd(service int) {
	p.t.Helper()
	eventually(p.t, "the service to be gone", func() bool {
		threads, _ := os.ReadDir(fmt.Sprintf("/proc/%d/task", service))
		// Only a zombie has closed its sockets; its command line is empty before that.
		status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", service))
		return err != nil || len(threads) <= 1 && bytes.Contains(status, []byte("State:\tZ"))
	})
}

// eventually is for what announces itself in no event.
func eventually(t *testing.T, what string, arrived func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); ; {
		asked := time.Now()
		if arrived() {
			return
		}
		if asked.After(deadline) {
			t.Fatal("gave up waiting for " + what)
		}
		// A look that starts programs must leave the processor to what it waits for.
		time.Sleep(min(20*time.Millisecond+3*time.Since(asked), time.Second/2))
	}
}

// transcript collects output that a test reads while it grows.
type transcript struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (s *transcript) Write(text []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.buffer.Write(text)
}

func (s *transcript) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.buffer.String()
}

// running is a program in the background.
type running struct {
	*exec.Cmd
	stdout, stderr transcript
	ended          chan struct{}
}

func (p person) start(input io.Reader, program string, args ...string) *running {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), 2*patience)
	r := &running{Cmd: p.Command(ctx, program, args...), ended: make(chan struct{})}
	r.Stdin, r.Stdout, r.Stderr, r.WaitDelay = input, &r.stdout, &r.stderr, time.Second
	r.Cancel = func() error { return r.Process.Signal(syscall.SIGTERM) }
	p.check(r.Start())
	go func() {
		_ = r.Wait()
		close(r.ended)
	}()
	p.t.Cleanup(func() {
		cancel()
		<-r.ended
	})
	return r
}

func (r *running) status() int {
	<-r.ended
	return r.ProcessState.ExitCode()
}

// fails runs paddock, and expects that status and those words on standard error.
func (p person) fails(status int, args []string, words ...string) {
	p.t.Helper()
	r := p.start(nil, "paddock", args...)
	if got := r.status(); got != status {
		p.t.Errorf("paddock %v: status %d, want %d\n%s", args, got, status, r.stderr.String())
	}
	contains(p.t, r.stderr.String(), words...)
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func owner(t *testing.T, path string) int {
	t.Helper()
	info, err := os.Stat(path)
	if err != nil {
		t.Fatal(err)
	}
	return int(info.Sys().(*syscall.Stat_t).Uid)
}
