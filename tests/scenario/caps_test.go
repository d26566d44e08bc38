package scenario

import (
	"context"
	"encoding/json"
	"io"
	"strconv"
	"strings"
	"testing"

	"paddock/backend/api"
)

// hog is a command that takes that many megabytes.
func hog(megabytes int) string {
	return `perl -e '$n = ` + strconv.Itoa(megabytes) + ` << 20; $x = "a"; $x x= $n'`
}

func (p person) execTool(name string, args api.ExecArgs) (result api.ExecResult) {
	p.t.Helper()
	input, _ := json.Marshal(args)
	output, err := p.Feed(strings.NewReader(string(input)), "paddock", "tool", name, "exec")
	p.check(err)
	p.check(json.Unmarshal([]byte(output), &result))
	return result
}

// cgroupValue reads a number inside, from cgroup v2's file or else v1's.
func (p person) cgroupValue(name, v2, v1, key string) int {
	p.t.Helper()
	value, err := strconv.Atoi(p.sh(name, `cd /sys/fs/cgroup; cat `+v2+` `+v1+` 2>/dev/null | awk '/^`+key+`/ { print $NF }'`))
	p.check(err)
	return value
}

func TestCapsBind(t *testing.T) {
	p := on(t, "rootful")
	name := p.create("--cpus", "0,2", "--memory", "96 MB", "--pids", "64", "--approval", "allow-always")
	held := func(cpus, megabytes, pids float64) {
		t.Helper()
		limits := p.sandbox(name).Limits
		equal(t, "CPU", limits.CPUs, api.Limit{Value: cpus, Held: api.Enforced})
		equal(t, "memory", limits.Memory, api.Limit{Value: megabytes * (1 << 20), Held: api.Enforced})
		equal(t, "processes", limits.Pids, api.Limit{Value: pids, Held: api.Enforced})
	}
	held(0.2, 96, 64)

	throttled := func() int { return p.cgroupValue(name, "cpu.stat", "cpu/cpu.stat", "nr_throttled") }
	before := throttled()
	p.paddock("set", name, "--cpus", "0.1")
	burner := p.start(nil, "paddock", "exec", name, "--", "sh", "-c", "while :; do :; done")
	eventually(t, "the kernel to throttle it", func() bool { return throttled() > before+2 })
	p.check(burner.Process.Kill())
	p.paddock("set", name, "--cpus", "1")

	const outOfMemory = "ran out of memory at its cap of 96 MB"
	p.fails(137, []string{"exec", name, "--", "sh", "-c", hog(200)}, outOfMemory, "--memory")
	killed := p.start(nil, "paddock", "exec", name, "--", "sh", "-c", "kill -9 $$")
	equal(t, "a plain kill", killed.status(), 137)
	equal(t, "what is said of a plain kill", killed.stderr.String(), "")
	result := p.execTool(name, api.ExecArgs{Command: hog(200) + " | cat"})
	equal(t, "out of memory in a pipeline", result.OutOfMemory && !result.TimedOut, true)
	contains(t, result.Stderr, outOfMemory)
	result = p.execTool(name, api.ExecArgs{Command: "sleep 600", Timeout: 0.05})
	equal(t, "a timeout", result.ExitCode == 137 && result.TimedOut && !result.OutOfMemory, true)

	terminal, err := p.client().Attach(context.Background(), name, api.ShellTerminal, api.Attach{Size: api.Size{Cols: 200, Rows: 24}})
	p.check(err)
	defer terminal.Close()
	var screen transcript
	go terminal.Wait(&screen, io.Discard) //nolint:errcheck // it is closed
	_, err = io.WriteString(terminal, hog(200)+"\n")
	p.check(err)
	eventually(t, "the terminal to say why", func() bool { return strings.Contains(screen.String(), outOfMemory) })

	p.paddock("set", name, "--memory", "320m")
	p.sh(name, hog(200))
	p.fails(1, []string{"set", name, "--memory", "900t"}, "the engine has")
	held(1, 320, 64)

	// It takes each place that comes free, as a fork bomb does.
	bomb := p.start(nil, "paddock", "exec", name, "--", "perl", "-e",
		`$| = 1; while (1) { $pid = fork; `+
			`if (!defined $pid) { print "full\n" unless $said++; select(undef, undef, undef, 0.01) } elsif (!$pid) { sleep 9999 } }`)
	eventually(t, "the process cap", func() bool { return bomb.stdout.String() != "" })
	eventually(t, "a command to be refused", func() bool {
		_, err := p.Output("paddock", "exec", name, "--", "true")
		return err != nil && strings.Contains(err.Error(), "cap on processes") && strings.Contains(err.Error(), "paddock stop")
	})
	p.check(bomb.Process.Kill())
	eventually(t, "room for a command", func() bool {
		count, _ := p.Output("paddock", "exec", name, "--", "pgrep", "-c", "perl")
		return count == "0\n"
	})

	p.paddock("set", name, "--pids", "128")
	equal(t, "the kernel's process cap", p.cgroupValue(name, "pids.max", "pids/pids.max", ""), 128)
	p.paddock("stop", name)
	contains(t, p.paddock("set", name, "--memory", "128m"), "128 MB memory")
	equal(t, "before it is read back", p.sandbox(name).Limits.Memory.Held, api.NotHeld)
	p.paddock("start", name)
	held(1, 128, 128)
}

func TestARootlessCapIsShownAsItHolds(t *testing.T) {
	p := on(t, "rootless")
	name := p.create("--memory", "256m")
	p.paddock("set", name, "--memory", "96m")
	memory := p.sandbox(name).Limits.Memory
	survived := p.start(nil, "paddock", "exec", name, "--", "sh", "-c", hog(120)).status() == 0
	equal(t, "cap", memory.Value, 96<<20)
	equal(t, "enforced", memory.Held == api.Enforced, !survived)
	if survived {
		contains(t, memory.Reason, "cgroup v1", "systemd.unified_cgroup_hierarchy=1")
	}
}
