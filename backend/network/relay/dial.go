package relay

import (
	"cmp"
	"context"
	"net"
	"net/netip"
	"net/url"
	"time"

	"golang.org/x/net/http/httpproxy"
)

const (
	dialTimeout = 30 * time.Second
	// An address that does not answer holds up the next for this long, as RFC 8305 advises.
	dialStagger  = 250 * time.Millisecond
	maxAddresses = 8
)

// resolver is the part of a net.Resolver that the relay uses.
type resolver interface {
	LookupNetIP(ctx context.Context, network, host string) ([]netip.Addr, error)
	LookupSRV(ctx context.Context, service, proto, name string) (string, []*net.SRV, error)
	LookupTXT(ctx context.Context, name string) ([]string, error)
}

// outside is the computer's network. Tests put their own in its place.
type outside struct {
	resolver    resolver
	dial        func(ctx context.Context, network, address string) (net.Conn, error)
	proxy       func(*url.URL) (*url.URL, error)
	ownNetworks func() []netip.Prefix
}

func realOutside() outside {
	return outside{
		resolver: net.DefaultResolver, dial: new(net.Dialer).DialContext,
		proxy: httpproxy.FromEnvironment().ProxyFunc(), ownNetworks: ownNetworks,
	}
}

// dialAny connects to the first of the places that answers, trying IPv4 and IPv6 in turn.
func (o outside) dialAny(ctx context.Context, places []place) (net.Conn, place, error) {
	type attempt struct {
		conn net.Conn
		at   place
		err  error
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	places = alternate(places)
	attempts := make(chan attempt)
	var first error
	for started, failed := 0, 0; failed < len(places); {
		if started < len(places) {
			go func(at place) {
				conn, err := o.dial(ctx, "tcp", at.String())
				select {
				case attempts <- attempt{conn, at, err}:
				case <-ctx.Done():
					if err == nil {
						conn.Close()
					}
				}
			}(places[started])
			started++
		}
		select {
		case a := <-attempts:
			if a.err == nil {
				return a.conn, a.at, nil
			}
			first, failed = cmp.Or(first, a.err), failed+1
		case <-time.After(dialStagger):
		case <-ctx.Done():
			return nil, place{}, cmp.Or(first, ctx.Err())
		}
	}
	return nil, place{}, first
}

func alternate(places []place) (ordered []place) {
	var families [2][]place
	for _, at := range places {
		family := 1
		if at.Addr().Is4() == places[0].Addr().Is4() {
			family = 0
		}
		families[family] = append(families[family], at)
	}
	for i := range places {
		for _, family := range families {
			if i < len(family) && len(ordered) < maxAddresses {
				ordered = append(ordered, family[i])
			}
		}
	}
	return ordered
}
