//go:build unix

package process

import (
	"bufio"
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/pprof"
	"strings"
	"syscall"
	"testing"
	"time"

	"paddock/backend/api"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func shell(script string) Spec {
	return Spec{Argv: []string{"sh", "-c", script}, Env: []string{"PATH=" + os.Getenv("PATH")}}
}

func run(spec Spec) (output string, code int, tree *Tree) {
	out := must(NewOutput())
	spec.Stdout = out.File()
	tree = must(new(Runner).Start(spec))
	var text bytes.Buffer
	out.CopyTo(&text)
	code = tree.Wait()
	out.Finish()
	return text.String(), code, tree
}

func pipe(t *testing.T) (r, w *os.File) {
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { r.Close(); w.Close() })
	_ = r.SetReadDeadline(time.Now().Add(20 * time.Second))
	return r, w
}

func TestExitCodes(t *testing.T) {
	for script, want := range map[string]int{"true": 0, "exit 7": 7, "kill -TERM $$": 143} {
		if _, code, tree := run(shell(script)); code != want || tree.Wait() != want {
			t.Errorf("%s: code %d, want %d", script, code, want)
		}
	}
}

func TestLookupUsesTheSpec(t *testing.T) {
	dir := t.TempDir()
	_ = os.WriteFile(filepath.Join(dir, "greet"), []byte("#!/bin/sh\necho $WORD\n"), 0o755)
	for _, name := range []string{"greet", "./greet"} {
		got, _, _ := run(Spec{Argv: []string{name}, Dir: dir, Env: []string{"WORD=no", "PATH=.", "WORD=hi"}})
		if got != "hi\n" {
			t.Errorf("%s printed %q", name, got)
		}
	}
}

func TestStartErrors(t *testing.T) {
	dir := t.TempDir()
	_ = os.WriteFile(filepath.Join(dir, "plain"), nil, 0o644)
	_ = os.WriteFile(filepath.Join(dir, "orphan"), []byte("#!/no/such/shell\n"), 0o755)
	for _, c := range []struct {
		program, dir string
		code         api.Code
	}{
		{"no-such-program", dir, api.CodeNotFound},
		{"./missing", dir, api.CodeNotFound},
		{"sh", dir + "/missing", api.CodeInvalid},
		{"./plain", dir, api.CodeInvalid},
		{"./orphan", dir, api.CodeInvalid},
		{"", dir, api.CodeInvalid},
	} {
		_, err := new(Runner).Start(Spec{Argv: []string{c.program}, Dir: c.dir})
		if !api.HasCode(err, c.code) || api.AsError(err).Next == "" {
			t.Errorf("%q in %s: %v, want %s", c.program, c.dir, err, c.code)
		}
	}
}

// Every process inherits the pipe, so its end proves that all have died.
func TestKillEndsTheWholeTree(t *testing.T) {
	const linger = `sh -c 'echo ready; exec sleep 60'`
	for name, script := range map[string]string{
		"child":                     linger + " & wait",
		"orphan without marker":     "(env -i " + linger + " &); sleep 60",
		"root gone":                 "env -i " + linger + " &",
		"session without marker":    "setsid env -i " + linger + " & wait",
		"orphan in a session":       "(setsid " + linger + " &); sleep 60",
		"forking loop in a session": "setsid sh -c 'echo ready; for i in $(seq 300); do (setsid sleep 60 &); done' & wait",
	} {
		t.Run(name, func(t *testing.T) {
			if _, err := exec.LookPath("setsid"); err != nil && strings.Contains(script, "setsid") {
				t.Skip("setsid is not installed")
			}
			bystander := must(new(Runner).Start(shell("sleep 60")))
			defer bystander.Kill()
			r, w := pipe(t)
			spec := shell(script)
			spec.Stdout = w
			tree := must(new(Runner).Start(spec))
			w.Close()
			must(bufio.NewReader(r).ReadString('\n'))
			if name == "root gone" {
				tree.Wait()
			}
			tree.Kill()
			if _, err := io.ReadAll(r); err != nil {
				t.Errorf("a process survived: %v", err)
			}
			bystander.Signal(syscall.SIGTERM)
			if code := bystander.Wait(); code != 143 {
				t.Errorf("another tree ended with %d", code)
			}
		})
	}
}

func TestReusedPidIsNotOurs(t *testing.T) {
	const unused = 1 << 30
	tree := &Tree{pid: unused, marker: markerName + "=none", reapedAt: 100}
	strangers := []entry{
		{identity{unused, 150}, 1, unused},
		{identity{unused + 1, 160}, unused, unused},
	}
	if got := tree.members(strangers, nil); len(got) != 0 {
		t.Errorf("claimed %v", got)
	}
}

func TestBackgroundJobKeepsWriting(t *testing.T) {
	gate, open := pipe(t)
	report, reporter := pipe(t)
	spec := shell(`exec 3<&0; (read _ <&3; head -c 500000 /dev/zero && echo alive >&2) & head -c 200000 /dev/zero`)
	spec.Stdin, spec.Stderr = gate, reporter
	output, _, tree := run(spec)
	defer tree.Kill()
	if len(output) != 200000 {
		t.Errorf("got %d bytes", len(output))
	}
	open.Close()
	reporter.Close()
	if got := string(must(io.ReadAll(report))); got != "alive\n" {
		t.Errorf("the job reported %q", got)
	}
}

func TestFinishReturnsDuringAFlood(t *testing.T) {
	output, _, tree := run(shell("yes & echo done"))
	tree.Kill()
	if !strings.Contains(output, "done") {
		t.Error("the root's output is missing")
	}
}

func TestWaitingHoldsNoThreads(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs pidfd")
	}
	const children = 40
	threads := pprof.Lookup("threadcreate")
	before := threads.Count()
	for range children {
		tree := must(new(Runner).Start(Spec{Argv: []string{"sleep", "60"}}))
		defer tree.Signal(syscall.SIGKILL)
	}
	if grown := threads.Count() - before; grown > children/2 {
		t.Errorf("%d new threads for %d children", grown, children)
	}
}

func TestKillTellsOfAProcessThatItMayNotSignal(t *testing.T) {
	refusing := true
	runner := &Runner{Signal: func(pid int, sig syscall.Signal) error {
		if refusing {
			return syscall.EPERM
		}
		return syscall.Kill(pid, sig)
	}}
	tree := must(runner.Start(Spec{Argv: []string{"sleep", "60"}}))
	if tree.Kill() {
		t.Error("it claims to have killed all")
	}
	if refusing = false; !tree.Kill() || tree.Wait() != 137 {
		t.Error("it did not kill")
	}
}
