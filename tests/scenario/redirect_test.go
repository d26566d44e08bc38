package scenario

import (
	"fmt"
	"strings"
	"testing"
)

// dial connects with no proxy, and prints what comes of it.
const dial = `python3 -c 'import socket, sys
try: socket.create_connection((sys.argv[1], int(sys.argv[2]))).recv(1)
except ConnectionResetError: print("reset")' `

// The addresses are for documentation, and their cards are denied, so nothing is dialled.
func TestEveryConnectionMeetsTheRulesAndEveryPortIsFree(t *testing.T) {
	onBoth(t, func(t *testing.T, p person) {
		name := p.create(p.folder("app"))
		// The first comes at once, and must find the network ready.
		for _, target := range [][2]string{
			{"192.0.2.7", "192.0.2.7:45678"}, {"db.example", "db.example:45678"}, {"2001:db8::7", "[2001:db8::7]:45678"},
		} {
			program := p.background(name, dial+target[0]+" $((45000 + 678))")
			card := p.awaitApproval(name)
			equal(t, "the card", card.Subject, target[1])
			p.paddock("deny", card.ID)
			program.status()
			equal(t, "what the program got", program.stdout.String(), "reset\n")
			contains(t, program.stderr.String(), "Paddock blocked "+target[1], "the user denied it")
		}

		site := website(t)
		p.paddock("net", "allow", name, onComputer(site))
		printed, err := p.Feed(strings.NewReader(fmt.Sprintf(`from socket import *
for name in "localhost", "db.example":
    print(getaddrinfo(name, 80, AF_INET, SOCK_STREAM, 0, AI_ADDRCONFIG)[0][4][0][:4])
print(sorted(found[4][0] for found in getaddrinfo("localhost", 80, 0, SOCK_STREAM, 0, AI_ADDRCONFIG)))
servers = [create_server(("0.0.0.0", port)) for port in (80, 443, 5432, 6379, %d)]
outside = create_connection(("host.paddock.internal", %[1]d))
outside.sendall(b"GET / HTTP/1.0\r\n\r\n")
print(outside.makefile().read().split()[-1])
print(hex(int(open("/proc/self/status").read().split("CapBnd:")[1].split()[0], 16) & (1 << 12 | 1 << 13 | 1 << 21)))
`, site)), "paddock", "exec", "-i", name, "--", "python3")
		p.check(err)
		equal(t, "lookups, a host on a server's port, and NET_ADMIN, NET_RAW or SYS_ADMIN", printed,
			"127.\n198.\n['127.0.0.1', '::1']\nhello\n0x0\n")
	})
}
