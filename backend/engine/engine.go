// Package engine declares what Paddock needs from whatever runs a guest.
package engine

import (
	"context"
	"io"

	"paddock/backend/link"
)

// Labels on every object that Paddock makes. It touches none of another data folder's.
const (
	LabelHome = "paddock.home"
	LabelRole = "paddock.role"
)

// The volume that holds a login has that role, and these labels: its project's folder and its agent's title.
const (
	RoleLogin    = "login"
	LabelProject = "paddock.project"
	LabelAgent   = "paddock.agent"
)

// Info describes an engine and the machine under it.
type Info struct {
	// Endpoint reaches this same engine again, whatever the default becomes.
	Endpoint string
	Name     string
	Version  string
	Rootless bool
	Arch     string
	CPUs     int
	Memory   int64
	// FreeDisk is the room left where images are stored.
	FreeDisk int64
	// Socket is the engine's socket on this computer, if it has one.
	Socket string
	// Storage is where it keeps images and containers, if that is on this computer.
	Storage string
	// InVM is true if it runs on another system, which hears nothing of edits made on this one.
	InVM bool
	// SeparateKernel is true if its containers do not run on this computer's kernel.
	SeparateKernel bool
	// Apart is that of its Abilities.
	Apart bool
	// Defaults are the caps of a sandbox that asks for none, where the machine's size does not tell.
	Defaults link.Caps
	// Uncapped says why caps may not bind here; UncappedFix, what to do about it.
	Uncapped, UncappedFix string
	// IgnoresCaps is true if it is known beforehand that a CPU or memory cap will not bind.
	IgnoresCaps bool
}

// Mount shows a path of the computer inside a container.
type Mount struct {
	Source, Target string
	ReadOnly       bool
	// Own are the names of the folders in it that the service has no use for, where it would have to fetch them.
	Own []string
}

// Same reports whether two mounts show the same thing in the same way.
func (m Mount) Same(other Mount) bool {
	return m.Source == other.Source && m.Target == other.Target && m.ReadOnly == other.ReadOnly
}

// Volume is a folder in the engine that several containers share, and that outlives them. The first one makes it.
type Volume struct {
	Name, Target string
	Labels       map[string]string
}

// Spec describes a container whose main process is the guest. It never has a network.
type Spec struct {
	Name     string
	Image    string
	Hostname string
	Labels   map[string]string
	Mounts   []Mount
	Volumes  []Volume
	// Keep puts the agent's home on a volume that has the container's name, and
	// carries all other files over when other mounts call for a new container.
	Keep bool
	// HomeOf names another container, whose home this one gets in place of its own.
	HomeOf string
	Caps   link.Caps
	// Disk is the size of its volume, where an engine has Volumes.
	Disk int64
	// ToCommit says that it is to become an image.
	ToCommit bool
	// Waiting is told, now and then, why a start takes long. An error gives the start up. It may be nil.
	Waiting func(why string) error
	// SharedMemory is the size of /dev/shm. 0 is the engine's default.
	SharedMemory int64
	// Nested lets it make namespaces and mount in them, for an engine of its own.
	// FilterFile is then a file of the computer that holds NestedFilter.
	Nested     bool
	FilterFile string
}

// Runner runs guests, each known by its Spec's name.
type Runner interface {
	// Run starts the guest with these caps, creating its container if there is none with these
	// mounts and this image. Another image keeps the home alone.
	Run(ctx context.Context, spec Spec) error
	// Running is false for a guest that is stopped or missing.
	Running(ctx context.Context, name string) (bool, error)
	// Dial connects to a running guest. The connection outlives ctx.
	Dial(ctx context.Context, name string) (io.ReadWriteCloser, error)
	// Stop ends the guest and all its processes at once. One that is not running is no error.
	Stop(ctx context.Context, name string) error
	// Remove stops and deletes the container and all that it kept. A missing one is no error.
	Remove(ctx context.Context, name string) error
}

// Progress is news of one layer of a pull.
type Progress struct {
	Layer        string
	Bytes, Total int64
	Complete     bool
}

// Images stores images.
type Images interface {
	// ImageID is empty for an image that is missing.
	ImageID(ctx context.Context, ref string) (string, error)
	Pull(ctx context.Context, ref string, report func(Progress)) error
	// Load stores a saved image, and Import a root file system, under ref.
	Load(ctx context.Context, archive io.Reader, ref string) error
	Import(ctx context.Context, rootfs io.Reader, ref string, labels map[string]string) error
	// RemoveImage takes an id or a name, leaves the parents, and refuses an image in use. A missing one is no error.
	RemoveImage(ctx context.Context, ref string) error
}

// Engine is a container engine.
type Engine interface {
	Runner
	Images
	Info(ctx context.Context) (Info, error)
	// Labelled lists the names of the containers that have all these labels.
	Labelled(ctx context.Context, labels map[string]string) ([]string, error)
}

// Opener reaches the engine at an endpoint. The empty endpoint is this
// computer's default engine; a Podman is started if need be.
type Opener func(ctx context.Context, endpoint string) (Engine, error)
