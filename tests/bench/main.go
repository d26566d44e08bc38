// Command bench measures Paddock beside its peers, in one run, and compares the
// ratios with their targets. It fails if one is missed. Arguments name the groups to run.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"paddock/backend/api"
	"paddock/backend/client"
	"paddock/tests/rig"
)

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

type bench struct {
	*rig.Computer
	report
	service   *client.Client
	container string
	sources   string // Go's own source tree
}

func run() (err error) {
	computer, err := rig.NewComputer(os.Geteuid() != 0)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, computer.Close()) }()
	b := &bench{Computer: computer, service: client.New(computer.Home(), "api")}
	if err := b.prepare(); err != nil {
		return err
	}
	for _, group := range []struct {
		name    string
		measure func() error
	}{
		{"memory", b.memory}, {"idle", b.idle}, {"commands", b.commands}, {"docker", b.docker}, {"create", b.create}, {"search", b.search},
		{"relay", b.relay}, {"rest", b.rest}, {"checkpoints", b.checkpoints}, {"calls", b.calls}, {"remote", b.remote},
		{"disk", b.disk}, {"tasks", b.tasks}, {"agent", b.agent}, {"large", b.large},
		{"copy", b.copy}, {"share", b.sharing}, {"storage", b.storage},
	} {
		if len(os.Args) > 1 && !slices.Contains(os.Args[1:], group.name) {
			continue
		}
		if err := group.measure(); err != nil {
			return err
		}
	}
	return b.print()
}

func (b *bench) prepare() error {
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return err
	}
	if b.sources, err = filepath.EvalSymlinks(filepath.Join(strings.TrimSpace(string(goroot)), "src")); err != nil {
		return err
	}
	if err := b.ImportFixture("localhost/fixture"); err != nil {
		return err
	}
	// Go's test keys are let in, so that grep reads what ripgrep does.
	create := []string{
		"create", "bench", b.sources + ":ro", "--image", "localhost/fixture", "--approval", "allowlist", "--allow", "true", "--show", "*",
	}
	if _, err := b.Output("paddock", create...); err != nil {
		return err
	}
	name, err := b.Output("podman", "ps", "--filter", "label=paddock.role=sandbox", "--format", "{{.Names}}")
	b.container = strings.TrimSpace(name)
	return err
}

func (b *bench) memory() error {
	time.Sleep(2 * time.Second) // until it is idle
	guest, err := b.Output("paddock", "exec", "bench", "--", "ps", "-o", "rss=", "-C", "guest")
	b.size("guest at rest", guest, 15)
	return err
}

func (b *bench) program(name string, args ...string) func() error {
	return func() error { return b.Command(context.Background(), name, args...).Run() }
}

func (b *bench) commands() error {
	slow, err := medians(60, b.program("podman", "exec", b.container, "true"), b.program("paddock", "exec", "bench", "--", "true"))
	if err != nil {
		return err
	}
	quick, err := medians(1000, b.program("sh", "-c", "true"), b.execTrue("bench"), b.execTool("true"), b.execTool("true;"))
	if err != nil {
		return err
	}
	b.faster("command through the API", quick[1], "podman exec", slow[0], 40)
	b.faster("paddock exec, whole process", slow[1], "podman exec", slow[0], 25)
	b.within("exec tool, allowed and logged", quick[2], "sh -c true", quick[0], 2)
	b.within("the same, of a command that needs bash", quick[3], "sh -c true", quick[0], 0)
	return nil
}

// execTrue runs what `podman exec true` runs: the program, with no shell.
func (b *bench) execTrue(sandbox string) func() error { return b.execArgs(sandbox, "true") }

func (b *bench) execArgs(sandbox string, argv ...string) func() error {
	return func() error {
		process, err := b.service.Exec(context.Background(), sandbox, api.Command{Argv: argv})
		if err != nil {
			return err
		}
		defer process.Close()
		return succeeded(process.Wait(os.Stdout, os.Stderr))
	}
}

func (b *bench) execTool(command string) func() error {
	return func() error {
		var result api.ExecResult
		err := b.service.Tool(context.Background(), "bench", "exec", api.ExecArgs{Command: command}, &result)
		return succeeded(result.ExitCode, err)
	}
}

func succeeded(code int, err error) error {
	if err == nil && code != 0 {
		return fmt.Errorf("the command exited with %d", code)
	}
	return err
}

func (b *bench) search() error {
	for _, search := range []struct {
		title, pattern string
		target         float64
	}{
		{"grep, literal", "ErrUnexpectedEOF", 1.5},
		{"grep, regular expression", `func \w+Timeout\(`, 0},
		{"grep, regular expression with no literal", `[0-9]{4}-[0-9]{2}-[0-9]{2}`, 0},
	} {
		var ours api.GrepResult
		var theirs string
		times, err := medians(11, func() error {
			return b.service.Tool(context.Background(), "bench", "grep", api.GrepArgs{Pattern: search.pattern, MaxResults: 10_000}, &ours)
		}, func() (err error) {
			theirs, err = b.Output("rg", "--hidden", "--line-number", search.pattern, b.sources)
			return err
		})
		if err != nil {
			return err
		}
		if found := strings.Count(theirs, "\n"); found != len(ours.Matches) {
			return fmt.Errorf("%s: %d matches, but ripgrep has %d", search.pattern, len(ours.Matches), found)
		}
		b.within(search.title, times[0], "ripgrep", times[1], search.target)
	}
	return nil
}
