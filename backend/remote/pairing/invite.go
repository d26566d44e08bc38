package pairing

import (
	"cmp"
	"net"
	"net/netip"
	"os"
	"slices"
	"strings"
	"time"

	"paddock/backend/api"
)

const urlLifetime = 10 * time.Minute

// Invite makes a pairing URL for one device.
func (l *Listener) Invite(request api.Invite) (api.Invitation, error) {
	address, others, err := urlAddress(l.Address(), request, ownAddresses())
	if err != nil {
		return api.Invitation{}, err
	}
	expires := time.Now().UTC().Add(cmp.Or(time.Duration(request.Seconds)*time.Second, urlLifetime))
	token, err := l.store.invite(expires)
	pairingURL := URL{Address: address, Token: token, Fingerprint: digest(l.certificate.Certificate[0])}
	return api.Invitation{Link: pairingURL.String(), ExpiresAt: expires, Others: others}, err
}

// urlAddress says where a device finds a listener. For one that listens on all addresses it is a guess among own.
func urlAddress(listening string, request api.Invite, own []string) (address string, others []string, err error) {
	host, port, _ := net.SplitHostPort(listening)
	switch _, _, noPort := net.SplitHostPort(request.Address); {
	case noPort == nil:
		return request.Address, nil, checkAddress(request.Address)
	case request.Address != "":
		host = strings.Trim(request.Address, "[]")
	case net.ParseIP(host).IsUnspecified():
		at := max(0, slices.Index(own, request.Hint))
		host, others = own[at], slices.Delete(slices.Clone(own), at, at+1)
	}
	address = net.JoinHostPort(host, port)
	return address, others, checkAddress(address)
}

// ownAddresses lists this computer's addresses, the likeliest first, and at least one.
func ownAddresses() (list []string) {
	routes, _ := os.ReadFile("/proc/net/route")
	interfaces, _ := net.Interfaces()
	var ranked [4][]string
	for _, it := range interfaces {
		addresses, _ := it.Addrs()
		prefixes := []string{"docker", "podman", "cni", "veth", "br-", "virbr"}
		bridge := slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(it.Name, prefix) })
		for _, address := range addresses {
			prefix, _ := netip.ParsePrefix(address.String())
			if !prefix.Addr().IsGlobalUnicast() || bridge || it.Flags&net.FlagUp == 0 {
				continue
			}
			rank := 0
			if !strings.Contains(string(routes), "\n"+it.Name+"\t00000000\t") { // the default route
				rank += 2
			}
			if prefix.Addr().Is6() {
				rank++
			}
			ranked[rank] = append(ranked[rank], prefix.Addr().String())
		}
	}
	if list = slices.Concat(ranked[:]...); len(list) == 0 {
		return []string{"127.0.0.1"}
	}
	return list
}
