package api

// LoginKind says what a Login opens.
type LoginKind string

// The kinds. SSH is made of them.
const (
	// LoginHold runs nothing. While it is open the sandbox is in use, as with an open terminal, and it ends when the sandbox does.
	LoginHold  LoginKind = "hold"
	LoginShell LoginKind = "shell"
	LoginSFTP  LoginKind = "sftp"
	LoginTCP   LoginKind = "tcp"
	LoginUnix  LoginKind = "unix"
)

// Login opens one channel of the person's login. Unlike a Command it is hung up when its client leaves, and not killed.
type Login struct {
	Kind    LoginKind `json:"kind" enum:"hold,shell,sftp,tcp,unix"`
	Command string    `json:"command,omitempty" doc:"A line for the shell. Without one it is a login shell."`
	TTY     *Size     `json:"tty,omitempty"`
	Workdir bool      `json:"workdir,omitempty" doc:"Start in the sandbox's working folder, and not in its home."`
	Address string    `json:"address,omitempty" doc:"HOST:PORT or a socket's path, as the sandbox sees it."`
}

// Connects reports whether it is a connection, which starts no program.
func (l Login) Connects() bool { return l.Kind == LoginTCP || l.Kind == LoginUnix }
