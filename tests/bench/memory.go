package main

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"paddock/backend/client"
	"paddock/tests/rig"
)

// The service gives memory back within this long of its last work.
const toRest = 12 * time.Second

// rest measures the service and Podman's after the groups before it have used them.
func (b *bench) rest() error {
	state, err := b.service.State(context.Background())
	if err != nil {
		return err
	}
	time.Sleep(toRest)
	service, err := b.Output("ps", "-o", "rss=", "-p", fmt.Sprint(state.Service.PID))
	if err != nil {
		return err
	}
	pids, err := b.Output("pgrep", "-d,", "-f", "podman .*system service .*"+b.Home().Runtime)
	if err != nil {
		return fmt.Errorf("finding the Podman service that Paddock has started: %w", err)
	}
	podman, err := b.Output("ps", "-o", "rss=", "-p", strings.TrimSpace(pids))
	b.size("service at rest, one sandbox", service, 45)
	b.size("the same with Podman's service", service+" "+podman, 90)
	return err
}

// afterRemoval runs a sandbox once more, removes it, and gives the service two minutes to come near what it held at rest.
func (b *bench) afterRemoval(computer *rig.Computer, service *client.Client, name string, files int, atRest float64) error {
	const target = 1.2
	state, err := service.State(context.Background())
	if err != nil {
		return err
	}
	for _, command := range [][]string{{"start", name}, {"exec", name, "--", "touch", "changed"}, {"rm", "--force", name}} {
		if _, err := computer.Output("paddock", command...); err != nil {
			return err
		}
	}
	held := func() float64 { return memoryOf(state.Service.PID, "VmRSS") }
	for removed := time.Now(); held() > target*atRest && time.Since(removed) < 2*time.Minute; {
		time.Sleep(time.Second)
	}
	time.Sleep(2 * time.Second) // for the code that it runs at rest to come back
	after := held()
	b.add(after <= target*atRest, fmt.Sprintf("service after a sandbox of %d files is removed", files), fmt.Sprintf("%.1f MB", after),
		fmt.Sprintf("at rest before %.1f MB", atRest), fmt.Sprintf("%.2f× as much", after/atRest), goal("within %g×", target))
	return nil
}

// memoryOf reads a field of a process's status, in MB.
func memoryOf(pid int, field string) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), field+":")
	figure, _, _ := strings.Cut(rest, "kB")
	kilobytes, _ := strconv.ParseFloat(strings.TrimSpace(figure), 64)
	return kilobytes / 1024
}
