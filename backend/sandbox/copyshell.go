package sandbox

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"

	"paddock/backend/api"
	"paddock/backend/boot"
	"paddock/backend/engine"
	"paddock/backend/gitcopy"
	"paddock/backend/link"
	"paddock/backend/store"
)

// Where a throw-away container has the copy.
const copyMount = "/mnt/copy"

// insideCopy runs programs on a copy, never on the computer: in the sandbox or, while that is stopped, in a throw-away container.
func (m *Manager) insideCopy(ctx context.Context, record store.Sandbox, folder api.Folder, use func(gitcopy.Run) error) error {
	if b, err := m.find(record.Name); err == nil {
		if s := m.read(b); s.session != nil && s.record.ID == record.ID {
			return use(runIn(s.session, inside(record, folder.Path), false))
		}
	}
	return m.besideCopy(ctx, record, engine.Mount{Source: m.source(record, folder), Target: copyMount, ReadOnly: true}, func(session *link.Session) error {
		return use(runIn(session, copyMount, false))
	})
}

// scrub empties a folder as root inside. With a rootless engine, what the agent made with sudo is not the person's to delete.
func (m *Manager) scrub(ctx context.Context, record store.Sandbox, path string) error {
	return m.besideCopy(ctx, record, engine.Mount{Source: path, Target: copyMount}, func(session *link.Session) error {
		return runIn(session, copyMount, true)(ctx, nil, io.Discard, "sh", "-c", "rm -rf ./* ./.[!.]* ./..?*")
	})
}

func (m *Manager) besideCopy(ctx context.Context, record store.Sandbox, mount engine.Mount, use func(*link.Session) error) error {
	eng, err := m.parts.Open(ctx, record.Endpoint)
	if err != nil {
		return err
	}
	task := boot.Task{Image: record.ImageID, Caps: capsOf(record), Mounts: []engine.Mount{mount}}
	return m.parts.Loader.WithThrowaway(ctx, eng, record.Arch, task, func(container boot.Throwaway) error { return use(container.Session) })
}

func runIn(session *link.Session, folder string, asRoot bool) gitcopy.Run {
	return func(ctx context.Context, input io.Reader, output io.Writer, argv ...string) error {
		process, err := session.Start(link.OpRun, link.Run{Argv: append([]string{"sh", "-c", `cd "$0" && exec "$@"`, folder}, argv...), Stdin: input != nil, Root: asRoot})
		if err != nil {
			return err
		}
		defer process.Close()
		defer context.AfterFunc(ctx, process.Close)()
		if input != nil {
			go func() {
				// If this fails, so does the process.
				if data, err := io.ReadAll(input); err == nil && process.Send(api.ChannelStdin, data) == nil {
					_ = process.Send(api.ChannelEndInput, nil)
				}
			}()
		}
		return collect(ctx, process, argv[0], output)
	}
}

func collect(ctx context.Context, process *link.Process, program string, output io.Writer) error {
	var complaint gitcopy.Complaint
	for {
		channel, payload, err := process.Receive()
		switch {
		case err != nil:
		case channel == api.ChannelStdout:
			_, err = output.Write(payload)
		case channel == api.ChannelStderr:
			_, err = complaint.Write(payload)
		default:
			var exit api.Exit
			if err = json.Unmarshal(payload, &exit); err == nil && exit.Code != 0 {
				err = fmt.Errorf("%s failed inside: %s", program, cmp.Or(complaint.String(), fmt.Sprint("status ", exit.Code)))
			}
			return err
		}
		if err != nil {
			return cmp.Or(ctx.Err(), err)
		}
	}
}
