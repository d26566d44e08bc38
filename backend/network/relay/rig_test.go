package relay

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/net/http/httpproxy"

	"paddock/backend/api"
	"paddock/backend/link"
	"paddock/backend/network/secret"
	"paddock/backend/store"
)

const testKey = "made-up-key-0123456789"

var placeholder = secret.Placeholder("TEST_KEY")

// rig is a relay with a sandbox's end of a real link. Names are resolved and addresses
// dialled by the rig, which leads all that is not loopback to its own servers.
type rig struct {
	*testing.T
	relay         *Relay
	store         *store.Store
	guest         *link.Session
	client        *http.Client
	secure, plain *httptest.Server
	grant         atomic.Pointer[Grant]
	streams       atomic.Int32
	news          chan struct{}

	mu                       sync.Mutex
	addresses                map[string][]string // by name; others get publicAddress
	lookups, dialled, notice []string
	log                      []api.Activity
}

const publicAddress = "203.0.113.7"

func newRig(t *testing.T, upstream http.HandlerFunc) *rig {
	r := &rig{
		T: t, secure: httptest.NewUnstartedServer(upstream), plain: httptest.NewServer(upstream),
		news: make(chan struct{}, 1), addresses: map[string][]string{},
	}
	r.secure.EnableHTTP2 = true
	r.secure.StartTLS()
	t.Cleanup(r.secure.Close)
	t.Cleanup(r.plain.Close)
	r.allow(nil, "api.example.com")

	r.store = must(store.Open(filepath.Join(t.TempDir(), "db")))
	t.Cleanup(func() { r.store.Close() })
	for _, name := range []string{"box", "other"} {
		if err := r.store.SaveSandbox(store.Sandbox{Name: name}); err != nil {
			t.Fatal(err)
		}
	}
	r.relay = r.newRelay(t.TempDir())
	t.Cleanup(r.relay.Traffic.Flush)
	roots := x509.NewCertPool()
	roots.AddCert(r.secure.Certificate())
	roots.AppendCertsFromPEM(r.relay.authority.pem)
	r.relay.roots = func() *x509.CertPool { return roots }

	inner, outer := net.Pipe()
	service := must(link.ServiceEnd(outer))
	r.guest = must(link.GuestEnd(inner))
	t.Cleanup(service.Close)
	go service.Serve(func(stream *link.Stream, request link.Request) error {
		r.streams.Add(1)
		var to link.Destination
		err := json.Unmarshal(request.Args, &to)
		r.relay.Serve(stream.Pipe(), to, func() Grant { return *r.grant.Load() })
		return err
	})
	r.client = &http.Client{Transport: &http.Transport{
		Proxy:           http.ProxyURL(&url.URL{Scheme: "http", Host: link.ProxyAddr}),
		TLSClientConfig: &tls.Config{RootCAs: roots}, DisableCompression: true,
		DialContext: func(context.Context, string, string) (net.Conn, error) { return r.open(), nil },
	}}
	return r
}

func (r *rig) newRelay(folder string) *Relay {
	relay := must(New(Options{
		Folder: folder, Store: r.store, Forwarded: func(int) bool { return false },
		Log: func(entry api.Activity) { note(r, &r.log, entry) },
		Changed: func() {
			select {
			case r.news <- struct{}{}:
			default:
			}
		},
	}))
	relay.outside = outside{resolver: r, dial: r.dial, proxy: new(httpproxy.Config).ProxyFunc(), ownNetworks: func() []netip.Prefix {
		return prefixes("198.51.100.9/32")
	}}
	relay.Questions.burst = burst{joins: time.Hour}
	return relay
}

func note[T any](r *rig, list *[]T, item T) {
	r.mu.Lock()
	defer r.mu.Unlock()
	*list = append(*list, item)
}

// take empties one of the rig's lists.
func take[T any](r *rig, list *[]T) (taken []T) {
	r.mu.Lock()
	defer r.mu.Unlock()
	taken, *list = *list, nil
	return taken
}

func (r *rig) point(name string, addresses ...string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.addresses[name] = addresses
}

