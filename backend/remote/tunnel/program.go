package tunnel

import (
	"os"
	"path/filepath"
	"runtime"

	"paddock/backend/api"
)

// Architecture is Go's name for what uname says of a server, if Paddock runs there.
func Architecture(system, machine string) (string, error) {
	arch, known := map[string]string{"x86_64": "amd64", "aarch64": "arm64", "arm64": "arm64"}[machine]
	if system != "Linux" || !known {
		return "", api.Errorf(api.CodeInvalid, "The server runs %.30q on %.30q.", system, machine).
			Then("Choose one that runs Linux on amd64 or arm64.")
	}
	return arch, nil
}

// openProgram finds the paddock for a server: this one, or one that the package carries.
func openProgram(self, original, system, machine string) (*os.File, int64, error) {
	arch, err := Architecture(system, machine)
	if err != nil {
		return nil, 0, err
	}
	folder, name := filepath.Dir(self), "paddock-linux-"+arch
	if resolved, err := filepath.EvalSymlinks(self); err == nil {
		folder = filepath.Dir(resolved)
	}
	places := []string{filepath.Join(folder, name), filepath.Join(folder, "..", "lib", "paddock", name),
		filepath.Join(folder, "..", "Resources", name)}
	if runtime.GOOS == "linux" && runtime.GOARCH == arch {
		places = []string{original}
	}
	for _, place := range places {
		if info, err := os.Stat(place); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
			program, err := os.Open(place)
			return program, info.Size(), err
		}
	}
	return nil, 0, api.Errorf(api.CodeNotFound, "This Paddock carries no program for Linux on %s.", arch).
		Then("Put %s of the same version in %s, or install Paddock on the server and use a pairing URL.", name, folder)
}
