// Package egress is the relay: the only way out of a container. It passes
// connections to allowed hosts, and adds keys to requests for their own hosts.
package egress

import (
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"log/slog"
	"net"
	"net/http"
	"net/http/httputil"
	"slices"
	"time"

	"paddock/backend/link"
	"paddock/backend/secret"
)

// Grant is what one sandbox may reach. Its zero value reaches nothing.
type Grant struct {
	Sandbox string
	Hosts   []string // HOST or HOST:PORT
	Secrets []secret.Secret
}

func (g Grant) secretsFor(target Target) []secret.Secret {
	return slices.DeleteFunc(slices.Clone(g.Secrets), func(s secret.Secret) bool { return !target.in(s.Hosts) })
}

// Relay serves the sandboxes of one home.
type Relay struct {
	authority *authority
	dialer    *dialer
	transport *http.Transport
}

// New returns a Relay whose certificate authority is kept in folder. It never
// connects to ownPort on this computer, where Paddock's API listens.
func New(folder string, ownPort int) (*Relay, error) {
	authority, err := openAuthority(folder)
	if err != nil {
		return nil, err
	}
	dialer := &dialer{ownPort: ownPort, proxy: http.ProxyFromEnvironment}
	return &Relay{authority: authority, dialer: dialer, transport: &http.Transport{
		Proxy: dialer.proxy, DialContext: dialer.direct, ForceAttemptHTTP2: true, DisableCompression: true,
		IdleConnTimeout: 30 * time.Second, TLSHandshakeTimeout: 30 * time.Second, MaxIdleConnsPerHost: 16,
	}}, nil
}

// Environment sends a sandbox's programs through the relay and makes them trust it.
func Environment() []string {
	env := []string{"no_proxy=localhost,127.0.0.1,::1", "NO_PROXY=localhost,127.0.0.1,::1", "NODE_USE_ENV_PROXY=1", "NODE_EXTRA_CA_CERTS=" + link.ExtraCAs}
	for _, name := range []string{"http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"} {
		env = append(env, name+"=http://"+link.ProxyAddr)
	}
	for _, name := range []string{"SSL_CERT_FILE", "CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE", "GIT_SSL_CAINFO"} {
		env = append(env, name+"="+link.CABundle)
	}
	return env
}

// Authorities are the certificates that a sandbox should trust: the relay's and the computer's.
func (r *Relay) Authorities() []byte { return append(computerAuthorities(), r.authority.pem...) }

// Serve speaks HTTP proxy on conn until it ends. The grant is read anew for each request.
func (r *Relay) Serve(conn net.Conn, grant func() Grant) {
	serveOne(conn, func(w http.ResponseWriter, request *http.Request) {
		if request.Method == http.MethodConnect {
			r.connect(w, request, grant)
			return
		}
		target, address, err := ParseURL(request.URL.Scheme + "://" + request.URL.Host)
		if err != nil {
			http.Error(w, "Paddock's relay takes HTTP proxy requests only.", http.StatusBadRequest)
			return
		}
		r.forward(w, request, address.Scheme, target, grant())
	})
}

// admit decides about a target, and answers a refusal itself.
func admit(w http.ResponseWriter, target Target, grant Grant) bool {
	if target.in(grant.Hosts) || len(grant.secretsFor(target)) > 0 {
		return true
	}
	slog.Info("relay refused", "sandbox", grant.Sandbox, "host", target.String())
	http.Error(w, fmt.Sprintf("Paddock blocked %s: this sandbox reaches only its agent's API, the package registries and the hosts of its keys.", target), http.StatusForbidden)
	return false
}

func (r *Relay) connect(w http.ResponseWriter, request *http.Request, grant func() Grant) {
	target, err := ParseTarget(request.Host)
	if err != nil || target.Port == "" {
		http.Error(w, "CONNECT needs a host and a port.", http.StatusBadRequest)
		return
	}
	granted := grant()
	if !admit(w, target, granted) {
		return
	}
	// TLS is opened only where a key has to go in.
	if len(granted.secretsFor(target)) > 0 {
		if inside, err := takeOver(w); err == nil {
			r.intercept(inside, target, grant)
		}
		return
	}
	outside, err := r.dialer.tunnel(request.Context(), target)
	if err != nil {
		unreachable(w, target, err)
		return
	}
	inside, err := takeOver(w)
	if err != nil {
		outside.Close()
		return
	}
	link.Splice(inside, outside)
}

func (r *Relay) intercept(inside *bufferedConn, target Target, grant func() Grant) {
	const tlsHandshake = 0x16
	conn, scheme := net.Conn(inside), "http" // some clients tunnel plain HTTP too
	if first, err := inside.reader.Peek(1); err == nil && first[0] == tlsHandshake {
		conn, scheme = tls.Server(inside, &tls.Config{
			GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return r.authority.certify(target.Host) },
		}), "https"
	}
	serveOne(conn, func(w http.ResponseWriter, request *http.Request) { r.forward(w, request, scheme, target, grant()) })
}

// forward sends a request to target, whatever its own Host header says.
func (r *Relay) forward(w http.ResponseWriter, request *http.Request, scheme string, target Target, grant Grant) {
	if !admit(w, target, grant) {
		return
	}
	// "x:http://other/" would go out as it is, and there name another host.
	if request.URL.Opaque != "" {
		http.Error(w, "The request's target is not a path.", http.StatusBadRequest)
		return
	}
	var keys keyring
	if scheme == "https" || target.Host == ComputerHost {
		keys = grant.secretsFor(target)
	}
	// A server may answer while the request's body is still on its way.
	_ = http.NewResponseController(w).EnableFullDuplex()
	proxy := httputil.ReverseProxy{
		Transport: r.transport, FlushInterval: -1, ErrorLog: log.New(io.Discard, "", 0),
		Rewrite: func(p *httputil.ProxyRequest) {
			p.Out.URL.Scheme, p.Out.URL.Host, p.Out.Host = scheme, outsideHost(scheme, target), ""
			p.Out.URL.RawQuery = p.In.URL.RawQuery
			keys.insert(p.Out.Header)
		},
		ModifyResponse: keys.conceal,
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) {
			unreachable(w, target, fmt.Errorf("%s", keys.mask().Replace(err.Error())))
		},
	}
	proxy.ServeHTTP(interimWriter{w, keys}, request)
}

// outsideHost is the target as the computer names it.
func outsideHost(scheme string, target Target) string {
	if target.Host == ComputerHost {
		target.Host = "localhost"
	}
	if (scheme == "https" && target.Port == "443" || scheme == "http" && target.Port == "80") && net.ParseIP(target.Host) == nil {
		target.Port = ""
	}
	return target.String()
}

func unreachable(w http.ResponseWriter, target Target, err error) {
	http.Error(w, fmt.Sprintf("Paddock could not reach %s: %v", target, err), http.StatusBadGateway)
}
