// Package scenario tests what a person does, with the built programs and a real Podman.
package scenario

import (
	"bytes"
	"errors"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"paddock/tests/rig"
)

var (
	registry *rig.Registry
	model    *httptest.Server
	// Each is set up once, the first time that a test wants it.
	computers = map[string]func() (*rig.Computer, error){
		"rootful":  sync.OnceValues(func() (*rig.Computer, error) { return setUp(false) }),
		"rootless": sync.OnceValues(func() (*rig.Computer, error) { return setUp(true) }),
	}
	made sync.Map // of *rig.Computer
)

func TestMain(m *testing.M) {
	var err error
	if registry, err = rig.StartRegistry(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	model = rig.StartModel()
	status := m.Run()
	for computer := range made.Range {
		if err := computer.(*rig.Computer).Close(); err != nil {
			fmt.Fprintln(os.Stderr, "cleaning up:", err)
			status = 1
		}
	}
	model.Close()
	registry.Close()
	os.Exit(status)
}

func setUp(rootless bool) (*rig.Computer, error) {
	computer, err := rig.NewComputer(rootless)
	if err != nil {
		return nil, err
	}
	made.Store(computer, nil)
	if err := errors.Join(computer.AllowRegistry(registry.Address), computer.Prepare()); err != nil {
		return nil, err
	}
	_, err = computer.Feed(strings.NewReader(rig.ModelKey+"\r\n"), "paddock", "setup", "--yes", "--key-stdin", "--base-url", model.URL)
	return computer, errors.Join(err, computer.DenyAgentHosts())
}

// onBoth runs a scenario as root and as an ordinary user, side by side. It is for what depends on the engine's rights.
func onBoth(t *testing.T, scenario func(*testing.T, person)) {
	for _, kind := range []string{"rootful", "rootless"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			scenario(t, on(t, kind))
		})
	}
}

func on(t *testing.T, kind string) person {
	t.Helper()
	if kind == "rootful" && os.Geteuid() != 0 && os.Getenv("CI") == "" {
		t.Skip("rootful Podman needs the tests to run as root")
	}
	computer, err := computers[kind]()
	if err != nil {
		t.Fatal(err)
	}
	showLogOnFailure(t, computer)
	return person{t, computer}
}

// showLogOnFailure quotes the end of what each of the computer's programs has logged since this call.
func showLogOnFailure(t *testing.T, computer *rig.Computer) {
	read := func() map[string][]byte {
		logs := map[string][]byte{}
		files, _ := filepath.Glob(computer.Home().Log("*"))
		for _, file := range files {
			logs[filepath.Base(file)], _ = os.ReadFile(file) // it may have gone
		}
		return logs
	}
	before := read()
	t.Cleanup(func() {
		if !t.Failed() {
			return
		}
		for name, logged := range read() {
			logged = bytes.TrimPrefix(logged, before[name])
			t.Logf("%s:\n%s", name, logged[max(0, len(logged)-4000):])
		}
	})
}

// newcomer is an ordinary user who has never run Paddock.
func newcomer(t *testing.T) person {
	t.Helper()
	computer, err := rig.NewComputer(true)
	if err == nil {
		err = computer.AllowRegistry(registry.Address)
	}
	if err != nil {
		t.Fatal(err)
	}
	env := computer.Env
	t.Cleanup(func() {
		computer.Env = env
		if err := computer.Close(); err != nil {
			t.Error(err)
		}
	})
	showLogOnFailure(t, computer)
	return person{t, computer}
}
