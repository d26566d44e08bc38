package home

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// trayBundle is where the macOS app keeps the tray, seen from its Contents folder.
const trayBundle = "/Helpers/Paddock Tray.app/Contents/MacOS"

// Program finds another of Paddock's programs: installed with this one, or on the PATH.
func Program(name string) (string, error) {
	if self, err := os.Executable(); err == nil {
		if found, ok := InstalledWith(self, name); ok {
			return found, nil
		}
	}
	path, err := exec.LookPath(ProgramFile(name))
	if err != nil {
		return "", fmt.Errorf("%s is neither beside this program nor on the PATH: install Paddock again, or run `make build`", name)
	}
	return path, nil
}

// ProgramFile is the name of a program's file on this system.
func ProgramFile(name string) string {
	if runtime.GOOS == "windows" {
		return name + ".exe"
	}
	return name
}

// InstalledWith finds the named program in the installation that the program at self is part of.
func InstalledWith(self, name string) (string, bool) {
	// On macOS a program that is run through a link is told the link's path.
	if resolved, err := filepath.EvalSymlinks(self); err == nil {
		self = resolved
	}
	folders := []string{filepath.Dir(self)}
	if contents, ok := strings.CutSuffix(folders[0], trayBundle); ok {
		folders = append(folders, contents+"/MacOS")
	} else if contents, ok := strings.CutSuffix(folders[0], "/MacOS"); ok {
		folders = append(folders, contents+trayBundle)
	}
	for _, folder := range folders {
		if found, err := exec.LookPath(filepath.Join(folder, ProgramFile(name))); err == nil {
			return found, true
		}
	}
	return "", false
}
