//go:build unix

package command

import (
	"bufio"
	"context"
	"io"
	"os/exec"
	"strings"
	"testing"
)

func TestAShellReadsALineBackAsItsWords(t *testing.T) {
	words := []string{"it's", "$(touch x) `y`", "a b;c", "", "*", "~"}
	line := Command{Args: append([]string{"sh", "-c", `printf '%s|' "$V" "$@"`, "sh"}, words...), Env: []string{"V=$HOME 'x'"}}.Line("linux")
	if got, err := exec.Command("sh", "-c", line).Output(); err != nil || string(got) != "$HOME 'x'|"+strings.Join(words, "|")+"|" {
		t.Errorf("%s printed %q, %v", line, got, err)
	}
}

func TestWrappedCommandsStopAtAFailure(t *testing.T) {
	var log strings.Builder
	err := System{}.Stream(t.Context(), AlreadyRoot.Wrap([]Command{
		{Args: []string{"false"}, MayFail: true}, New("cat"), New("echo", "ran"), New("sh", "-c", "exit 7"), New("echo", "too far"),
	}), &log)
	if err == nil || err.Error() != "exit status 7" || log.String() != "ran\n" {
		t.Errorf("printed %q, %v", log.String(), err)
	}
}

// No signal is sent here, as none would reach a command that runs as root.
func TestClosingTheTetherInterrupts(t *testing.T) {
	args := AlreadyRoot.Wrap([]Command{New("sh", "-c", `trap 'echo interrupted; exit 1' INT; echo begun; while :; do sleep 0.05; done`)}).Args
	cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
	detach(cmd)
	stopWithParent, _ := cmd.StdinPipe()
	output, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	lines := bufio.NewReader(output)
	_, _ = lines.ReadString('\n')
	stopWithParent.Close()
	if rest, _ := io.ReadAll(lines); string(rest) != "interrupted\n" || cmd.Wait() == nil {
		t.Errorf("printed %q", rest)
	}
}

func TestOutputDecodesUTF16AndQuotesTheLastComplaint(t *testing.T) {
	got, err := System{}.Output(context.Background(), New("sh", "-c", `printf 'f\0\374\0r\0'; printf 'usage\nError: no\n' >&2; exit 2`))
	if got != "für" || err == nil || err.Error() != "Error: no (exit status 2)" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestFullPath(t *testing.T) {
	for goos, c := range map[string][2]string{
		"darwin":  {"/usr/bin:/usr/local/bin", "/usr/bin:/usr/local/bin:/opt/podman/bin:/opt/homebrew/bin"},
		"windows": {`C:\Windows;`, `C:\Windows;C:\P\Podman;C:\P\RedHat\Podman;C:\P\Docker\Docker\resources\bin`},
		"linux":   {"/usr/bin", "/usr/bin"},
	} {
		if got := FullPath(goos, func(name string) string { return map[string]string{"PATH": c[0], "ProgramFiles": `C:\P`}[name] }); got != c[1] {
			t.Errorf("%s: got %s", goos, got)
		}
	}
}
