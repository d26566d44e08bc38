// Package sshd is the SSH server of a sandbox. It runs on the computer, as ssh's ProxyCommand, and turns each channel into a
// login stream of the service. So neither the guest nor the service speaks SSH, and a remote needs nothing more.
package sshd

import (
	"context"
	"io"
	"net"
	"time"

	"golang.org/x/crypto/ssh"

	"paddock/backend/api"
	"paddock/backend/client"
	"paddock/backend/text/visible"
)

// Server serves one sandbox.
type Server struct {
	Client  *client.Client
	Sandbox string
	HostKey ssh.Signer
}

// Serve speaks SSH on in and out, until the client leaves or the sandbox stops. It asks for no key: whoever can start
// it can use the service's socket. It never opens a channel to the client, so nothing leads back to the computer.
func (s Server) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	hold, err := s.open(ctx, api.Login{Kind: api.LoginHold})
	if err != nil {
		return err
	}
	defer hold.Close()
	ended := make(chan error, 2)
	go func() {
		_, err := hold.Wait(io.Discard, io.Discard)
		ended <- err
	}()
	go func() { ended <- s.serve(ctx, stdio{Reader: in, Writer: out}) }()
	return <-ended
}

func (s Server) serve(ctx context.Context, conn net.Conn) error {
	config := &ssh.ServerConfig{NoClientAuth: true, ServerVersion: "SSH-2.0-Paddock"}
	config.AddHostKey(s.HostKey)
	_, channels, requests, err := ssh.NewServerConn(conn, config)
	if err != nil {
		return api.Errorf(api.CodeInvalid, "The SSH handshake failed: %v.", err).Then("Use the settings that `paddock ssh-config` prints.")
	}
	go ssh.DiscardRequests(requests) // refuses ports and sockets that would be forwarded out of the sandbox
	for channel := range channels {
		if channel.ChannelType() == "session" {
			go s.session(ctx, channel)
		} else {
			go s.forward(ctx, channel)
		}
	}
	return nil
}

func (s Server) open(ctx context.Context, login api.Login) (*client.Process, error) {
	return s.Client.Login(ctx, s.Sandbox, login)
}

// feed passes a channel's input on to its end.
func feed(process *client.Process, channel ssh.Channel) {
	_, _ = io.Copy(process, channel) // Wait reports a lost connection
	_ = process.EndInput()
}

// worded may quote the guest.
func worded(err error) string { return "paddock: " + visible.Text(err.Error()) }

// stdio is as much of a connection as the SSH library uses.
type stdio struct {
	io.Reader
	io.Writer
}

func (stdio) Close() error                     { return nil }
func (stdio) LocalAddr() net.Addr              { return &net.UnixAddr{Net: "unix"} }
func (stdio) RemoteAddr() net.Addr             { return &net.UnixAddr{Net: "unix"} }
func (stdio) SetDeadline(time.Time) error      { return nil }
func (stdio) SetReadDeadline(time.Time) error  { return nil }
func (stdio) SetWriteDeadline(time.Time) error { return nil }
