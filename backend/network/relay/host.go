package relay

import (
	"net"
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"paddock/backend/api"
	"paddock/backend/link"
	"paddock/backend/text/lazyregexp"
)

// ComputerHost is the computer's own loopback, as a sandbox names it.
const ComputerHost = link.ComputerHost

var (
	hostName = lazyregexp.New(`^[a-z0-9_-]+(\.[a-z0-9_-]+)*$`)
	// Some resolvers and proxies read 127.1 or 0x7f000001 as an address.
	endsInNumber = lazyregexp.New(`(^|\.)([0-9]+|0x[0-9a-f]*)$`)
)

// Target is a host and a port, in their normal form. With no port it stands for 80 and 443.
type Target struct{ Host, Port string }

// ParseTarget reads HOST or HOST:PORT. Every name of the loopback becomes ComputerHost.
func ParseTarget(text string) (Target, error) {
	host, port, err := net.SplitHostPort(text)
	if err != nil {
		host, port = strings.Trim(text, "[]"), ""
	}
	host = strings.TrimSuffix(strings.ToLower(host), ".")
	address, notAddress := netip.ParseAddr(host)
	number, notPort := strconv.ParseUint(port, 10, 16)
	isName := notAddress != nil && hostName().MatchString(host) && !endsInNumber().MatchString(host)
	if len(host) > 253 || notAddress != nil && !isName || address.Zone() != "" || port != "" && (notPort != nil || number == 0) {
		return Target{}, api.Errorf(api.CodeInvalid, "%.80q is not a host.", text).Then("Write one like api.example.com or api.example.com:8443.")
	}
	if address = address.Unmap(); !isName {
		host = address.String()
	}
	if host == "localhost" || address == netip.IPv6Loopback() || address == netip.AddrFrom4([4]byte{127, 0, 0, 1}) {
		host = ComputerHost
	}
	if port != "" {
		port = strconv.FormatUint(number, 10)
	}
	return Target{host, port}, nil
}

// ParseURL reads an http or https address of the computer's. It returns where
// that leads, and the address as a sandbox must write it, without any password.
func ParseURL(text string) (Target, *url.URL, error) {
	address, err := url.Parse(strings.TrimSpace(text))
	if err != nil || len(text) > 2048 || address.Scheme != "http" && address.Scheme != "https" || address.Host == "" {
		return Target{}, nil, api.Errorf(api.CodeInvalid, "%.80q is not a web address.", text).Then("Write one like https://gateway.example.com.")
	}
	target, err := ParseTarget(address.Host)
	if err != nil {
		return Target{}, nil, err
	}
	if target.Host == ComputerHost {
		address.Host = target.String()
	}
	if target.Port == "" {
		target.Port = map[string]string{"http": "80", "https": "443"}[address.Scheme]
	}
	address.User = nil
	return target, address, nil
}

func (t Target) String() string {
	if t.Port == "" {
		return t.Host
	}
	return net.JoinHostPort(t.Host, t.Port)
}

// in reports whether one of the HOST[:PORT] entries covers t.
func (t Target) in(entries []string) bool {
	for _, entry := range entries {
		rule, err := ParseTarget(entry)
		if err == nil && pattern(rule).covers(t, api.Allow) {
			return true
		}
	}
	return false
}

// outsideHost is the target as the computer names it.
func outsideHost(scheme string, target Target) string {
	if target.Host == ComputerHost {
		target.Host = "localhost"
	}
	if (scheme == "https" && target.Port == "443" || scheme == "http" && target.Port == "80") && !strings.Contains(target.Host, ":") {
		target.Port = ""
	}
	return target.String()
}
