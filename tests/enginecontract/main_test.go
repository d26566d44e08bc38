// Package enginecontract holds every engine to the interfaces of backend/engine.
package enginecontract

import (
	"bytes"
	"context"
	"os"
	"testing"

	"paddock/backend/engine"
	"paddock/tests/rig"
)

// The variables with which this program runs itself as a Computer's user.
const (
	endpointVariable = "CONTRACT_ENDPOINT"
	imageVariable    = "CONTRACT_IMAGE"
)

// contract is what every engine must do that contains, caps, mounts, has images and leads connections to the relay.
var contract = map[string]func(basic){"lifecycle": lifecycle, "caps": capsAtEachStart, "commit": commit, "redirect": redirect}

// fullContract is what one with every ability must do too.
var fullContract = map[string]func(subject){
	"pause and caps": pauseAndCaps, "renewal": renewal, "an earlier version's container": earlierContainer,
	"mounter": mounter, "inventory": inventory, "images": images, "a deep image with a volume": deepImage,
	"pause from inside": pauseFromInside, "the probe finds faults": probeFindsFaults,
}

func holdTo[S any](t *testing.T, clauses map[string]func(S), in func(*testing.T) S) {
	for name, clause := range clauses {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			clause(in(t))
		})
	}
}

func TestContract(t *testing.T) {
	if endpoint := os.Getenv(endpointVariable); endpoint == engine.Kubernetes { // the system tests have a cluster
		holdTo(t, contract, openCluster(t).in)
		return
	} else if endpoint != "" {
		base := open(t, endpoint, os.Getenv(imageVariable))
		holdTo(t, contract, base.basic.in)
		holdTo(t, fullContract, base.in)
		return
	}
	registry, err := rig.StartSmallRegistry()
	check(t, err)
	t.Cleanup(registry.Close)
	for _, kind := range []struct {
		name, endpoint string
		asRoot, user   bool
	}{
		{"rootful Podman", engine.Podman, true, false},
		{"rootless Podman", engine.Podman, false, true},
		{"Docker", engine.Docker, true, true},
	} {
		t.Run(kind.name, func(t *testing.T) {
			t.Parallel()
			if kind.asRoot && os.Geteuid() != 0 && os.Getenv("CI") == "" {
				t.Skip("it needs the tests to run as root")
			}
			computer, err := rig.NewComputer(kind.user)
			check(t, err)
			t.Cleanup(func() { check(t, computer.Close()) })
			check(t, computer.AllowRegistry(registry.Address))
			if kind.endpoint == engine.Docker {
				check(t, computer.StartDocker(registry.Address))
			}
			runAs(t, computer, endpointVariable+"="+kind.endpoint, imageVariable+"="+registry.Image)
		})
	}
}

// runAs runs the contract with the rights and the environment that the Computer's service would have.
func runAs(t *testing.T, computer *rig.Computer, env ...string) {
	self, err := os.ReadFile("/proc/self/exe")
	check(t, err)
	// Written by another process, or a fork of this one could still hold it open when it is run.
	_, err = computer.Feed(bytes.NewReader(self), "sh", "-c", `cat > "$0" && chmod +x "$0"`, computer.Path("contract"))
	check(t, err)
	cmd := computer.Command(context.Background(), computer.Path("contract"), "-test.run=^TestContract$", "-test.v",
		"-test.parallel=3", "-test.timeout=10m")
	cmd.Env = append(cmd.Env, append(env, "TMPDIR="+computer.Path("user"))...)
	report, err := cmd.CombinedOutput()
	t.Logf("%s", report)
	check(t, err)
}
