package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"paddock/backend/client"
	"paddock/tests/rig"
)

// lap is one timed step of a job, and its peer if it has one.
type lap struct {
	title, peer  string
	ours, theirs time.Duration
}

// job is a run of steps at one size, on a service of its own. After a failure, its steps do nothing.
type job struct {
	*rig.Computer
	service *client.Client
	pid     int
	size    int
	laps    []lap
	peak    float64 // MB that the service's peak grew by
	err     error
}

// sh runs a script in the user's home, with the size as $N and the programs on its PATH.
func (j *job) sh(script string) string {
	if j.err != nil {
		return ""
	}
	var printed string
	printed, j.err = j.Output("env", fmt.Sprint("N=", j.size), "PATH="+j.Path("bin")+":"+os.Getenv("PATH"), "sh", "-ec", script)
	return strings.TrimSpace(printed)
}

// check fails the job unless a script prints what is wanted.
func (j *job) check(script string, want any) {
	if got := j.sh(script); j.err == nil && got != fmt.Sprint(want) {
		j.err = fmt.Errorf("%s: got %.200s, want %v", script, got, want)
	}
}

func (j *job) timeCall(title string, call func(context.Context) error) {
	start := time.Now()
	if j.err == nil {
		j.err = call(context.Background())
	}
	j.laps = append(j.laps, lap{title: title, ours: time.Since(start)})
}

func (j *job) time(title, script string) {
	j.timeCall(title, func(context.Context) error { j.sh(script); return j.err })
}

// beside times the peer of the last step.
func (j *job) beside(peer, script string) {
	start := time.Now()
	j.sh(script)
	last := &j.laps[len(j.laps)-1]
	last.peer, last.theirs = peer, time.Since(start)
}

func runJob(size int, steps func(*job)) (j *job, err error) {
	computer, err := rig.NewComputer(os.Geteuid() != 0)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, computer.Close()) }()
	j = &job{Computer: computer, service: client.New(computer.Home(), "api"), size: size, err: computer.ImportFixture("localhost/fixture")}
	j.sh("git config --global user.name Bench; git config --global user.email bench@example.com; git config --global gc.auto 0; paddock ls")
	state, err := j.service.State(context.Background())
	if err != nil {
		return nil, errors.Join(j.err, err)
	}
	j.pid = state.Service.PID
	idle := memoryOf(j.pid, "VmHWM")
	steps(j)
	j.peak = memoryOf(j.pid, "VmHWM") - idle
	return j, j.err
}

// grown runs a job at a size and at a tenth of it. No step may grow faster than its input.
func (b *bench) grown(size int, unit string, steps func(*job)) error {
	small, err := runJob(size/10, steps)
	if err != nil {
		return err
	}
	large, err := runJob(size, steps)
	if err != nil {
		return err
	}
	for i, step := range large.laps {
		growth, peer := float64(step.ours)/float64(small.laps[i].ours), ""
		if step.peer != "" {
			peer = fmt.Sprintf("%s %s (%.2f×)", step.peer, millis(step.theirs), float64(step.ours)/float64(step.theirs))
		}
		b.add(growth <= linear, fmt.Sprintf("%s, %d %s", step.title, size, unit), millis(step.ours), peer,
			fmt.Sprintf("%.1f× a tenth's time", growth), fmt.Sprintf("within %d×", linear))
	}
	b.add(large.peak <= linear*small.peak, fmt.Sprintf("growth of the peak memory, %d %s", size, unit), fmt.Sprintf("%.0f MB", large.peak), "",
		fmt.Sprintf("%.1f× a tenth's", large.peak/small.peak), fmt.Sprintf("within %d×", linear))
	return nil
}
