package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"paddock/backend/api"
	"paddock/backend/text/quantity"
)

// disk measures how far a plain dd gets beyond a cap of 100 MB. A sandbox with many files takes longer to count.
func (b *bench) disk() error {
	for _, files := range []int{0, 20_000} {
		used, err := b.overshoots(files)
		if err != nil {
			return err
		}
		slices.Sort(used)
		b.add(true, fmt.Sprintf("dd against a 100 MB cap, among %d files", files),
			fmt.Sprintf("paused at %s, at worst %s", quantity.Size(used[len(used)/2]), quantity.Size(used[len(used)-1])), "", "", "none")
	}
	return nil
}

func (b *bench) overshoots(files int) (used []int64, err error) {
	const name, rounds = "capped", 9
	if _, err := b.Output("paddock", "create", name, "--image", "localhost/fixture", "--disk", "100m"); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, b.program("paddock", "rm", "--force", name)()) }()
	if err := b.execArgs(name, "sh", "-c", fmt.Sprintf("mkdir ~/many && cd ~/many && seq %d | xargs -r touch", files))(); err != nil {
		return nil, err
	}
	for range rounds {
		report, err := b.fillUntilPaused(name)
		if err != nil {
			return nil, err
		}
		used = append(used, report.Used)
		for _, step := range [][]string{{"stop", name}, {"start", name}, {"exec", name, "--", "rm", "/tmp/big"}, {"disk", name}} {
			if _, err := b.Output("paddock", step...); err != nil {
				return nil, err
			}
		}
	}
	return used, nil
}

func (b *bench) fillUntilPaused(name string) (api.DiskReport, error) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	time.Sleep(time.Second) // until the watch is at rest
	process, err := b.service.Exec(ctx, name, api.Command{Argv: []string{"dd", "if=/dev/zero", "of=/tmp/big", "bs=1M", "count=3000"}})
	if err != nil {
		return api.DiskReport{}, err
	}
	defer process.Close()
	for {
		now, err := b.service.Sandbox(ctx, name)
		if err != nil {
			return api.DiskReport{}, err
		}
		if now.State == api.Paused {
			return b.service.Disk(ctx, name)
		}
		time.Sleep(100 * time.Millisecond)
	}
}
