package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"paddock/backend/client"
	"paddock/tests/rig"
)

// Ten times the files may cost this many times as much: the rest is for noise and for caches.
const linear = 12

const largeProject = 100_000

// project is the figures for one size of folder.
type project struct {
	first, gitAdd, unchanged, gitStatus time.Duration
	memory                              float64 // MB that the service's peak grew by
}

func (b *bench) checkpoints() error {
	small, err := b.measureProject(10_000)
	if err != nil {
		return err
	}
	large, err := b.measureProject(largeProject)
	if err != nil {
		return err
	}
	b.within("first checkpoint, growth", large.first, "a tenth of the files", small.first, linear)
	b.within("unchanged checkpoint, growth", large.unchanged, "a tenth of the files", small.unchanged, linear)
	ratio := large.memory / small.memory
	b.add(ratio <= 10, "checkpoints' peak memory, growth", fmt.Sprintf("%.0f MB", large.memory),
		fmt.Sprintf("a tenth of the files %.0f MB", small.memory),
		fmt.Sprintf("%.1f× as much", ratio), "within 10×")
	return nil
}

// measureProject has a service of its own, so that its peak memory is this folder's.
func (b *bench) measureProject(files int) (p project, err error) {
	computer, err := rig.NewComputer(os.Geteuid() != 0)
	if err != nil {
		return p, err
	}
	defer func() { err = errors.Join(err, computer.Close()) }()
	ctx, folder, service := context.Background(), computer.Path("user/project"), client.New(computer.Home(), "api")
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return p, err
	}
	// The folder is empty at the start, so that the first checkpoint of its files can be timed alone.
	if _, err := computer.Output("paddock", "create", "project", folder, "--isolation", "host"); err != nil {
		return p, err
	}
	// A running sandbox would store them as they are written.
	if _, err := computer.Output("paddock", "stop", "project"); err != nil {
		return p, err
	}
	state, err := service.State(ctx)
	if err != nil {
		return p, err
	}
	idle, stopped := memoryOf(state.Service.PID, "VmHWM"), time.Now()
	if err := fill(folder, files); err != nil {
		return p, err
	}
	large := files == largeProject
	if large {
		time.Sleep(toRest - time.Since(stopped))
	}
	atRest := memoryOf(state.Service.PID, "VmRSS")
	git := func(args ...string) func() error {
		return func() error {
			_, err := computer.Output("git",
				append([]string{"-C", folder, "-c", "user.name=n", "-c", "user.email=n@example.com", "-c", "gc.auto=0"}, args...)...)
			return err
		}
	}
	checkpoint := func() error {
		taken, err := service.TakeCheckpoint(ctx, "project", "")
		if err == nil && taken.Files != files {
			err = fmt.Errorf("the checkpoint holds %d files, not %d", taken.Files, files)
		}
		return err
	}
	flush := func() error { syscall.Sync(); return nil }
	times, err := medians(1, flush, checkpoint, git("init", "-q"), git("add", "-A"), git("commit", "-qm", "all"),
		git("gc", "-q"), checkpoint, flush)
	if err != nil {
		return p, err
	}
	p.first, p.gitAdd = times[1], times[3]
	times, err = medians(21, git("status", "--porcelain"), checkpoint, func() error {
		return computer.Command(ctx, "paddock", "checkpoint", "project").Run()
	})
	if err != nil {
		return p, err
	}
	p.gitStatus, p.unchanged, p.memory = times[0], times[1], memoryOf(state.Service.PID, "VmHWM")-idle
	b.within(fmt.Sprintf("first checkpoint, %d files", files), p.first, "git add -A", p.gitAdd, 1)
	b.within(fmt.Sprintf("unchanged checkpoint, %d files", files), p.unchanged, "git status", p.gitStatus, 2)
	b.within(fmt.Sprintf("paddock checkpoint, whole process, %d files", files), times[2], "git status", p.gitStatus, 2)
	if large {
		err = b.afterRemoval(computer, service, "project", files, atRest)
	}
	return p, err
}

// fill writes text files of 0.2 to 4 kB, twenty to a folder, three folders deep.
func fill(folder string, files int) error {
	random := rand.New(rand.NewPCG(1, 2))
	words := strings.Fields("func return if else for range err nil string int the of total cart item price ( ) { } := ==")
	for i := range files {
		dir := filepath.Join(folder, fmt.Sprintf("package%d/module%d/part%d", i/2000, i/200%10, i/20%10))
		text := fmt.Appendln(nil, "// file", i)
		for size := 200 + random.IntN(3800); len(text) < size; {
			text = fmt.Appendf(text, "%s%d\n", words[random.IntN(len(words))], random.IntN(50))
		}
		if err := errors.Join(os.MkdirAll(dir, 0o755), os.WriteFile(filepath.Join(dir, fmt.Sprintf("file%d.txt", i)), text, 0o644)); err != nil {
			return err
		}
	}
	return nil
}
