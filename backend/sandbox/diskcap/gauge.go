package diskcap

import (
	"bytes"
	"context"
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"

	"paddock/backend/internal/process"
)

// GaugeCommand is the hidden command of this program that runs Gauge.
const GaugeCommand = "disk-gauge"

// Gauge runs one surveyRequest. A rootless engine keeps what sudo wrote under
// other user ids, which can be read only in the engine's user namespace.
func Gauge(ctx context.Context, in io.Reader, out io.Writer) error {
	var e surveyRequest
	if err := gob.NewDecoder(in).Decode(&e); err != nil {
		return err
	}
	found, err := e.run(ctx)
	if err != nil {
		return err
	}
	return gob.NewEncoder(out).Encode(found)
}

// runAsOwner runs the surveyRequest here, or in the user namespace of a rootless engine.
func (e surveyRequest) runAsOwner(ctx context.Context) (found survey, err error) {
	if os.Geteuid() == 0 || !e.Container.visible() {
		return e.run(ctx)
	}
	// The container's parent is the engine's monitor, in whose namespace this user is root.
	monitor := strconv.Itoa(process.ReadStat(e.Container.path()).Parent)
	ours, _ := os.Readlink("/proc/self/ns/user")
	if theirs, _ := os.Readlink("/proc/" + monitor + "/ns/user"); theirs == ours {
		return e.run(ctx)
	}
	program, err := os.Open("/proc/self/exe") // an upgrade may have replaced its path
	if err != nil {
		return found, err
	}
	defer program.Close()
	var request, complaint bytes.Buffer
	if err := gob.NewEncoder(&request).Encode(e); err != nil {
		return found, err
	}
	// A Go program has threads, and so cannot join a user namespace by itself.
	cmd := exec.CommandContext(ctx, "nsenter", "--user", "--preserve-credentials", "--target", monitor, "/proc/self/fd/3", GaugeCommand)
	cmd.Stdin, cmd.Stderr, cmd.ExtraFiles = &request, &complaint, []*os.File{program}
	answer, err := cmd.Output()
	if err != nil {
		return found, fmt.Errorf("%w %.200s", err, bytes.TrimSpace(complaint.Bytes()))
	}
	return found, gob.NewDecoder(bytes.NewReader(answer)).Decode(&found)
}
