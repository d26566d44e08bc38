package stress

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"paddock/backend/api"
	"paddock/tests/rig"
)

var load = flag.Int("load", 0, "run TestLoad at this percentage of its full size")

const smallImage, fullImage = "localhost/small", "localhost/fixture"

func scaled(full int) int { return max(2, full**load/100) }

func TestLoad(t *testing.T) {
	if *load == 0 {
		t.Skip("`make stress` runs it")
	}
	s := newSite(t)
	s.check(s.ImportFixture(fullImage))
	rootfs, err := rig.SmallRootFS()
	s.check(err)
	_, err = s.Feed(bytes.NewReader(rootfs), "podman", "import", "-", smallImage)
	s.check(err)
	s.check(s.cycle("first")) // what the service sets up once is no leak
	empty, heap := s.resources(), s.heap()

	names := make([]string, scaled(20))
	s.run("sandboxes", func(s site) {
		s.together(len(names), func(i int) error {
			names[i] = fmt.Sprint("box", i)
			return s.create(names[i], smallImage)
		})
	})
	if t.Failed() {
		return
	}
	running := s.resources()
	s.run("commands in all sandboxes", func(s site) { s.commands(scaled(200), names) })
	s.run("commands in one sandbox", func(s site) { s.commands(scaled(200), names[:1]) })
	s.run("tool calls", func(s site) { s.toolCalls(scaled(200), names) })
	s.run("unread events", func(s site) { s.unreadEvents(names[0]) })
	s.run("unread command", func(s site) { s.unreadCommand(names[0]) })
	s.run("unread terminal", func(s site) { s.unreadTerminal(names[0]) })
	s.run("connections", func(s site) { s.connections(scaled(500)) })
	s.run("no leak while they run", func(s site) { s.expectNoLeak(running) })
	s.run("removal", func(s site) {
		s.together(len(names), func(i int) error { return s.service.Remove(s.soon(), names[i], false) })
	})
	s.run("cycles", func(s site) {
		const workers = 2
		s.together(workers, func(worker int) (err error) {
			for i := 0; i < scaled(100)/workers && err == nil; i++ {
				err = s.cycle(fmt.Sprint("cycle", worker)) // a name is free again at once
			}
			return err
		})
	})
	s.run("no leak at the end", func(s site) {
		s.expectNoLeak(empty)
		s.expectNothingLeft()
		now := s.heap()
		if s.Logf("the heap holds %d KB, and held %d KB", now>>10, heap>>10); now > heap+16<<20 {
			s.Error("the heap has grown")
		}
	})
}

// create makes a sandbox with a shared folder of its own, so that it has checkpoints and guards too.
func (s site) create(name, image string) error {
	folder, err := os.MkdirTemp(s.Path("user"), name)
	if err == nil {
		err = os.WriteFile(filepath.Join(folder, "name"), []byte(name), 0o644)
	}
	if err == nil {
		_, err = s.service.Create(s.Context(), api.CreateSandbox{Name: name, Image: image, Folders: []api.Folder{{Path: folder, Mode: api.Live}}})
	}
	return err
}

func (s site) cycle(name string) error {
	if err := s.create(name, smallImage); err != nil {
		return err
	}
	return errors.Join(s.sh(name, "cat name; echo work >file", name), s.service.Remove(s.soon(), name, false))
}

// noise is the same for the same seed, and unlike any other's.
func noise(seed, size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(seed), byte(seed >> 8)}).Read(data) // it cannot fail
	return data
}

// writerFunc is an io.Writer that sees all and takes all.
type writerFunc func([]byte)

func (see writerFunc) Write(data []byte) (int, error) {
	see(data)
	return len(data), nil
}

// commands get their input only once all of them run, and each must give back exactly its own.
func (s site) commands(count int, names []string) {
	var started sync.WaitGroup
	started.Add(count)
	s.together(count, func(i int) error {
		runs := sync.OnceFunc(started.Done)
		defer runs()
		script := fmt.Sprintf("echo runs >&2; cat; exit %d", i%100)
		process, err := s.service.Exec(s.soon(), names[i%len(names)], api.Command{Argv: []string{"sh", "-c", script}, Stdin: true})
		if err != nil {
			return err
		}
		defer process.Close()
		input := noise(i, 1<<20)
		go func() {
			started.Wait()
			if _, err := process.Write(input); err == nil {
				_ = process.EndInput() // Wait tells of a failure
			}
		}()
		var output bytes.Buffer
		code, err := process.Wait(&output, writerFunc(func([]byte) { runs() }))
		if err == nil && (code != i%100 || !bytes.Equal(output.Bytes(), input)) {
			err = fmt.Errorf("status %d, and %d other bytes for %d", code, output.Len(), len(input))
		}
		return err
	})
}

// toolCalls go the way of an agent's commands: checked, logged, and with checkpoints around them.
func (s site) toolCalls(count int, names []string) {
	s.together(count, func(i int) error {
		var result api.ExecResult
		err := s.service.Tool(s.soon(), names[i%len(names)], "exec",
			api.ExecArgs{Command: fmt.Sprintf("echo call-%d >out%[1]d; cat out%[1]d", i)}, &result)
		if err == nil && strings.TrimSpace(result.Stdout) != fmt.Sprint("call-", i) {
			err = fmt.Errorf("got %+v", result)
		}
		return err
	})
	logged, err := s.service.Activity(s.soon(), "", "call-", 2*count)
	if s.check(err); len(logged) != count {
		s.Errorf("%d of %d calls are in the log", len(logged), count)
	}
}
