package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"paddock/backend/api"
	"paddock/backend/link"
)

const (
	writtenFile = "package0/module0/part0/file0.txt"
	hookedCalls = 10
)

// hooks is what a terminal agent runs around each tool call that writes one file. A hook that prints has refused.
var hooks = fmt.Sprintf(`hook() {
		[ -z "$(echo '{"hook_event_name":"'$2'","tool_name":"Bash","tool_input":{"command":"true"}}' | %s $1)" ]
	}
	for i in $(seq %d); do hook turn PreToolUse; hook hook PreToolUse; echo $$ $i > %s; hook turn PostToolUse; done`,
	link.GuestPath, hookedCalls, writtenFile)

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
		hooked = append(hooked, b.execArgs(name, "sh", "-ec", hooks))
	}
	times, err := medians(300, tool...)
	if err != nil {
		return err
	}
	b.within("write tool with its checkpoints, 100000 files", times[1], "100 files", times[0], 1.5)
	if times, err = medians(31, hooked...); err != nil {
		return err
	}
	b.within("an agent's hooks around one write, 100000 files", times[1]/hookedCalls, "100 files", times[0]/hookedCalls, 1.5)
	return nil
}
