// Package sftp serves a sandbox's files to scp, sftp and editors. It runs as a program of the agent's,
// so it sees the same mounts and has the same rights, and its memory goes when it ends.
package sftp

import (
	"io"
	"os"

	"github.com/pkg/sftp"
)

// Serve answers on standard output until standard input ends. Relative paths start at the working directory.
func Serve() error {
	server, err := sftp.NewServer(struct {
		io.Reader
		io.WriteCloser
	}{os.Stdin, os.Stdout}, sftp.WithAllocator())
	if err != nil {
		return err
	}
	return server.Serve()
}
