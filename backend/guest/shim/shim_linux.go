package shim

import (
	"errors"
	"fmt"
	"os"
	"path"
	"syscall"

	"paddock/backend/link"
)

// Command is the guest's argument for Run.
const Command = "shim"

type shim struct {
	// folder holds the image's program. The shim is in the folder of that name in /usr/local.
	folder string
	// when is a shell pattern for the arguments that may need a rewrite. Other calls do not start the guest, and stay quick.
	when    string
	rewrite func(args []string) []string
}

var shims = map[string]shim{
	"rm":                {"/bin", "*node_modules* | *.venv*", func(args []string) []string { return rewriteRm(args, isPrivate) }},
	"start-stop-daemon": {"/sbin", "*", func(args []string) []string { return rewriteDaemon(args, hiddenOwner) }},
}

// script also works in a saved image that is run without Paddock.
const script = `#!/bin/sh
# From Paddock, which adapts some calls of %[1]s to the sandbox.
case $* in %[2]s) [ -x %[3]s ] && exec %[3]s ` + Command + ` %[1]s "$@" ;; esac
PATH=%[4]s exec %[1]s "$@"
`

// Install puts the shims ahead of the image's programs. An image's own in their place stay.
func Install() {
	for name, s := range shims {
		place := path.Join("/usr/local", s.folder, name)
		_, lacksProgram := os.Stat(path.Join(s.folder, name))
		if _, err := os.Lstat(place); lacksProgram != nil || !os.IsNotExist(err) {
			continue
		}
		if os.WriteFile(place, fmt.Appendf(nil, script, name, s.when, link.GuestPath, s.folder), 0o755) != nil {
			_ = os.Remove(place) // on a full disk, an empty script would do nothing and succeed
		}
	}
}

// Run becomes the image's program that argv names.
func Run(argv []string) error {
	s, found := shims[argv[0]]
	if !found {
		return errors.New("there is no shim for " + argv[0])
	}
	return syscall.Exec(path.Join(s.folder, argv[0]), append([]string{argv[0]}, s.rewrite(argv[1:])...), os.Environ())
}
