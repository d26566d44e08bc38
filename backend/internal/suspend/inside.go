package suspend

import (
	"context"
	"fmt"
	"io"
	"time"
)

// Command is the guest's, for a container whose processes the service cannot signal, as in a VM. It takes one of the three below.
const Command = "suspend"

// What Command can do.
const (
	// StopRest follows a SIGSTOP to the first process, which only the engine can send.
	StopRest = "stop"
	// ResumeAll includes the first process, which SIGCONT wakes whoever sends it.
	ResumeAll = "resume"
	// Ask changes nothing.
	Ask = "ask"
)

// Run is Command. It prints true if the container is then paused, and else false.
func Run(action string, out io.Writer) (err error) {
	const first = 1
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	switch {
	case action == StopRest:
		err = Stop(ctx, first)
	case action == ResumeAll && isStopped(first): // else it would wake a job that was stopped inside
		err = Resume(first)
	}
	if err == nil {
		_, err = fmt.Fprint(out, isStopped(first))
	}
	return err
}
