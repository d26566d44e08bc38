package port

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"paddock/backend/api"
)

const maxAddress = 8 << 10

// Page is a web address that a sandbox wants opened on the computer.
type Page struct {
	Address string
	Host    string
	// Callback is the port on localhost that a login comes back to, or 0.
	Callback int
	// own is the port of an address that is itself on localhost, or 0.
	own int
}

// ParsePage accepts http and https alone, and nothing that could disguise where it leads.
func ParsePage(address string) (Page, error) {
	parsed, err := url.Parse(address)
	odd := strings.ContainsFunc(address, func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune("\"\\<>`", r) })
	if err != nil || odd || len(address) > maxAddress || parsed.Scheme != "http" && parsed.Scheme != "https" ||
		!plainHost(parsed.Hostname()) || parsed.User != nil {
		return Page{}, api.Errorf(api.CodeInvalid,
			"Paddock opens only http and https addresses, of up to 8 KB, with a plain host, no login and special characters escaped.").
			Then("Tell the user what to open instead.")
	}
	page := Page{Address: address, Host: parsed.Host, own: localPort(parsed)}
	for _, name := range []string{"redirect_uri", "redirect_url", "redirect", "callback", "callback_url"} {
		if back, err := url.Parse(parsed.Query().Get(name)); err == nil {
			page.Callback = cmp.Or(page.Callback, localPort(back))
		}
	}
	return page, nil
}

// Reason tells the person what opening the page means.
func (p Page) Reason() string {
	reason := fmt.Sprintf("It opens %s in your browser, outside the sandbox and its network rules.", p.Host)
	if p.Callback != 0 {
		reason += fmt.Sprintf(" The login comes back to this sandbox on port %d, and is kept in its home.", p.Callback)
	}
	return reason
}

// plainHost is false for a host that a browser would read as another, such as 127.1 or one in full-width letters.
func plainHost(host string) bool {
	if address, err := netip.ParseAddr(host); err == nil {
		return address.Zone() == ""
	}
	host = strings.TrimSuffix(strings.ToLower(host), ".")
	last := host[strings.LastIndexByte(host, '.')+1:]
	number := strings.Trim(last, "0123456789") == "" || strings.HasPrefix(last, "0x")
	return !number && !strings.ContainsFunc(host, func(r rune) bool { return r > '~' || r == '%' })
}

// localPort is the port of an address on localhost, or 0 for any other.
func localPort(address *url.URL) int {
	host := strings.TrimSuffix(strings.ToLower(address.Hostname()), ".")
	literal, _ := netip.ParseAddr(host)
	if host != "localhost" && !strings.HasSuffix(host, ".localhost") && !literal.Unmap().IsLoopback() && !literal.IsUnspecified() {
		return 0
	}
	port, _ := strconv.ParseUint(cmp.Or(address.Port(), map[string]string{"http": "80", "https": "443"}[address.Scheme]), 10, 16)
	return int(port)
}

// Prepare runs on the person's click. It makes the ports that a page needs lead
// to this sandbox, and returns the address to open: the same, unless the page
// is the sandbox's own and its port has another number on the computer.
func (s *Sandbox) Prepare(page Page) (address string, err error) {
	address = page.Address
	err = s.change(func() error {
		if v := s.servers[page.Callback]; v != nil {
			if err := v.claim(); err != nil {
				return err
			}
		}
		if page.own == 0 {
			return nil
		}
		v := s.servers[page.own]
		if v == nil {
			return api.Errorf(api.CodeConflict,
				"Nothing listens on port %d in the sandbox, so that address would open a program of this computer's.", page.own).
				Then("Dismiss it, or try again once the server has started.")
		}
		if v.listener == nil {
			if err := v.forward(); err != nil {
				return err
			}
		}
		if parsed, _ := url.Parse(address); v.listener.port != page.own {
			parsed.Host = net.JoinHostPort(parsed.Hostname(), strconv.Itoa(v.listener.port))
			address = parsed.String()
		}
		return nil
	})
	return address, err
}

// claim gives a server its own number on the computer. Another sandbox's that has it moves.
func (v *server) claim() error {
	holder := v.sandbox.table.byHostPort[v.Port]
	if holder == v {
		return nil
	}
	if holder != nil {
		holder.shut(false)
		defer holder.forward() //nolint:errcheck // its reason says what failed
	}
	if v.open(v.Port) != nil {
		return api.Errorf(api.CodeConflict, "The login comes back to port %d, which a program on this computer has.", v.Port).
			Then("Close that program and open the address again, or start the login anew.")
	}
	return nil
}
