package command

import (
	"slices"
	"strings"
)

// FullPath adds to a PATH the folders where the engines and their installers live.
// An app started from Finder lacks them, and so does any program on Windows
// that was running when one was installed.
func FullPath(goos string, getenv func(string) string) string {
	separator, wanted := ":", []string(nil)
	switch goos {
	case "darwin":
		wanted = []string{"/opt/podman/bin", "/opt/homebrew/bin", "/usr/local/bin"}
	case "windows":
		separator = ";"
		for _, place := range [][2]string{
			{"LOCALAPPDATA", `\Programs\Podman`}, {"ProgramFiles", `\Podman`}, {"ProgramFiles", `\RedHat\Podman`},
			{"ProgramFiles", `\Docker\Docker\resources\bin`},
		} {
			if root := getenv(place[0]); root != "" {
				wanted = append(wanted, root+place[1])
			}
		}
	}
	folders := strings.FieldsFunc(getenv("PATH"), func(r rune) bool { return string(r) == separator })
	for _, folder := range wanted {
		if !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	return strings.Join(folders, separator)
}
