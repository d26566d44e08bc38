package sshd

import (
	"context"
	"io"
	"net"
	"strconv"
	"time"

	"golang.org/x/crypto/ssh"

	"paddock/backend/api"
)

const lastWords = 10 * time.Second

// forward joins a channel to a port or a socket in the sandbox. The address is never dialled on the computer.
func (s Server) forward(ctx context.Context, offer ssh.NewChannel) {
	login, known := destination(offer)
	if !known {
		_ = offer.Reject(ssh.UnknownChannelType, "paddock: only sessions, and ports and sockets in the sandbox, can be opened")
		return
	}
	process, err := s.open(ctx, login)
	if err != nil {
		_ = offer.Reject(ssh.ConnectionFailed, worded(err))
		return
	}
	defer process.Close()
	channel, requests, err := offer.Accept()
	if err != nil {
		return
	}
	defer channel.Close()
	go func() {
		ssh.DiscardRequests(requests) // until the client closes the channel
		// Its last bytes may still be on their way, and a program that never reads them must not hold the stream.
		time.AfterFunc(lastWords, process.Close)
	}()
	go feed(process, channel)
	_, _ = process.Wait(channel, io.Discard) // a connection has no status
}

func destination(offer ssh.NewChannel) (login api.Login, known bool) {
	var to struct {
		Name string
		Port uint32
		Rest []byte `ssh:"rest"`
	}
	if ssh.Unmarshal(offer.ExtraData(), &to) != nil {
		return login, false
	}
	switch offer.ChannelType() {
	case "direct-tcpip":
		return api.Login{Kind: api.LoginTCP, Address: net.JoinHostPort(to.Name, strconv.Itoa(int(to.Port)))}, true
	case "direct-streamlocal@openssh.com": // its path is followed by reserved fields
		return api.Login{Kind: api.LoginUnix, Address: to.Name}, true
	}
	return login, false
}
