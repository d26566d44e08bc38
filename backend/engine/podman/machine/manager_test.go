package machine

import (
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"paddock/backend/engine/command"
	"paddock/backend/text/quantity"
	"paddock/tests/commandtest"
)

type machine = commandtest.Machine

func managerOf(t *testing.T, goos string, podman *commandtest.Podman) (*Manager, *commandtest.Runner) {
	runner := &commandtest.Runner{Programs: map[string]commandtest.Program{"podman": podman.Run}}
	return &Manager{
		OS: goos, Runner: runner, Note: filepath.Join(t.TempDir(), "note"), Booted: func() time.Time { return time.Unix(1e9, 0) },
	}, runner
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestFindsTheMachineThatMatters(t *testing.T) {
	last, usual := &machine{Name: "last", Provider: "applehv"}, &machine{Name: "usual", Provider: "applehv", Default: true}
	running := &machine{Name: "gpu", Provider: "libkrun", Running: true, CPUs: 3, MiB: 2048}
	for want, podman := range map[string]*commandtest.Podman{
		"gpu":   {Machines: []*machine{last, usual, running}},
		"usual": {Machines: []*machine{last, usual}, Old: true},
		"six":   {Machines: []*machine{last, {Name: "six", Provider: "libkrun", Running: true}}, Six: true},
		"last":  {Machines: []*machine{last, {Name: "earlier", Provider: "applehv"}}},
	} {
		podman.Provider = "applehv"
		manager, _ := managerOf(t, "darwin", podman)
		got, err := manager.Find(t.Context())
		if err != nil || got.Name != want || want == "gpu" && (got.CPUs != 3 || got.Memory != 2*quantity.GB) {
			t.Errorf("want %s, got %+v, %v", want, got, err)
		}
	}
}

func TestEndpointStartsNothingAndAsksOnce(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	podman := &commandtest.Podman{Provider: "wsl"}
	manager, runner := managerOf(t, "windows", podman)
	fails := func(want error) {
		t.Helper()
		if _, _, err := manager.Endpoint(t.Context()); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
	fails(ErrMissing)
	m := &machine{Name: "m", Provider: "wsl", Port: listener.Addr().(*net.TCPAddr).Port}
	podman.Machines = []*machine{m}
	fails(ErrStopped)
	m.Running = true
	for range 3 {
		endpoint, key, err := manager.Endpoint(t.Context())
		want := "ssh://core@" + listener.Addr().String() + "/run/user/1000/podman/podman.sock"
		if endpoint != want || key != "/machine/key" || err != nil {
			t.Errorf("got %s, %s, %v", endpoint, key, err)
		}
	}
	if got := runner.Count("podman machine inspect"); got != 2 {
		t.Errorf("asked %d times", got)
	}
	m.Rootful = true
	if got, _ := manager.Find(t.Context()); got.Endpoint != "ssh://root@"+listener.Addr().String()+"/run/podman/podman.sock" {
		t.Errorf("rootful: %s", got.Endpoint)
	}
	manager, runner = managerOf(t, "windows", podman)
	delete(runner.Programs, "podman")
	fails(ErrNoPodman)
}

func TestOnlyAMachineThatPaddockStartedIsStopped(t *testing.T) {
	resize := func(manager *Manager, m *machine) {
		if must(t, manager.Resize(t.Context(), Size{6, 8 * quantity.GB}, io.Discard)); m.CPUs != 6 || m.MiB != 8192 || !m.Running {
			t.Errorf("resized to %+v", m)
		}
	}
	for name, c := range map[string]struct {
		ranBefore, runsAfter bool
		meanwhile            func(*Manager, *machine)
	}{
		"started by Paddock":      {false, false, func(*Manager, *machine) {}},
		"started by the person":   {true, true, func(*Manager, *machine) {}},
		"restarted by the person": {false, true, func(_ *Manager, m *machine) { m.Stops++ }},
		"started after a reboot":  {false, true, func(manager *Manager, _ *machine) { manager.Booted = time.Now }},
		"Paddock's, resized":      {false, false, resize},
		"the person's, resized":   {true, true, resize},
	} {
		m := &machine{Name: "m", Provider: "applehv", Running: c.ranBefore}
		manager, runner := managerOf(t, "darwin", &commandtest.Podman{Machines: []*machine{m}})
		var starts sync.WaitGroup
		for range 3 {
			starts.Go(func() {
				if err := manager.Start(t.Context(), io.Discard); err != nil {
					t.Errorf("%s: %v", name, err)
				}
			})
		}
		starts.Wait()
		c.meanwhile(manager, m)
		next := &Manager{OS: manager.OS, Runner: runner, Note: manager.Note, Booted: manager.Booted} // the service may have been killed
		if must(t, next.Release(t.Context())); m.Running != c.runsAfter {
			t.Errorf("%s: running is %t", name, m.Running)
		}
	}
}

func TestAFailedStartSaysWhyAndOwnsNothing(t *testing.T) {
	m := &machine{Name: "m", Provider: "applehv", Refusal: "only one VM can be active at a time"}
	manager, _ := managerOf(t, "darwin", &commandtest.Podman{Machines: []*machine{m}})
	if err := manager.Start(t.Context(), io.Discard); err == nil || !strings.Contains(err.Error(), m.Refusal) {
		t.Errorf("got %v", err)
	}
	m.Running = true
	if must(t, manager.Release(t.Context())); !m.Running {
		t.Error("it stopped a machine that the person started")
	}
}

func TestPaths(t *testing.T) {
	folder := t.TempDir()
	must(t, os.WriteFile(filepath.Join(folder, "own.json"), []byte(
		`{"Mounts": [{"OriginalInput": "", "ReadOnly": false, `+
			`"Source": "/Volumes/Big", "Tag": "a2", "Target": "/big", "Type": "virtiofs"}]}`), 0o600))
	must(t, os.WriteFile(filepath.Join(folder, "hv.json"),
		[]byte(`{"Mounts": [{"Source": "C:\\", "Target": "/mnt/c"}, {"Source": "C:\\Users\\me", "Target": "/Users/me"}]}`), 0o600))
	for _, c := range [][5]string{
		{"darwin", "applehv", "m", "/Users/me/a b", "/Users/me/a b"},
		{"darwin", "applehv", "m", "/UsersOld/me", "sees only what is in /Users, /private, /var/folders"},
		{"darwin", "applehv", "m", "/Volumes/Big/app", "cannot see /Volumes/Big/app"},
		{"darwin", "applehv", "own", "/Volumes/Big/app", "/big/app"},
		{"darwin", "applehv", "own", "/Users/me", "as a copy"},
		{"linux", "qemu", "own", "/Volumes/Big/app", "/big/app"},
		{"linux", "qemu", "own", "/volumes/big/app", "cannot see"},
		{"windows", "wsl", "m", `C:\Users\Zoë\a,b`, "/mnt/c/Users/Zoë/a,b"},
		{"windows", "wsl", "m", `\\?\D:\code`, "/mnt/d/code"},
		{"windows", "wsl", "m", `\\server\share\app`, "no network share"},
		{"windows", "wsl", "m", `\\wsl$\Ubuntu\home`, "no other WSL distribution"},
		{"windows", "hyperv", "hv", `c:\users\me\app`, "/Users/me/app"},
		{"windows", "hyperv", "hv", `D:\code`, "cannot see"},
	} {
		manager, _ := managerOf(t, c[0], &commandtest.Podman{Machines: []*machine{{Name: c[2], Provider: c[1], ConfigDir: folder}}})
		_, err := manager.Find(t.Context())
		must(t, err)
		got, err := manager.Path(c[3])
		if refused := c[4][0] != '/'; refused != (err != nil) || refused && !strings.Contains(err.Error(), c[4]) || !refused && got != c[4] {
			t.Errorf("%v: got %q, %v", c, got, err)
		}
	}
}

func TestSizeFor(t *testing.T) {
	for computer, want := range map[Size]Size{{2, 3}: {2, 2}, {8, 16}: {4, 8}, {24, 128}: {12, 16}} {
		if got := SizeFor(Size{computer.CPUs, computer.Memory * quantity.GB}); got != (Size{want.CPUs, want.Memory * quantity.GB}) {
			t.Errorf("%v: got %v", computer, got)
		}
	}
}

// The English texts are those in the tests of Podman's pkg/machine/wsl/wutil.
func TestWSL(t *testing.T) {
	for _, c := range []struct {
		says  string
		fails bool
		cure  string
	}{
		{"Default Distribution: Ubuntu\r\nDefault Version: 2\r\n", false, ""},
		{"Default Version: 2\r\nWSL1 is not supported with your current machine configuration.\r\n" +
			"Please enable the \"Windows Subsystem for Linux\" optional component to use WSL1.", false, ""},
		{"The Windows Subsystem for Linux is not installed. You can install by running 'wsl.exe --install'.", true, "--install"},
		{"Default Version: 2\r\nThe WSL 2 kernel file is not found. " +
			"To update or restore the kernel please run 'wsl --update'.", false, "--update"},
		{"Default Version: 2\r\nEnable \"Virtual Machine Platform\" by running: wsl.exe --install --no-distribution", false, "--install"},
		{"Das Windows-Subsystem ist nicht installiert.", true, "--install"},
	} {
		runner := &commandtest.Runner{Programs: map[string]commandtest.Program{"wsl": func(command.Command) (string, error) {
			return commandtest.UTF16(c.says), map[bool]error{true: errors.New("exit status 50")}[c.fails]
		}}}
		if got := CheckWSL(t.Context(), runner); (got == nil) != (c.cure == "") || got != nil && got.Fix.Args[1] != c.cure {
			t.Errorf("%q: got %+v", c.says, got)
		}
	}
}
