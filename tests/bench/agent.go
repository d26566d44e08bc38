package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/creack/pty"

	"paddock/backend/text/ansi"
	"paddock/tests/rig"
)

// copyClaude takes the sandbox's own Claude Code and its first settings, so that the peer is the same program.
const copyClaude = `paddock=$0
"$paddock" exec claude -- sh -c 'cat "$(command -v claude)"' > claude && chmod +x claude
"$paddock" exec claude -- sh -c 'cat ~/.claude.json' > .claude.json
"$paddock" rm claude`

// promptHint stands below the prompt. It is given without its spaces, in whose place a program may move the cursor.
const promptHint = "shift+tabtocycle"

// agent times `paddock run claude` until its prompt shows, against Claude Code on the computer itself.
func (b *bench) agent() (err error) {
	c, err := rig.NewComputer(os.Geteuid() != 0)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, c.Close()) }()
	model, folder := rig.StartModel(), c.Path("user/shop")
	defer model.Close()
	run := func(program string, args ...string) func() error {
		return func() error {
			_, err := c.Feed(strings.NewReader(rig.ModelKey), program, args...)
			return err
		}
	}
	_, err = medians(1, c.Prepare, run("paddock", "setup", "--yes", "--key-stdin", "--base-url", model.URL), c.DenyAgentHosts,
		run("sh", "-ec", usualProject, folder), run("paddock", "create", "claude", folder, "--agent", "claude"),
		run("sh", "-ec", copyClaude, c.Path("bin/paddock")))
	if err != nil {
		return err
	}
	inside := func() error {
		return untilShown(c.Command(context.Background(), "paddock", "run", "claude", folder, "--trust=false"), promptHint)
	}
	outside := func() error {
		cmd := c.Command(context.Background(), c.Path("user/claude"))
		cmd.Dir = folder
		// Whatever else it tries goes to a closed port.
		cmd.Env = append(cmd.Env, "ANTHROPIC_BASE_URL="+model.URL, "ANTHROPIC_AUTH_TOKEN="+rig.ModelKey,
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL=1",
			"HTTPS_PROXY=http://127.0.0.1:1", "https_proxy=http://127.0.0.1:1", "NO_PROXY=127.0.0.1", "no_proxy=127.0.0.1")
		return untilShown(cmd, promptHint)
	}
	times, err := medians(5, inside, run("paddock", "stop", "shop"), inside, run("paddock", "rm", "shop"), outside)
	if err == nil {
		b.within("run claude to its prompt, in a new sandbox", times[0], "claude on the computer", times[4], 0)
		b.within("run claude to its prompt, in a stopped sandbox", times[2], "claude on the computer", times[4], 0)
	}
	return err
}

// untilShown runs a program in a terminal, and kills it once that has shown a text.
func untilShown(cmd *exec.Cmd, text string) error {
	cmd.Env, cmd.SysProcAttr.Setsid, cmd.SysProcAttr.Setctty = append(cmd.Env, "TERM=xterm-256color"), true, true
	terminal, err := pty.StartWithAttrs(cmd, &pty.Winsize{Cols: 120, Rows: 40}, cmd.SysProcAttr)
	if err != nil {
		return err
	}
	defer terminal.Close()
	kill := func() { _ = cmd.Process.Kill() } // it may have ended
	defer time.AfterFunc(time.Minute, kill).Stop()
	defer func() { go cmd.Wait() }() //nolint:errcheck // it was killed, and its end is not timed
	defer kill()
	var plain ansi.Stripper
	for shown, chunk := "", make([]byte, 32<<10); !strings.Contains(strings.ReplaceAll(shown, " ", ""), text); {
		size, err := terminal.Read(chunk)
		if shown += string(plain.Strip(chunk[:size])); err != nil {
			return fmt.Errorf("%s ended after showing %q", cmd, shown)
		}
	}
	return nil
}
