package net

import (
	"context"
	"errors"
	"fmt"
	"os"

	"paddock/backend/guest/internal/unixsock"
	"paddock/backend/link"
)

// Opener is the name under which the guest offers an address to the person.
const Opener = "xdg-open"

const openSocket = link.RunDir + "/open.sock"

// InstallOpener makes the guest the container's browser. An image's own in that place stays.
func InstallOpener() {
	_ = os.Symlink(link.GuestPath, link.Browser)
	_ = os.MkdirAll("/usr/local/bin", 0o755)
	_ = os.Symlink(link.GuestPath, "/usr/local/bin/"+Opener)
}

// OpenURL offers an address to the person. It does not wait for them.
func OpenURL(args []string) error {
	if len(args) != 1 {
		return errors.New("usage: xdg-open URL")
	}
	if err := unixsock.Call(context.Background(), openSocket, link.OpOpen, args[0], nil); err != nil {
		return err
	}
	fmt.Fprintln(os.Stderr, "Paddock is asking the user to open this address in their browser.")
	return nil
}

func (n *Network) forwardOffer(opener *link.Stream, request link.Request) error {
	n.servers.report() // a login's callback must be known by the time of the click
	stream, err := n.ask(context.Background(), link.RestartTimeout, link.OpOpen, request.Args)
	if err != nil {
		return err
	}
	defer stream.Close()
	if err := stream.Await(context.Background(), nil, nil); err != nil {
		return err
	}
	return opener.Reply(nil)
}
