package sshd

import (
	"context"
	"fmt"
	"math"

	"golang.org/x/crypto/ssh"

	"paddock/backend/api"
	"paddock/backend/client"
)

// failedStatus is the one with which ssh reports failures of its own.
const failedStatus = 255

// session is a channel that runs one shell, command or SFTP server (RFC 4254, section 6).
type session struct {
	server  Server
	channel ssh.Channel
	tty     *api.Size
	process *client.Process // nil until it is started
}

func (s Server) session(ctx context.Context, offer ssh.NewChannel) {
	channel, requests, err := offer.Accept()
	if err != nil {
		return
	}
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	current := session{server: s, channel: channel}
	for request := range requests {
		if login, starts := current.loginFor(request); starts {
			current.start(ctx, request, login)
		} else {
			_ = request.Reply(current.adjust(request), nil) // the client may be gone
		}
	}
}

func (s *session) loginFor(request *ssh.Request) (login api.Login, starts bool) {
	var argument struct{ Text string }
	switch hasText := ssh.Unmarshal(request.Payload, &argument) == nil; {
	case s.process != nil:
	case request.Type == "shell":
		return api.Login{Kind: api.LoginShell, TTY: s.tty, Workdir: s.tty != nil}, true
	case request.Type == "exec" && hasText:
		return api.Login{Kind: api.LoginShell, TTY: s.tty, Command: argument.Text}, true
	case request.Type == "subsystem" && argument.Text == "sftp":
		return api.Login{Kind: api.LoginSFTP}, true
	}
	return login, false
}

// adjust refuses what it does not know. That includes an agent, X11 and the computer's variables, which could hold keys.
func (s *session) adjust(request *ssh.Request) bool {
	switch {
	case request.Type == "pty-req" && s.process == nil:
		var pty struct {
			Term string
			Rest []byte `ssh:"rest"`
		}
		return ssh.Unmarshal(request.Payload, &pty) == nil && s.resize(pty.Rest)
	case request.Type == "window-change" && s.tty != nil:
		return s.resize(request.Payload)
	case request.Type == "signal" && s.process != nil:
		var signal struct{ Name string }
		if ssh.Unmarshal(request.Payload, &signal) != nil {
			return false
		}
		return s.process.Signal(signal.Name) == nil
	}
	return false
}

func (s *session) resize(payload []byte) bool {
	var size struct {
		Cols, Rows uint32
		Rest       []byte `ssh:"rest"`
	}
	if ssh.Unmarshal(payload, &size) != nil {
		return false
	}
	s.tty = &api.Size{Cols: uint16(min(size.Cols, math.MaxUint16)), Rows: uint16(min(size.Rows, math.MaxUint16))}
	return s.process == nil || s.process.Resize(*s.tty) == nil
}

func (s *session) start(ctx context.Context, request *ssh.Request, login api.Login) {
	process, err := s.server.open(ctx, login)
	_ = request.Reply(true, nil) // a refusal could not give the reason
	if err != nil {
		s.exit(0, err)
		return
	}
	s.process = process
	go feed(process, s.channel)
	go func() {
		defer process.Close()
		s.exit(process.Wait(s.channel, s.channel.Stderr()))
	}()
}

func (s *session) exit(code int, err error) {
	if err != nil {
		code = failedStatus
		fmt.Fprint(s.channel.Stderr(), worded(err), "\r\n")
	}
	_, _ = s.channel.SendRequest("exit-status", false, ssh.Marshal(struct{ Status uint32 }{uint32(code)})) // the client may be gone
	_ = s.channel.CloseWrite()
	s.channel.Close()
}
