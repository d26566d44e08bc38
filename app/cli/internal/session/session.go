// Package session holds what every command is given: its connection to the service, its input and its output.
package session

import (
	"io"
	"os"

	"github.com/spf13/pflag"

	"paddock/app/cli/internal/output"
	"paddock/app/cli/internal/prompt"
	"paddock/backend/api"
	"paddock/backend/client"
	"paddock/backend/engine"
)

// Session is one run of the command line. Its client calls the location that the command is aimed at.
type Session struct {
	*client.Client
	In  *prompt.Reader
	Out *output.Printer
	// Args are the arguments after the program's name.
	Args    []string
	Version string

	// Flags are those of the command that runs.
	Flags *pflag.FlagSet
	// Remote and Engine are the values of --remote and --engine.
	Remote string
	Engine api.Engine
	// OnServer says that the folders in the arguments are the remote's own.
	OnServer bool

	// everywhere sees the state of all locations.
	everywhere *client.Client
}

// New returns a session whose flags are not parsed yet. It connects on first use.
func New(service *client.Client, args []string, stdin io.Reader, stdout, stderr io.Writer) *Session {
	out := &output.Printer{Stdout: stdout, Stderr: stderr, Remote: remoteAmong(args)}
	c := &Session{Client: service, In: prompt.NewReader(stdin, out), Out: out, Args: args, everywhere: service}
	c.showWaits()
	return c
}

// Endpoint is the engine that this command line and this shell name. The service may have been started from another.
func (c *Session) Endpoint() string {
	return engine.RequestedEndpoint(string(c.Engine), c.engineVariable)
}

// engineVariable reads a variable that names this shell's engine, which is none of a remote's.
func (c *Session) engineVariable(name string) string {
	if c.Out.Remote != "" {
		return ""
	}
	return os.Getenv(name)
}
