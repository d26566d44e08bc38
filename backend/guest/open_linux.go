package guest

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"

	"paddock/backend/link"
)

// Opener is the name under which the guest offers an address to the person.
const Opener = "xdg-open"

const openSocket = runDir + "/open.sock"

// installOpener makes the guest the container's browser. An image's own in that place stays.
func installOpener() {
	_ = os.Symlink(link.GuestPath, link.Browser)
	_ = os.MkdirAll("/usr/local/bin", 0o755)
	_ = os.Symlink(link.GuestPath, "/usr/local/bin/"+Opener)
}

// OpenURL offers an address to the person. It does not wait for them.
func OpenURL(args []string) error {
	if len(args) != 1 {
		return errors.New("usage: xdg-open URL")
	}
	conn, err := net.Dial("unix", openSocket)
	if err != nil {
		return err
	}
	stream := link.NewStream(conn)
	defer stream.Close()
	if err = stream.Request(link.OpOpen, args[0]); err == nil {
		err = stream.Await(context.Background(), nil, nil)
	}
	if err == nil {
		fmt.Fprintln(os.Stderr, "Paddock is asking the user to open this address in their browser.")
	}
	return err
}

func (n *network) forwardOffer(opener *link.Stream, request link.Request) error {
	n.servers.report() // a login's callback must be known by the time of the click
	stream, err := n.guest.ask(context.Background(), servicePatience, link.OpOpen, request.Args)
	if err != nil {
		return err
	}
	defer stream.Close()
	if err := stream.Await(context.Background(), nil, nil); err != nil {
		return err
	}
	return opener.Reply(nil)
}
