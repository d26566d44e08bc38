// Package program finds and starts paddock-service. A package installs it beside paddock. A paddock that is alone unpacks the
// one that it carries.
package program

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"

	"paddock/backend/api"
	"paddock/backend/home"
)

const name = "paddock-service"

// VersionCommand has paddock-service print its Stamp.
const VersionCommand = "version"

// Stamp is the same for the programs of one build.
func Stamp(release home.Release) string {
	return fmt.Sprintln(release.Version, release.Committed.Unix())
}

// Service is the paddock-service that belongs to a paddock.
type Service struct {
	Home home.Home
	// Paddock is the path of that paddock, and Release its release.
	Paddock string
	Release home.Release
	// Packed is what it carries, compressed with gzip. After a plain `go build` it carries nothing.
	Packed string
}

// Become runs paddock-service in this process's place. It returns only if that cannot be started.
func (s Service) Become(ctx context.Context, args ...string) error {
	path, err := s.find(ctx)
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return err
	}
	return fmt.Errorf("starting %s: %w", path, become(path, args))
}

func (s Service) find(ctx context.Context) (string, error) {
	if path, found := s.installed(ctx); found {
		return path, nil
	}
	if s.Packed == "" {
		return "", api.Errorf(api.CodeNotFound, "This build of paddock carries no service, and %s is not beside it.", name).
			Then("Build both with `make build`.")
	}
	path, err := s.unpacked(ctx)
	if err == nil {
		return path, nil
	}
	// A full disk is when the service is needed most.
	if path, noMemory := s.inMemory(); noMemory == nil {
		return path, nil
	}
	return "", api.Errorf(api.CodeUnavailable, "The service's program cannot be run from %s: %v.", s.folder(), err).
		Then("Make room there, install Paddock from a package, or set %s to a folder that programs can run from.", home.Variable)
}

// installed passes over one that an earlier version left, and one that another user put beside a paddock in a folder such as /tmp.
func (s Service) installed(ctx context.Context) (string, bool) {
	path, found := home.InstalledWith(s.Paddock, name)
	if !found || !trusted(path, s.Paddock) {
		return "", false
	}
	if s.Packed == "" {
		return path, true
	}
	stamp, err := askStamp(ctx, path)
	return path, err == nil && stamp == Stamp(s.Release)
}

func askStamp(ctx context.Context, path string) (string, error) {
	said, err := home.Apart(exec.CommandContext(ctx, path, VersionCommand)).Output()
	return string(said), err
}
