package net

import (
	"fmt"
	"net"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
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
	// The command line, and after a bar its variables.
	for text, want := range map[string]string{
		"ssh\x00-p\x002222\x00git@db.example": "[2222]", "mysql -h db.example -P3307": "[3307]", "psql 'host=db.example port=6544'": "[6544]",
		"nc -w 30 db.example 9999": "[9999]", `connect(("db.example", 7001)); connect(7002, "db.example")`: "[7001 7002]",
		"app|DATABASE_URL=postgres://u@db.example:6544/app2 PORT=3000": "[6544]", "psql|PGHOST=db.example PGPORT=6544 APP_PORT=3000": "[6544]",
		"nc other.example 9999": "[]", "nc db.example 99999": "[]",
		// A server's own port stays free.
		"sh -c DB=postgres://db.example:6544/app PORT=3000 node app.js": "[6544]", "app --port 3000 --db redis://db.example/25": "[]",
		"sh -c DB_HOST=db.example PORT=3000 node app.js": "[]", "app|HOST=db.example PORT=3000": "[]",
	} {
		command, variables, _ := strings.Cut(text, "|")
		if got := fmt.Sprint(addMentions(nil, command, strings.Fields(variables), "db.example")); got != want {
			t.Errorf("%q: got %s", text, got)
		}
	}
}

func TestOneScanFindsTheClientsOfABurst(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	dial := func() [2]netip.AddrPort {
		conn, err := net.Dial("tcp", listener.Addr().String())
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { conn.Close() })
		return [2]netip.AddrPort{addrPort(conn.LocalAddr()), addrPort(conn.RemoteAddr())}
	}
	var c clients
	first, second, self := dial(), dial(), strconv.Itoa(os.Getpid())
	c.find(first)
	fresh := time.Now().Add(time.Hour)
	if c.scanned = fresh; c.find(second) != self || !c.scanned.Equal(fresh) {
		t.Error("a connection of the same burst took a scan of its own")
	}
	if c.find(dial()) != self {
		t.Error("a later connection was not found")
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
