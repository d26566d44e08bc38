package main

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

const (
	idleSandboxes = 5
	settling      = 10 * time.Second
	idleWindow    = 30 * time.Second
)

// idle measures the processor time that is spent while nothing happens, in sandboxes that each share a git repository.
func (b *bench) idle() (err error) {
	for i := 2; i <= idleSandboxes; i++ { // the first is the one that all groups use
		name := fmt.Sprint("idle", i)
		if _, err := b.Output("git", "init", "--quiet", name); err != nil {
			return err
		}
		if _, err := b.Output("paddock", "create", name, name, "--image", "localhost/fixture"); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, b.program("paddock", "rm", name)()) }()
	}
	state, err := b.service.State(context.Background())
	if err != nil {
		return err
	}
	guests, err := b.guests()
	if err != nil {
		return err
	}
	time.Sleep(settling)
	groups := [][]int{{state.Service.PID}, guests}
	before, start := processorTimes(groups), time.Now()
	time.Sleep(idleWindow)
	after, window := processorTimes(groups), time.Since(start)
	b.share(fmt.Sprintf("idle service, %d sandboxes", idleSandboxes), after[0]-before[0], window, 0.5)
	b.share("their idle guests, together", after[1]-before[1], window, 0.5)
	return nil
}

// guests are the first process of each sandbox's container.
func (b *bench) guests() (pids []int, err error) {
	listed, err := b.Output("podman", "ps", "--filter", "name=^paddock-", "--format", "{{.Pid}}")
	for field := range strings.FieldsSeq(listed) {
		if pid, err := strconv.Atoi(field); err == nil {
			pids = append(pids, pid)
		}
	}
	if err == nil && len(pids) < idleSandboxes {
		err = fmt.Errorf("found %d guests of %d", len(pids), idleSandboxes)
	}
	return pids, err
}

// processorTimes adds up each group's clocks, which are finer than the ticks in /proc.
func processorTimes(groups [][]int) []time.Duration {
	sums := make([]time.Duration, len(groups))
	for i, pids := range groups {
		for _, pid := range pids {
			var spent unix.Timespec
			if unix.ClockGettime(int32(^pid<<3|2), &spent) == nil { // as clock_getcpuclockid(3) makes it
				sums[i] += time.Duration(spent.Nano())
			}
		}
	}
	return sums
}
