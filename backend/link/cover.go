package link

import "io/fs"

// OpTouch tells file watchers inside of edits on the computer: paths inside → nothing.
const OpTouch Op = "touch"

// What covers are made of. The masks are empty, and lie in BootDir.
const (
	MaskFile   = "mask"
	MaskFolder = "masked"
	PrivateDir = ".paddock/private"   // in HomeDir
	StandInDir = ".paddock/stand-ins" // in HomeDir
)

// MounterFile lies in BootDir. A mounter whose service has gone works on until its content changes.
const MounterFile = "mounter"

// Cover is a mount over a path in a shared folder. A mounter reads lists of them
// as lines of JSON, and answers each list with one of CoverFailure.
type Cover struct {
	Folder string `json:"folder"` // inside
	Path   []byte `json:"path"`   // relative to Folder; bytes, as a name need not be UTF-8
	// Private covers a folder with one of the sandbox's own. Any other cover is a mask.
	Private bool `json:"private,omitempty"`
	// StandIn is what a mask shows in place of nothing.
	StandIn *StandIn `json:"standIn,omitempty"`
	// Lift takes the masks off the path.
	Lift bool `json:"lift,omitempty"`
	// Nesting covers nothing: it makes Folder, which may be /proc, ready for an engine inside.
	Nesting bool `json:"nesting,omitempty"`
}

// StandIn is a file in the sandbox's home. The agent's edits to it last until Content changes.
type StandIn struct {
	Content  []byte      `json:"content"`
	Mode     fs.FileMode `json:"mode"`
	ReadOnly bool        `json:"readOnly,omitempty"`
	// AsLink mounts a link to it. Nothing can be renamed onto a mount, but git follows a link before it replaces a file.
	AsLink bool `json:"asLink,omitempty"`
}

// CoverFailure is a Cover that is not in place, though there is something to cover.
type CoverFailure struct {
	Cover
	Cause string `json:"cause"`
}
