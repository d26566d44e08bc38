package share

import (
	"cmp"
	"os"
	"path/filepath"
)

// engineFolders are kept from every sandbox, whichever engine it is on: where each engine stores
// containers by default, and the folder with Docker Desktop's socket and Docker's contexts.
func engineFolders() []string {
	folders := []string{"/var/lib/containers", "/var/lib/docker", os.Getenv("DOCKER_CONFIG")}
	if home, err := os.UserHomeDir(); err == nil {
		data := cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share"))
		folders = append(folders, filepath.Join(home, ".docker"), filepath.Join(data, "containers"), filepath.Join(data, "docker"))
	}
	return folders
}
