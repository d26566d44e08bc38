package link

import "io/fs"

// OpTouch tells file watchers inside of edits on the computer: paths inside → nothing.
const OpTouch Op = "touch"

// What masks and private folders are made of. The masks are empty, and lie in BootDir.
const (
	MaskFile   = "mask"
	MaskFolder = "masked"
	PrivateDir = ".paddock/private"   // in HomeDir
	StandInDir = ".paddock/stand-ins" // in HomeDir
)

// MounterFile lies in BootDir. A mounter whose service has gone works on until its content changes.
const MounterFile = "mounter"

// Mount is a mask or a private folder over a path in a shared folder. A mounter reads lists of them
// as lines of JSON, and answers each list with one of MountFailure.
type Mount struct {
	Folder string `json:"folder"` // inside
	Path   []byte `json:"path"`   // relative to Folder; bytes, as a name need not be UTF-8
	// Private replaces a folder with one of the sandbox's own. Any other Mount is a mask.
	Private bool `json:"private,omitempty"`
	// StandIn is what a mask shows in place of nothing.
	StandIn *StandIn `json:"standIn,omitempty"`
	// Unmount takes the masks off the path.
	Unmount bool `json:"lift,omitempty"`
	// SameAs mounts nothing: it fails unless this other spelling of Path leads to the same mount.
	SameAs []byte `json:"sameAs,omitempty"`
	// Shares is all that a Mount with it holds, so that a mounter which does not know it fails.
	Shares *Shares `json:"shares,omitempty"`
	// Nesting hides nothing: it makes Folder, which may be /proc, ready for an engine inside.
	Nesting bool `json:"nesting,omitempty"`
	// Redirect is no mount: it leads the sandbox's outgoing TCP connections to the guest.
	Redirect bool `json:"redirect,omitempty"`
}

// StandIn is a file in the sandbox's home. The agent's edits to it last until Content changes.
type StandIn struct {
	Content  []byte      `json:"content"`
	Mode     fs.FileMode `json:"mode"`
	ReadOnly bool        `json:"readOnly,omitempty"`
	// AsLink mounts a symlink to it. Nothing can be renamed onto a mount, but git follows a symlink before it replaces a file.
	AsLink bool `json:"asLink,omitempty"`
}

// MountFailure is a Mount that is not in place, though there is something to hide.
type MountFailure struct {
	Mount
	SharesFailure
	Cause string `json:"cause"`
}
