package doctor

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/engine/command"
	"paddock/backend/engine/podman/machine"
	"paddock/tests/commandtest"
)

// checkerOn has an engine that never answers, and says why as the real one would.
func checkerOn(t *testing.T, c Computer) (checker *Checker, fix func(id string, words ...string)) {
	c.VM = &machine.Manager{OS: c.OS, Runner: c.Runner, Note: filepath.Join(t.TempDir(), "note"), Booted: time.Now}
	news := make(chan struct{}, 1000)
	checker = &Checker{Computer: &c, Changed: func() { news <- struct{}{} }, Open: func(ctx context.Context, _ string) (engine.Engine, error) {
		_, err := c.VM.Find(ctx)
		return nil, errors.Join(err, machine.ErrStopped)
	}}
	return checker, func(id string, words ...string) {
		t.Helper()
		var offers []api.Check
		for _, check := range checker.Run(t.Context(), "") {
			if check.Remedy != nil {
				offers = append(offers, check)
			}
		}
		if len(offers) != 1 {
			t.Fatalf("want just %s, got %+v", id, offers)
		}
		expect(t, offers[0], offers[0].Status, id, words...)
		if _, err := checker.Apply(t.Context(), api.ApplyRemedy{ID: id, Digest: "of another command"}); !api.HasCode(err, api.CodeConflict) {
			t.Fatalf("a command that was not shown: %v", err)
		}
		if _, err := checker.Apply(t.Context(), api.ApplyRemedy{ID: id, Digest: offers[0].Remedy.Digest}); err != nil {
			t.Fatal(err)
		}
		for checker.Job().State == api.JobRunning {
			<-news
		}
		if job := checker.Job(); job.State != api.JobDone {
			t.Fatalf("%s: %+v", id, job)
		}
	}
}

func installs(runner *commandtest.Runner, podman *commandtest.Podman) commandtest.Program {
	return func(command.Command) (string, error) {
		runner.Programs["podman"] = podman.Run
		return "Successfully installed", nil
	}
}

func TestFromABareMacToARunningMachine(t *testing.T) {
	c, runner := computerWith("darwin", nil)
	podman := &commandtest.Podman{Provider: "applehv"}
	runner.Programs["brew"] = installs(runner, podman)
	checker, fix := checkerOn(t, c)
	fix("install-podman", " brew install podman")
	fix("create-machine", "podman machine init --cpus 4 --memory 8192 podman-machine-default\npodman machine start")
	current := podman.Machines[0]
	current.Running = false
	fix("start-machine")
	current.CPUs, current.MiB = 6, 2048
	fix("resize-machine", "6 cores and 2 GB", "set --cpus 6 --memory 8192", "stops every container")
	expect(t, check(t, *checker.Computer, healthy(), "machine"), api.OK, "", "6 cores and 8 GB")
	if _, err := checker.Apply(t.Context(), api.ApplyRemedy{ID: "install-podman"}); !api.HasCode(err, api.CodeNotFound) {
		t.Errorf("a remedy that is no longer called for: %v", err)
	}
}

func TestFromABareWindowsToARunningMachine(t *testing.T) {
	c, runner := computerWith("windows", nil)
	podman, status := &commandtest.Podman{Provider: "wsl"}, "The Windows Subsystem for Linux is not installed."
	runner.Programs["winget"] = installs(runner, podman)
	runner.Programs["wsl"] = func(c command.Command) (string, error) {
		if c.Args[1] == "--install" {
			status = "Default Version: 2"
		}
		return commandtest.UTF16(status), nil
	}
	checker, fix := checkerOn(t, c)
	fix("install-podman", "--exact --id RedHat.Podman")
	fix("install-wsl", "wsl --install --no-distribution", "Restart the computer")
	fix("create-machine")
	podman.Machines[0].MiB = 2048
	expect(t, check(t, *checker.Computer, healthy(), "machine"), api.OK, "", ".wslconfig")
}

func says(output string) commandtest.Program {
	return func(command.Command) (string, error) { return output, nil }
}

