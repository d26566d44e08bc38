package engine

import (
	"context"
	"errors"
	"io"
	"time"

	"paddock/backend/api"
	"paddock/backend/link"
)

// Abilities say what a kind of engine can do for a sandbox, whether or not it answers just now.
type Abilities struct {
	// Contain is true if the guest has a system and a home of its own, and cannot reach the computer's.
	Contain bool
	// Cap is true if it can be capped and measured.
	Cap bool
	// Mount is true if folders can be shown read-only, copied or masked.
	Mount bool
	// Images is true if it starts from an image.
	Images bool
	// Relay is true if its only network is the relay.
	Relay bool
	// Nest is true if it can run containers of its own.
	Nest bool
	// Apart is true if it runs on another machine than the service, and so outlives a restart of that one. It then has
	// mirrors of its folders and a volume for its home, and loses its other files when it stops.
	Apart bool
}

// OfContainers are those of Podman and Docker.
var OfContainers = Abilities{Contain: true, Cap: true, Mount: true, Images: true, Relay: true, Nest: true}

// Complete is an engine with every ability, as Podman and Docker are. The host runner has none of them.
type Complete interface {
	Engine
	Committer
	Mounter
	Pauser
	Resizer
	Measurer
	Locator
	Inventory
	Snapshotter
}

// As returns a runner's ability, as in As[Pauser](runner).
func As[Ability any](runner Runner) (Ability, error) {
	ability, ok := runner.(Ability)
	if limited, explains := runner.(Limited); !ok && explains {
		return ability, limited.Lacks()
	}
	if !ok {
		return ability, api.Errorf(api.CodeInvalid, "Only a container can do that.").Then("Use a sandbox with container isolation.")
	}
	return ability, nil
}

// Limited is an engine that lacks some abilities.
type Limited interface {
	// Lacks is the refusal of any of them.
	Lacks() error
}

// Interrupter is an engine that ends containers for reasons of its own. Their sandboxes are started again.
type Interrupter interface {
	// Interruption says in a sentence what became of a container that no longer runs.
	Interruption(name string) string
}

// Redirector leads a container's outgoing connections to its guest, with no Mounter.
type Redirector interface {
	Redirect(ctx context.Context, name string) error
}

// Volumes is an engine that gives each sandbox a disk of its own.
type Volumes interface {
	// Room is the bytes of a running container's disk, as it was last seen.
	Room(ctx context.Context, name string) (size, free int64, err error)
}

// Committer makes images of containers.
type Committer interface {
	// Commit stores a stopped container's files as an image.
	Commit(ctx context.Context, container, ref string) error
}

// Mounter changes the mounts of a running container from outside.
type Mounter interface {
	// Mounter runs `guest mount` with the right to change the mounts of the running container spec.Name,
	// from spec's image and with its mounts. It returns the standard input and output, and ends when they close.
	Mounter(ctx context.Context, spec Spec) (io.ReadWriteCloser, error)
	// EarlyMounter is Mounter for a container that is yet to start. It first reads a line with that one's FirstProcess.
	EarlyMounter(ctx context.Context, spec Spec) (io.ReadWriteCloser, error)
	// FirstProcess is the id that a mounter knows a running container's guest by.
	FirstProcess(ctx context.Context, name string) (int, error)
}

// Pauser freezes all processes of a container, the guest included. A paused
// container counts as Running, takes no Dial, and is resumed by Run.
type Pauser interface {
	// Pause and Resume may be repeated.
	Pause(ctx context.Context, name string) error
	Resume(ctx context.Context, name string) error
	// Paused is false for a container that is stopped or missing.
	Paused(ctx context.Context, name string) (bool, error)
}

// ErrNotLive says that an engine cannot change a running container's caps.
var ErrNotLive = errors.New("this engine cannot change the caps of a running container")

// Resizer changes caps.
type Resizer interface {
	// Resize changes a running container's caps until it stops; Run brings it to its Spec's.
	// A cap of zero stays as it is, and one that the engine cannot set is left out: read them back.
	Resize(ctx context.Context, name string, caps link.Caps) error
}

// Mapper is an engine that may show the person's files as root's.
type Mapper interface {
	// OwnerIsRoot is true if the agent has to be root inside, for its files to be the person's.
	OwnerIsRoot() bool
}

// Sizes are the apparent bytes that a container wrote.
type Sizes struct{ Root, Home int64 }

// Measurer finds what a container takes on disk.
type Measurer interface {
	// Sizes is slow: the engine walks the files of all its containers and volumes.
	Sizes(ctx context.Context, name string) (Sizes, error)
}

// ImageMeasurer adds up an image's layers. Unlike Object.Size, that leaves out the copies that a rootless engine makes of them.
type ImageMeasurer interface {
	LayerBytes(ctx context.Context, id string) (int64, error)
}

// Object is an image, a container or a volume.
type Object struct {
	// ID is what removes it: an image's id, and else its name.
	ID string
	// Names are an image's references; it may have none.
	Names []string
	// Labels include those that a container or an image inherits from its image.
	Labels map[string]string
	// Size is an image's, with its shared layers. Containers and volumes are listed unmeasured.
	Size int64
	// Path is a volume's folder on the engine's machine.
	Path    string
	Created time.Time
	// Image is the id of a container's image, or of an image's parent.
	Image string
}

// Inventory lists the objects that have all the labels given.
type Inventory interface {
	ListImages(ctx context.Context, labels map[string]string) ([]Object, error)
	ListContainers(ctx context.Context, labels map[string]string) ([]Object, error)
	ListVolumes(ctx context.Context, labels map[string]string) ([]Object, error)
	// RemoveVolume refuses one that a container uses. A missing one is no error.
	RemoveVolume(ctx context.Context, name string) error
}

// Snapshotter saves containers as images.
type Snapshotter interface {
	// Snapshot stores a container's files, without its home, as an image with these labels
	// that outlives it. One that runs is paused meanwhile, where the engine can.
	Snapshot(ctx context.Context, container, ref string, labels map[string]string) error
}

// LabelFilter words labels as the engines' filters want them.
func LabelFilter(labels map[string]string) (filter []string) {
	for key, value := range labels {
		filter = append(filter, key+"="+value)
	}
	return filter
}

// HasLabels reports whether all the wanted labels are among those of an object.
func HasLabels(labels, wanted map[string]string) bool {
	for key, value := range wanted {
		if labels[key] != value {
			return false
		}
	}
	return true
}
