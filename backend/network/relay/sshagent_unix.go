//go:build unix

package relay

import (
	"net"
	"os"
)

func dialSSHAgent() (net.Conn, error) { return net.Dial("unix", os.Getenv("SSH_AUTH_SOCK")) }
