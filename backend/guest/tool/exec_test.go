//go:build unix

package tool

import (
	"maps"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"paddock/backend/api"
)

func TestLiveOutputComesWhileRunning(t *testing.T) {
	workspace := newWorkspace(t)
	var seen string // unguarded, so that the race detector checks the calls' order
	args := api.ExecArgs{Command: `printf '\033[1mfirst'; until [ -e gate ]; do sleep 0.01; done; printf ' last' >&2`, Timeout: 20}
	result := must(workspace.Exec(t.Context(), args, func(text string) {
		seen += text
		check(os.WriteFile(workspace.Workdir+"/gate", nil, 0o666))
	}))
	if result.ExitCode != 0 || seen != "first last" {
		t.Errorf("exit code %d, saw %q", result.ExitCode, seen)
	}
}

func TestFloodTakesBoundedMemory(t *testing.T) {
	workspace := newWorkspace(t)
	var before, after runtime.MemStats
	var calls, longest int
	var last string
	runtime.ReadMemStats(&before)
	began := time.Now()
	must(workspace.Exec(t.Context(), api.ExecArgs{Command: "yes é | head -c 999999999; echo end"}, func(text string) {
		calls, longest, last = calls+1, max(longest, len(text)), text
	}))
	took := time.Since(began)
	runtime.ReadMemStats(&after)

	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 16<<20 {
		t.Errorf("allocated %d bytes in all", allocated)
	}
	if calls > int(took/liveInterval)+2 || longest > liveBytes+len(liveSkipped) || !strings.HasSuffix(last, "end\n") {
		t.Errorf("%d calls in %v, the longest with %d bytes", calls, took, longest)
	}
}

func TestCaptureIgnoresHowOutputIsSplit(t *testing.T) {
	pieces := map[string]string{
		"é": "é", "🐎": "🐎", "a\n": "a\n", "\x1b[38;5;1m": "", "\x1b]0;é\a": "", "\x1bPq\x1b\\": "", "\x1b7": "",
		"\x1b]never ended\n": "\n",
	}
	rapid.Check(t, func(t *rapid.T) {
		var raw, want, live string
		for _, piece := range rapid.SliceOf(rapid.SampledFrom(slices.Sorted(maps.Keys(pieces)))).Draw(t, "pieces") {
			raw, want = raw+piece, want+pieces[piece]
		}
		c := capture{feed: &liveFeed{deliver: func(text string) { live += text }}}
		for raw != "" {
			size := rapid.IntRange(1, len(raw)).Draw(t, "size")
			must(c.Write([]byte(raw[:size])))
			c.feed.flush()
			raw = raw[size:]
		}
		got, _ := c.finish()
		c.feed.close()
		if got != want || live != want {
			t.Fatalf("got %q, live %q, want %q", got, live, want)
		}
	})
}

func TestAPlainCommandDoesWhatItDoesInBash(t *testing.T) {
	workspace := newWorkspace(t)
	check(os.WriteFile(workspace.Workdir+"/bare", []byte("echo $((6*7))\n"), 0o755))
	check(os.WriteFile(workspace.Workdir+"/text", nil, 0o644))
	run := func(command string) (int, []string) {
		result := must(workspace.Exec(t.Context(), api.ExecArgs{Command: command}, nil))
		lines := strings.Split(result.Stdout+"\n"+result.Stderr, "\n")
		lines = slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(line, "PADDOCK_TREE=") })
		return result.ExitCode, slices.Sorted(slices.Values(lines))
	}
	for command, want := range map[string]bool{
		"true": true, "false": true, "env": true, " ls  -a --color=never ./ ": true, "ls missing": true, "./bare": true,
		"./text": false, "missing": false, "true --help": false, "echo --version": false, "A=1 env": false, "ls t*": false, "ls\nls": false,
	} {
		args := api.ExecArgs{Command: command}
		if _, plain := withoutBash(workspace.shellSpec(args), args); plain != want {
			t.Errorf("%q is plain: %v", command, plain)
		}
		code, lines := run(command)
		if bashCode, bashLines := run(command + " # for bash"); code != bashCode || !slices.Equal(lines, bashLines) {
			t.Errorf("%q: %d %q, but bash gives %d %q", command, code, lines, bashCode, bashLines)
		}
	}
	for word := range strings.FieldsSeq(string(must(exec.Command("bash", "-c", "compgen -b -k").Output()))) {
		if !strings.ContainsFunc(word, isSyntax) && !slices.Contains(strings.Fields(bashWords+"true false"), word) {
			t.Errorf("bash has a word %s", word)
		}
	}
}

func BenchmarkExec(b *testing.B) {
	b.Run("tool", func(b *testing.B) {
		workspace := newWorkspace(b)
		for b.Loop() {
			must(workspace.Exec(b.Context(), api.ExecArgs{Command: "true"}, func(string) {}))
		}
	})
	b.Run("bare sh", func(b *testing.B) {
		for b.Loop() {
			check(exec.Command("/bin/sh", "-c", "true").Run())
		}
	})
}
