// Command paddock-guest is the helper that Paddock puts into every container.
package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"paddock/backend/guest"
	"paddock/backend/guest/dockerd"
	"paddock/backend/guest/hooks"
	"paddock/backend/guest/keeper"
	"paddock/backend/guest/mounter"
	"paddock/backend/guest/net"
	"paddock/backend/guest/sftp"
	"paddock/backend/guest/shim"
	"paddock/backend/guest/snapshot"
	"paddock/backend/link"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "paddock-guest:", err)
		os.Exit(2) // the status at which a failing hook blocks the command
	}
}

func run(args []string) error {
	if filepath.Base(os.Args[0]) == net.Opener {
		return net.OpenURL(args)
	}
	if os.Args[0] == link.HookPath {
		return hooks.Run(args, os.Stdin, os.Stdout)
	}
	if len(args) == 2 && args[0] == "mount" {
		return mounter.Run(args[1], os.Stdin, os.Stdout)
	}
	if len(args) == 2 && args[0] == link.ConnectCommand {
		return net.Connect(args[1], os.Stdin, os.Stdout)
	}
	if len(args) > 0 && args[0] == link.DockerCommand {
		return dockerd.Run(args[1:], os.Stdout, net.ThreadListeners)
	}
	if len(args) > 1 && args[0] == shim.Command {
		return shim.Run(args[1:])
	}
	if len(args) > 1 && args[0] == link.SnapshotCommand {
		return snapshot.Run(args[1:], os.Stdin, os.Stdout)
	}
	if len(args) == 2 && args[0] == guest.SuspendCommand {
		return guest.Suspend(args[1])
	}
	if len(args) == 1 {
		switch args[0] {
		case "serve":
			return guest.ServeContainer()
		case "bridge":
			return guest.Bridge()
		case "mount":
			return mounter.Serve(os.Stdin, os.Stdout)
		case link.KeepCommand:
			return keeper.Run(os.Stdin, os.Stdout)
		case link.EndAllCommand:
			return snapshot.EndAll()
		case link.MeasureCommand:
			return mounter.Measure(os.Stdout)
		case link.SFTPCommand:
			return sftp.Serve(os.Stdin, os.Stdout)
		case "turn":
			return hooks.Run([]string{hooks.Turn}, os.Stdin, os.Stdout)
		case "hook":
			return hooks.Run([]string{hooks.Gate}, os.Stdin, os.Stdout)
		}
	}
	return errors.New("usage: paddock-guest serve|bridge|hook|turn|mount|keep|end-all|measure|shim|snapshot|suspend|connect|" +
		"sftp-server|containers (Paddock starts it)")
}
