package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"paddock/backend/api"
)

const (
	writtenFile = "package0/module0/part0/file0.txt"
	hookedCalls = 10
)

// claudesHooks prints a line of shell for each of the two events around a command. The line starts what Claude Code's settings
// in the sandbox name for it, side by side as Claude Code does. JavaScript reads them, as their matchers are its own.
const claudesHooks = `
const { hooks } = JSON.parse(require('fs').readFileSync('/etc/claude-code/managed-settings.json'))
for (const event of ['PreToolUse', 'PostToolUse']) {
  const input = JSON.stringify({ hook_event_name: event, tool_name: 'Bash', tool_use_id: 'call$i', tool_input: { command: 'true' } })
  const commands = hooks[event].filter(({ matcher = '*' }) => matcher == '*' || RegExp(matcher).test('Bash')).flatMap(group => group.hooks)
    .map(({ command, args }) => (args ? [command, ...args] : ['sh', '-c', command]).map(word => "'" + word + "'").join(' ') + ' <<END')
  console.log(commands.join(' & ') + '; wait\n' + (input + '\nEND\n').repeat(commands.length) + '\0')
}`

// repeated runs a script hookedCalls times in one shell. It fails on any output, with which a hook refuses.
func (b *bench) repeated(sandbox, script string) func() error {
	return b.execArgs(sandbox, "sh", "-ec", fmt.Sprintf("said=$(for i in $(seq %d); do\n%s\ndone)\n"+`[ -z "$said" ]`, hookedCalls, script))
}

// hooked is one tool call of Claude Code's that writes a file.
func (b *bench) hooked(sandbox string) (func() error, error) {
	printed, err := b.Output("paddock", "exec", sandbox, "--", "node", "-e", claudesHooks)
	before, after, _ := strings.Cut(strings.TrimSuffix(printed, "\x00\n"), "\x00")
	return b.repeated(sandbox, before+"echo $$ $i > "+writtenFile+after), err
}

// calls times a call that writes one file, with its checkpoints, in a small and in a large folder.
func (b *bench) calls() (err error) {
	var tool, hooked []func() error
	for _, files := range []int{100, 100_000} {
		name := fmt.Sprint("files", files)
		folder := b.Path("user/" + name)
		if err := errors.Join(fill(folder, files), b.Give(folder)); err != nil {
			return err
		}
		if _, err := b.Output("paddock", "create", name, folder, "--image", "localhost/fixture", "--approval", "allow-always"); err != nil {
			return err
		}
		defer func() {
			_, failure := b.Output("paddock", "rm", name)
			err = errors.Join(err, failure, os.RemoveAll(folder))
		}()
		tool = append(tool, func() error {
			args := api.WriteArgs{Path: writtenFile, Content: time.Now().String()}
			return b.service.Tool(context.Background(), name, "write", args, new(api.WriteResult))
		})
		call, err := b.hooked(name)
		if err != nil {
			return err
		}
		hooked = append(hooked, call)
	}
	times, err := medians(300, tool...)
	if err != nil {
		return err
	}
	b.within("write tool with its checkpoints, 100000 files", times[1], "100 files", times[0], 1.5)
	if times, err = medians(31, append(hooked, b.repeated("files100", "sh -c true"), b.repeated("files100", ":"))...); err != nil {
		return err
	}
	each := func(contender int) time.Duration { return (times[contender] - times[3]) / hookedCalls } // less the loop's own start
	b.within("Claude Code's hooks around one write, 100 files", each(0), "sh -c true inside", each(2), 12)
	b.within("Claude Code's hooks around one write, 100000 files", each(1), "sh -c true inside", each(2), 12)
	b.within("the same", each(1), "100 files", each(0), 1.5)
	return nil
}
