// Package sshconfig makes `ssh NAME.paddock` work: it keeps Paddock's own SSH config and host key, and includes them in the user's.
package sshconfig

import (
	"crypto/ed25519"
	"crypto/rand"
	"encoding/pem"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/gofrs/flock"
	"golang.org/x/crypto/ssh"

	"paddock/backend/api"
	"paddock/backend/engine/command"
	"paddock/backend/home"
	"paddock/backend/internal/atomicfile"
)

// ProxyCommand is the command of paddock's that ssh starts, with the host's name.
const ProxyCommand = "ssh-proxy"

// For ssh the first value of a setting wins, so these outrank a later `Host *`. A name with a quote would reach the shell.
const settings = `# Written by Paddock. These lines must come before any other Host.
Host *.paddock "!*'*"
  ProxyCommand %s
  User agent
  HostKeyAlias paddock
  HostKeyAlgorithms ssh-ed25519
  UserKnownHostsFile "%s"
  StrictHostKeyChecking yes
  UpdateHostKeys no
  CheckHostIP no
  CanonicalizeHostname no
  ControlMaster no
  ControlPath none
  ForwardAgent no
  ForwardX11 no
  Tunnel no
  ExitOnForwardFailure no

Host *
`

// Files are those of one installation.
type Files struct {
	Home home.Home
	// Program is the path of paddock.
	Program string
}

func (f Files) path(name string) string { return filepath.Join(f.Home.Config, "ssh", name) }

// Write brings Paddock's own files up to date, and returns the config.
func (f Files) Write() (string, error) {
	config, err := f.config(runtime.GOOS)
	if err != nil {
		return "", err
	}
	if _, err := f.HostKey(); err != nil {
		return "", err
	}
	return config, f.update("config", config)
}

func (f Files) config(goos string) (string, error) {
	for _, path := range []string{f.Program, f.Home.Config} {
		if strings.ContainsAny(path, "\"\r\n") || strings.Contains(path, "${") {
			return "", api.Errorf(api.CodeInvalid, "An SSH config cannot name the path %q.", path).
				Then("Move it to a path with no double quote, line break or ${.")
		}
	}
	literal := strings.NewReplacer("%", "%%").Replace
	proxy := literal(command.Quote(f.Program)) + " " + ProxyCommand + " '%n'"
	switch {
	case goos == "windows": // no shell lies between
		proxy = `"` + literal(f.Program) + `" ` + ProxyCommand + " %n"
	case f.Home.Root != "": // an editor's ssh does not have this shell's variables
		proxy = "/usr/bin/env " + literal(command.Quote(home.Variable+"="+f.Home.Root)) + " " + proxy
	}
	return fmt.Sprintf(settings, proxy, literal(filepath.ToSlash(f.path("known_hosts")))), nil
}

// HostKey returns the key of all sandboxes, which never leaves the computer. A missing or damaged one is replaced, with its pin.
func (f Files) HostKey() (ssh.Signer, error) {
	if err := os.MkdirAll(f.path(""), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(f.path("lock")) // an editor opens several connections at once
	if err := lock.Lock(); err != nil {
		return nil, err
	}
	defer lock.Close()
	stored, _ := os.ReadFile(f.path("host_key"))
	key, err := ssh.ParsePrivateKey(stored)
	if err != nil {
		if key, err = f.newHostKey(); err != nil {
			return nil, err
		}
	}
	return key, f.update("known_hosts", "paddock "+string(ssh.MarshalAuthorizedKey(key.PublicKey())))
}

func (f Files) newHostKey() (ssh.Signer, error) {
	_, private, err := ed25519.GenerateKey(rand.Reader)
	if err != nil {
		return nil, err
	}
	block, err := ssh.MarshalPrivateKey(private, "")
	if err != nil {
		return nil, err
	}
	if err := f.update("host_key", string(pem.EncodeToMemory(block))); err != nil {
		return nil, err
	}
	return ssh.NewSignerFromKey(private)
}

func (f Files) update(name, content string) error {
	if old, _ := os.ReadFile(f.path(name)); string(old) == content {
		return nil
	}
	return atomicfile.Write(f.path(name), []byte(content), 0o600)
}
