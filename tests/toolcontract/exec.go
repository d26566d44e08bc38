package toolcontract

import (
	"context"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"

	"paddock/backend/api"
)

var execCases = cases{
	{"streams and exit code", execStreams},
	{"folder and environment", execSurroundings},
	{"escape sequences", execStripsANSI},
	{"long output", execKeepsBothEnds},
	{"a gigabyte of output", execFlood},
	{"timeout", execTimeout},
	{"cancel", execCancel},
	{"background job", execBackgroundJob},
	{"refusals", execRefusals},
}

func execStreams(f *fixture) {
	result := call[api.ExecResult](f, "exec", api.ExecArgs{Command: "echo out; echo err >&2; exit 3"})
	result.DurationMs = 0
	f.equal("result", result, api.ExecResult{ExitCode: 3, Stdout: "out\n", Stderr: "err\n"})
	for command, code := range map[string]int{"kill -TERM $$": 143, "no-such-program": 127, "--version": 127, "[[ a == a ]]": 0} {
		f.equal(command, call[api.ExecResult](f, "exec", api.ExecArgs{Command: command}).ExitCode, code)
	}
	f.equal("empty input", f.shell("cat").Stdout, "")
	f.equal("reopened stream", f.shell("echo x > /dev/stderr").Stderr, "x\n")
	f.equal("bytes that are not UTF-8", f.shell(`printf 'caf\351'`).Stdout, "café")
}

func execSurroundings(f *fixture) {
	f.equal("default folder", call[api.ExecResult](f, "exec", api.ExecArgs{Command: "pwd"}).Stdout, f.target.Dir+"\n")
	f.saveAll("echo rc file\n", ".bashrc", ".profile", ".bash_profile")
	result := call[api.ExecResult](f, "exec", api.ExecArgs{
		Command: `pwd; echo "$WORDS"`,
		Cwd:     filepath.Base(f.dir),
		Env:     map[string]string{"WORDS": "a $b 'c'", "HOME": f.dir, "SSH_CLIENT": "x", "SHLVL": "0", "PATH": "/nowhere"},
	})
	f.equal("output", result.Stdout, f.dir+"\na $b 'c'\n")
}

func execStripsANSI(f *fixture) {
	result := f.shell(`printf '\033[1;31mred\033[0m \033]0;title\007\033]8;;x\033\\link\033(B\033'; printf '[2K!'; printf '\033[32mok' >&2`)
	f.equal("stdout", result.Stdout, "red link!")
	f.equal("stderr", result.Stderr, "ok")
}

// cutInThree expects head, a marker and tail.
func (f *fixture) cutInThree(text, head, tail string) {
	f.Helper()
	marker, hasHead := strings.CutPrefix(text, head)
	marker, hasTail := strings.CutSuffix(marker, tail)
	if !hasHead || !hasTail || !strings.HasPrefix(marker, "\n[... truncated") || !strings.HasSuffix(marker, "...]\n") {
		f.Errorf("head kept: %v, tail kept: %v, between them: %.100q", hasHead, hasTail, marker)
	}
}

func execKeepsBothEnds(f *fixture) {
	full := strings.Repeat("é", 100_000)
	f.save("full", full)
	result := f.shell("cat full")
	f.equal("100,000 characters", result.Stdout, full)
	f.equal("truncated", result.Truncated, false)

	head, tail := strings.Repeat("🐎", 20_000), strings.Repeat("€", 80_000)
	f.save("long", head+"x"+tail)
	result = f.shell("cat long >&2; echo short")
	f.cutInThree(result.Stderr, head, tail)
	f.equal("the other stream", result.Stdout, "short\n")
	f.equal("truncated", result.Truncated, true)
}

func execFlood(f *fixture) {
	result := f.shell("echo first; yes 123456789 | head -c 1000000000; echo last")
	lines := strings.Repeat("123456789\n", 8000)
	f.cutInThree(result.Stdout, ("first\n" + lines)[:20_000], lines[5:]+"last\n")
	f.equal("truncated", result.Truncated, true)
}

// sleepers are processes that try to outlive their command, known by an
// argument of their own.
type sleepers struct{ seconds string }

func newSleepers() sleepers { return sleepers{fmt.Sprintf("120.%09d", rand.N(1_000_000_000))} }

func (s sleepers) count() string { return `$(pgrep -f '^sleep ` + s.seconds + `$' | wc -l)` }

// start leaves a child, an orphan, one in its own group and, where setsid is
// installed, one in its own session. It ends once all four run.
func (s sleepers) start() string {
	return strings.ReplaceAll(`trap '' TERM HUP
		SLEEP &
		(SLEEP &)
		(set -m; SLEEP &)
		($(command -v setsid) SLEEP &)
		until [ `+s.count()+` -eq 4 ]; do sleep 0.01; done
	`, "SLEEP", "sleep "+s.seconds)
}

func (s sleepers) awaitDeath(f *fixture) {
	f.Helper()
	f.shell(`until [ ` + s.count() + ` -eq 0 ]; do sleep 0.01; done`)
}

func execTimeout(f *fixture) {
	// On a busy machine the timeout may come before the sleepers, which proves nothing.
	for timeout := 0.5; timeout < 20; timeout *= 2 {
		s := newSleepers()
		result := call[api.ExecResult](f, "exec", api.ExecArgs{Command: s.start() + "echo started; wait", Timeout: timeout})
		f.equal("exit code", result.ExitCode, 137)
		f.equal("stderr names the timeout", strings.Contains(result.Stderr, "timed out"), true)
		f.equal("it had its time", float64(result.DurationMs) >= timeout*1000, true)
		s.awaitDeath(f)
		if result.Stdout == "started\n" {
			return
		}
	}
	f.Error("the output from before the timeout never came")
}

func execCancel(f *fixture) {
	s := newSleepers()
	f.shell("mkfifo started")
	ctx, cancel := context.WithCancel(f.Context())
	defer cancel()
	returned := make(chan error, 1)
	go func() {
		args := api.ExecArgs{Command: s.start() + "echo > started; wait", Cwd: f.dir}
		returned <- f.target.Call(ctx, "exec", args, new(api.ExecResult))
	}()
	f.shell("cat started")
	cancel()
	s.awaitDeath(f)
	if <-returned == nil {
		f.Error("the cancelled call reported success")
	}
}

func execBackgroundJob(f *fixture) {
	f.shell("mkfifo gate report")
	result := f.shell(`(cat gate; head -c 300000 /dev/zero; echo "wrote: $?" > report) & echo returned`)
	f.equal("stdout", result.Stdout, "returned\n")
	f.equal("the job, after its call", f.shell("echo > gate; cat report").Stdout, "wrote: 0\n")
}

func execRefusals(f *fixture) {
	f.refuses("exec", api.ExecArgs{Command: "true", Cwd: f.path("missing")}, api.CodeInvalid, "missing")
	f.refuses("exec", api.ExecArgs{Command: "true", Timeout: -1}, api.CodeInvalid, "timeout")
	f.refuses("exec", api.ExecArgs{Command: "true", Env: map[string]string{"A=B": ""}}, api.CodeInvalid, "A=B")
	f.refuses("exec", api.ExecArgs{Command: "echo " + strings.Repeat("x", 200_000)}, api.CodeTooLarge, "limit")
}
