package link

// A pod has two containers. The keeper's starts first, from the service's own image, and the sandbox's only when the keeper lets it.

// KeepCommand reads a Sealing, prints a Seal, and then serves the pod's side of a mirror.
const KeepCommand = "keep"

// EndAllCommand kills every process of a container but the guest.
const EndAllCommand = "end-all"

// The keeper's folders. KeeperDir lasts as long as the pod, and VolumeDir as long as the sandbox.
const (
	KeeperDir = "/keeper"
	// KeeperBoot is what the sandbox sees as BootDir.
	KeeperBoot = KeeperDir + "/boot"
	VolumeDir  = "/volume"
	// VolumeFolders holds each shared folder, under a name without a dot.
	VolumeFolders = VolumeDir + "/folders"
	// Admitted appears once the sandbox's container may start.
	Admitted = KeeperDir + "/admitted"
)

// Sealing is the first line that a keeper reads.
type Sealing struct {
	// Probe is the address of a listener of the service's, for a pod whose sandbox has yet to start.
	// Without one, the keeper only serves the mirror.
	Probe string `json:"probe,omitempty"`
	// Folders are the names in VolumeFolders that are still shared. The others are deleted.
	Folders []string `json:"folders"`
}

// Seal is the keeper's answer. After it comes the mirror, whose delivery admits the sandbox.
type Seal struct {
	// Unplugged is true if the pod has no interface but its loopback that is up.
	Unplugged bool `json:"unplugged"`
	// Reached is true if the probe's listener answered all the same.
	Reached bool `json:"reached"`
	// NoRedirect says why outgoing connections are not led to the guest.
	NoRedirect string `json:"noRedirect,omitempty"`
}
