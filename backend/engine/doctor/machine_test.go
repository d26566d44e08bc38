package doctor

import (
	"context"
	"errors"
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
