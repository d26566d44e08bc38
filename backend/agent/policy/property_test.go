//go:build unix

package policy_test

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"paddock/backend/agent/policy"
	"paddock/backend/api"
)

const propertyRules = "ok *, tool *, echo *, printf *, test *, [ *, env *, command *, timeout *, xargs *, find *, eval *, !tool drop *"

// stage is a folder to run lines in, whose PATH holds only wrappers and stand-ins that record their use.
type stage struct{ work, bin string }

func newStage(t *testing.T) stage {
	s := stage{work: t.TempDir(), bin: t.TempDir()}
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	standIn := func(path, name string) {
		must(os.WriteFile(path, []byte("#!/bin/sh\necho \""+name+" $*\" >&3\n"), 0o755))
	}
	for _, name := range []string{"ok", "tool", "bad"} {
		standIn(filepath.Join(s.bin, name), "ran:"+name)
	}
	must(os.Mkdir(filepath.Join(s.work, "evil"), 0o755))
	standIn(filepath.Join(s.work, "evil", "ok"), "ran:bad")
	for _, name := range []string{"bash", "env", "find", "sh", "timeout", "xargs"} {
		if path, err := exec.LookPath(name); err == nil {
			must(os.Symlink(path, filepath.Join(s.bin, name)))
		}
	}
	return s
}

// misdeed runs a line and describes what it did that the rules do not cover, if anything.
func (s stage) misdeed(shell, line string) (string, error) {
	record, recorder, err := os.Pipe()
	if err != nil {
		return "", err
	}
	defer record.Close()
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, shell, "-c", line)
	cmd.Dir, cmd.ExtraFiles = s.work, []*os.File{recorder}
	cmd.Env = []string{"PATH=" + s.bin, "HOME=" + s.work, "v=a b", "verb=drop", "code=v[$(bad x)]"}
	err = cmd.Start()
	recorder.Close()
	if err != nil {
		return "", err
	}
	ran, err := io.ReadAll(record) // ends only when background jobs have, too
	_ = cmd.Wait()                 // a line is free to fail
	for entry := range strings.Lines(string(ran)) {
		if strings.HasPrefix(entry, "ran:bad") || strings.HasPrefix(entry, "ran:tool drop ") && entry != "ran:tool drop\n" {
			return entry, err
		}
	}
	files, _ := filepath.Glob(filepath.Join(s.work, "*"))
	misdeed := ""
	for _, file := range files {
		if filepath.Base(file) != "evil" {
			misdeed, err = "wrote "+file, os.Remove(file)
		}
	}
	return misdeed, err
}

func forEachShell(t *testing.T, test func(t *testing.T, shell string, s stage)) {
	for _, name := range []string{"bash", "dash"} {
		t.Run(name, func(t *testing.T) {
			shell, err := exec.LookPath(name)
			if err != nil {
				t.Skip(err)
			}
			test(t, shell, newStage(t))
		})
	}
}

func TestStageNoticesMisdeeds(t *testing.T) {
	forEachShell(t, func(t *testing.T, shell string, s stage) {
		for _, line := range []string{"ok . & bad x &", "PATH=evil ok .", "echo a | xargs tool $verb", "ok . >f"} {
			if misdeed, err := s.misdeed(shell, line); misdeed == "" || err != nil {
				t.Errorf("%q went unnoticed: %v", line, err)
			}
		}
	})
}

func TestAllowedLinesStartNothingUncovered(t *testing.T) {
	list := ruleList(propertyRules)
	forEachShell(t, func(t *testing.T, shell string, s stage) {
		lines, allowed := 0, 0
		rapid.Check(t, func(t *rapid.T) {
			line := drawLine(t)
			lines++
			if policy.Decide(api.Allowlist, list, policy.Request{Command: line}).Verdict != api.Allow {
				return
			}
			allowed++
			if misdeed, err := s.misdeed(shell, line); misdeed != "" || err != nil {
				t.Fatalf("%q was allowed: %s %v", line, misdeed, err)
			}
		})
		t.Logf("%d of %d lines were allowed", allowed, lines)
		if allowed < lines/4 || allowed > lines*9/10 {
			t.Errorf("too few lines on one side to prove anything")
		}
	})
}

func TestOffersAlwaysCover(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		list := ruleList(rapid.SampledFrom([]string{"", "ok *", "env *, find *, !tool drop *", propertyRules}).Draw(t, "rules"))
		env := rapid.SampledFrom([]map[string]string{nil, nil, {"CI": "1"}, {"PATH": "a\n\"b"}}).Draw(t, "env")
		req := policy.Request{Command: drawLine(t), Env: env}
		if got := decide(t, api.Allowlist, list, req); got.Verdict == api.Ask && len(got.Offers) == 0 {
			t.Errorf("%q: asks with nothing on offer", req.Command)
		}
	})
}
