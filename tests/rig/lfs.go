package rig

import "path/filepath"

// GitLFS returns the path of Debian's git-lfs, which no fixture image has.
func GitLFS() (string, error) {
	unpacked, err := unpack("git-lfs-package", "git-lfs")
	return filepath.Join(unpacked, "usr", "bin", "git-lfs"), err
}