func TestAMacWithPodman6GetsAMachineThatStarts(t *testing.T) {
	for programs, want := range map[string]string{"brew": "applehv", "krunkit": "libkrun"} {
		c, runner := computerWith("darwin", nil, programs)
		podman := &commandtest.Podman{Provider: "libkrun", Six: true}
		runner.Programs["podman"] = podman.Run
		_, fix := checkerOn(t, c)
		if fix("create-machine"); podman.Machines[0].Provider != want || !podman.Machines[0].Running {
			t.Errorf("with %s: %+v", programs, podman.Machines[0])
		}
	}
}

func TestDockerIsOfferedWherePodman6DoesNotRun(t *testing.T) {
	for _, row := range [][5]string{
		{"darwin", "15.3.1", "Apple M2", "install-podman", "brew install podman"},
		{"darwin", "15.3.1", "Intel(R) Core(TM) i7", "install-docker", "brew install --cask docker-desktop"},
		{"darwin", "12.7.6", "Apple M1", "", "does not run on macOS 12.7"},
		{"windows", "Microsoft Windows [Version 10.0.19045.4046]", "", "install-docker", "--id Docker.DockerDesktop"},
		{"windows", "Microsoft Windows [Version 10.0.26100.1]", "", "install-podman", "--id RedHat.Podman"},
	} {
		c, runner := computerWith(row[0], nil, "brew", "winget")
		runner.Programs["sw_vers"], runner.Programs["cmd"], runner.Programs["sysctl"] = says(row[1]), says(row[1]), says(row[2])
		checker, _ := checkerOn(t, c)
		expect(t, checker.Run(t.Context(), "")[0], api.Fail, row[3], row[4])
	}
}

func TestALinuxGetsAMachineOnlyByChoice(t *testing.T) {
	c, runner := computerWith("linux", nil, "qemu-system-x86_64", "qemu-img", "ssh-keygen", "/usr/bin/gvproxy")
	podman := &commandtest.Podman{Provider: "qemu"}
	runner.Programs["podman"] = podman.Run
	c.Native, c.Linux = true, machine.Linux{Runner: runner, Arch: "amd64", UID: 1000, KVM: os.DevNull}
	checker, fix := checkerOn(t, c)
	checker.Computer.VM.UserHome, checker.Computer.VM.Data = "/home/me", "/data/paddock"
	expect(t, checker.Run(t.Context(), "")[0], api.Fail, "")

	checker.DefaultEngine = func(context.Context) string { return engine.Machine }
	checks := checker.Run(t.Context(), "")
	expect(t, checks[len(checks)-1], api.Fail, "", "needs: virtiofsd.")
	runner.Programs["/usr/libexec/virtiofsd"] = commandtest.Succeeds
	fix("create-machine", "--volume /home/me:/home/me --volume /data/paddock:/data/paddock",
		"CONTAINERS_HELPER_BINARY_DIR=/usr/bin ", ":/usr/libexec")

	podman.Six = true
	unmounted := outcome{own: true, info: engine.Info{Endpoint: engine.Machine}}
	unmounted.failure = api.Errorf(api.CodeUnavailable, "statfs /data/paddock/throwaway: no such file or directory")
	expect(t, check(t, *checker.Computer, unmounted, "engine"), api.Fail, "", "an older Podman made")
}

func TestPodman6OnLinux(t *testing.T) {
	c, _ := computerWith("linux", map[string]string{
		"HOME": "/home/me", "/etc/subuid": "me:100000:65536", "/etc/subgid": "me:100000:65536",
	}, "podman", "newuidmap", "newgidmap")
	s := healthy()
	s.info.Version, s.setup.Driver, s.setup.DriverFile = "6.1.1", "vfs", ""
	expect(t, check(t, c, s, "storage"), api.Warn, "use-overlay", "/home/me/.config/containers/storage.conf")
	refused := api.Errorf(api.CodeNoEngine, `Podman's service did not start: level=fatal msg="Cgroups v1 not supported".`)
	expect(t, check(t, c, outcome{own: true, failure: refused}, "engine"), api.Fail, "", "needs cgroup v2")
}
