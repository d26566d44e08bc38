package ssh

import (
	"context"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"

	"paddock/backend/api"
	"paddock/backend/home"
	"paddock/backend/internal/bounded"
	"paddock/backend/remote/tunnel"
)

// session is one run of ssh. Its input and output are the tunnel.
type session struct {
	io.Writer
	io.Reader
	target    Target
	cmd       *exec.Cmd
	complaint bounded.Tail
	wait      func() error
}

func start(ctx context.Context, target Target, authSock string) (*session, error) {
	s := &session{target: target, cmd: home.Apart(exec.CommandContext(ctx, "ssh", target.arguments(unattended, tunnel.Script)...))}
	if _, err := os.Stat(authSock); err == nil { // an agent's socket ends with its login
		s.cmd.Env = append(os.Environ(), "SSH_AUTH_SOCK="+authSock)
	}
	s.cmd.Stderr, s.cmd.WaitDelay, s.wait = &s.complaint, time.Second, sync.OnceValue(s.cmd.Wait)
	input, err := s.cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	output, err := s.cmd.StdoutPipe()
	if err == nil {
		err = s.cmd.Start()
	}
	if err != nil {
		return nil, api.Errorf(api.CodeNotFound, "Paddock cannot run ssh: %v.", err).Then("Install the OpenSSH client, or use a pairing URL.")
	}
	s.Writer, s.Reader = input, output
	// A shared connection's master holds the pipes too, so the end of ssh may not close them.
	context.AfterFunc(ctx, func() { s.Close() })
	return s, nil
}

func (s *session) Close() error {
	_ = s.cmd.Process.Kill() // it may have ended
	_ = s.wait()
	return nil
}

// Failure ends the session, and says from ssh's own words what went wrong.
func (s *session) Failure() error {
	defer time.AfterFunc(2*time.Second, func() { s.Close() }).Stop()
	_ = s.wait()
	return explain(s.target, s.cmd.ProcessState.ExitCode(), s.complaint.String())
}
