package egress

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync/atomic"
	"testing"

	"paddock/backend/api"
	"paddock/backend/link"
	"paddock/backend/secret"
)

const testKey = "made-up-key-0123456789"

var placeholder = secret.Placeholder("TEST_KEY")

// rig is a relay with a sandbox's end of a real link. Every name leads to its own servers.
type rig struct {
	*testing.T
	relay         *Relay
	guest         *link.Session
	client        *http.Client
	secure, plain *httptest.Server
	grant         atomic.Pointer[Grant]
	streams       atomic.Int32
}

func newRig(t *testing.T, upstream http.HandlerFunc) *rig {
	r := &rig{T: t, secure: httptest.NewUnstartedServer(upstream), plain: httptest.NewServer(upstream)}
	r.secure.EnableHTTP2 = true
	r.secure.StartTLS()
	t.Cleanup(r.secure.Close)
	t.Cleanup(r.plain.Close)
	r.allow(nil, "api.example.com")

	r.relay = must(New(t.TempDir(), 0))
	roots := x509.NewCertPool()
	roots.AddCert(r.secure.Certificate())
	roots.AppendCertsFromPEM(r.relay.authority.pem)
	r.useProxy(nil)
	r.relay.transport.TLSClientConfig = &tls.Config{RootCAs: roots}
	r.relay.transport.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		switch host, port, _ := net.SplitHostPort(address); {
		case host == "localhost" || host == "127.0.0.1":
		case port == "443":
			address = r.secure.Listener.Addr().String()
		default:
			address = r.plain.Listener.Addr().String()
		}
		return r.relay.dialer.direct(ctx, network, address)
	}
	t.Cleanup(r.relay.transport.CloseIdleConnections)

	inner, outer := net.Pipe()
	service := must(link.ServiceEnd(outer))
	r.guest = must(link.GuestEnd(inner))
	t.Cleanup(service.Close)
	go service.Serve(func(stream *link.Stream, _ link.Request) error {
		r.streams.Add(1)
		r.relay.Serve(stream.Conn(), func() Grant { return *r.grant.Load() })
		return nil
	})
	r.client = &http.Client{Transport: &http.Transport{
		Proxy: http.ProxyURL(&url.URL{Scheme: "http", Host: link.ProxyAddr}), TLSClientConfig: &tls.Config{RootCAs: roots}, DisableCompression: true,
		DialContext: func(context.Context, string, string) (net.Conn, error) { return r.open(), nil },
	}}
	return r
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (r *rig) allow(hosts []string, keyHosts ...string) {
	r.grant.Store(&Grant{Hosts: hosts, Secrets: []secret.Secret{{Secret: api.Secret{Env: "TEST_KEY", Hosts: keyHosts}, Value: testKey}}})
}

func (r *rig) useProxy(proxy *url.URL) {
	r.relay.dialer.proxy, r.relay.transport.Proxy = http.ProxyURL(proxy), http.ProxyURL(proxy)
}

func (r *rig) open() net.Conn { return must(r.guest.Open(link.OpRelay, nil)).Conn() }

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
