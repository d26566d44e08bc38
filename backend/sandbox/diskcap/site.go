// Package diskcap follows what a sandbox takes on disk, and pauses it at its
// cap or before the computer's own disk fills. Most engines have no quota.
//
// It measures from outside. The free space of the disks is cheap to read and
// bounds all growth, so files are counted only when that has moved.
package diskcap

import (
	"paddock/backend/api"
)

// Place is a folder of the computer that a sandbox writes to.
type Place struct {
	Kind api.DiskKind
	// Path is empty for one that is in a VM.
	Path   string
	Inside string
}

// Site is where a running sandbox is.
type Site struct {
	// First is the id of the container's first process, or 0 in a VM.
	First  int
	Places []Place
	// Mounts are the paths inside at which any folder of the computer shows.
	Mounts []string
	// Elsewhere is a folder on the disk that holds the places with no Path.
	Elsewhere string
	// Carried is what it wrote in earlier containers, which now lies in its image.
	Carried int64
}

// ReportedUsage is what the guest says of its processes, where the computer cannot see them.
type ReportedUsage struct {
	// Written counts bytes, and Starts changes whenever a process has ended.
	Written, Starts int64
}