func (r *rig) LookupNetIP(_ context.Context, _, host string) (found []netip.Addr, err error) {
	note(r, &r.lookups, host)
	r.mu.Lock()
	defer r.mu.Unlock()
	addresses, pointed := r.addresses[host]
	if !pointed {
		addresses = []string{publicAddress}
	}
	for _, address := range addresses {
		found = append(found, netip.MustParseAddr(address))
	}
	if found == nil {
		return nil, &net.DNSError{Err: "no such host", Name: host}
	}
	return found, nil
}

func (r *rig) LookupSRV(_ context.Context, _, _, name string) (string, []*net.SRV, error) {
	note(r, &r.lookups, name)
	return "", []*net.SRV{{Target: "shard.example.com.", Port: 27017}}, nil
}

func (r *rig) LookupTXT(_ context.Context, name string) ([]string, error) {
	note(r, &r.lookups, name)
	return []string{"replicaSet=one"}, nil
}

// dial reaches 127.0.0.1 alone, whatever it is asked for.
func (r *rig) dial(ctx context.Context, network, address string) (net.Conn, error) {
	note(r, &r.dialled, address)
	switch host, port, _ := net.SplitHostPort(address); {
	case port == "443":
		address = r.secure.Listener.Addr().String()
	case host != "127.0.0.1" || port == "80":
		address = r.plain.Listener.Addr().String()
	}
	return new(net.Dialer).DialContext(ctx, network, address)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// allow makes the sandbox a throw-away with those hosts, which never asks.
func (r *rig) allow(hosts []string, keyHosts ...string) {
	r.grant.Store(&Grant{
		Mode: api.NetAsk, Registries: hosts, Secrets: []secret.Secret{{Secret: api.Secret{Env: "TEST_KEY", Hosts: keyHosts}, Value: testKey}},
	})
}

// become makes the sandbox "box", in that mode and with no key.
func (r *rig) become(mode api.NetMode) {
	r.grant.Store(&Grant{Sandbox: "box", Mode: mode})
	r.relay.Reconsider()
}

func (r *rig) rule(effect api.Verdict, host string) {
	must(r.relay.Rules.Put(api.HostRule{Sandbox: "box", Effect: effect, Host: host}))
}

func (r *rig) useProxy(proxy *url.URL) {
	r.relay.outside.proxy = func(*url.URL) (*url.URL, error) { return proxy, nil }
}

func (r *rig) open() net.Conn { return r.direct("") }

// direct is the connection of a program that knows nothing of proxies.
func (r *rig) direct(to link.Destination) *link.Pipe {
	pipe := must(r.guest.Open(link.OpRelay, to)).Pipe()
	pipe.Notice = func(text string) { note(r, &r.notice, text) }
	return pipe
}

// connect returns the inner end of a tunnel.
func (r *rig) connect(target string) net.Conn {
	r.Helper()
	conn, err := askProxy(r.open(), nil, target)
	if err != nil {
		r.Fatal(err)
	}
	return conn
}

// request carries the placeholder, and more headers as pairs of name and value.
func request(address string, headers ...string) *http.Request {
	request := must(http.NewRequest(http.MethodGet, address, nil))
	request.Header.Set("X-Key", placeholder)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	return request
}

type reply struct {
	status          int
	header, trailer http.Header
	body, issuer    string
}

func (r *rig) do(request *http.Request) reply {
	r.Helper()
	response, err := r.client.Do(request)
	if err != nil {
		r.Fatal(err)
	}
	defer response.Body.Close()
	got := reply{status: response.StatusCode, header: response.Header, body: string(must(io.ReadAll(response.Body)))}
	if got.trailer = response.Trailer; response.TLS != nil {
		got.issuer = response.TLS.PeerCertificates[0].Issuer.CommonName
	}
	return got
}

// witness says which host was asked and whether the key came, without echoing it.
func witness(w http.ResponseWriter, request *http.Request) {
	fmt.Fprintf(w, "%s key=%t", request.Host, request.Header.Get("X-Key") == testKey)
}

// onComputer is a loopback listener as a sandbox names it.
func onComputer(listener net.Listener) string {
	return must(ParseTarget(listener.Addr().String())).String()
}
