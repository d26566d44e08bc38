package relay

import (
	"net"

	"github.com/Microsoft/go-winio"
)

func dialSSHAgent() (net.Conn, error) { return winio.DialPipe(`\\.\pipe\openssh-ssh-agent`, nil) }
