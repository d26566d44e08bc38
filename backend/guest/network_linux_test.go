package guest

import (
	"fmt"
	"net"
	"os"
	"slices"
	"strconv"
	"testing"
)

func TestBothWaysOfListingFindAListenerAndItsOwner(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	for way, sockets := range map[string][]socket{"kernel": listeningSockets(), "/proc": allSockets()} {
		at := slices.IndexFunc(sockets, func(s socket) bool { return s.listening && s.local.String() == listener.Addr().String() })
		if at < 0 || socketOwners()[sockets[at].inode] != strconv.Itoa(os.Getpid()) {
			t.Errorf("%s: at %d of %d", way, at, len(sockets))
		}
	}
}

func TestPortsAreGuessedFromWhatMentionsTheName(t *testing.T) {
	for text, want := range map[string]string{
		"ssh\x00-p\x002222\x00git@db.example": "[2222]", "DATABASE_URL=postgres://u@db.example:6544/app2": "[6544]",
		"nc\x00other.example\x009999": "[]", "x db.example 99999 80 80": "[80]",
	} {
		if got := fmt.Sprint(addMentions(nil, text, "db.example")); got != want {
			t.Errorf("%q: got %s", text, got)
		}
	}
}

func TestStandInsAreKeptAndThenReused(t *testing.T) {
	var n names
	first := n.admit("first.example", nil)
	for i := range 1<<16 - 2 {
		if address := n.admit(fmt.Sprint("name", i), nil); address == first || !standIns.Contains(address) {
			t.Fatal(i, address)
		}
	}
	if n.admit("first.example", nil) != first || n.admit("new.example", nil) != first || n.admit("first.example", nil) == first {
		t.Error("an address must stand for one name at a time")
	}
}
