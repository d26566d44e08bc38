package relay

import (
	"context"
	"crypto/tls"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"slices"
	"sync"
	"time"
)

// origin is where a request goes.
type origin struct {
	scheme string
	target Target
}

// A ReverseProxy drops these, as a website's own proxy should. Here they are the program's own.
var forwardingHeaders = []string{"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto"}

// forward sends a request to its origin, whatever its own Host header says.
func (v *visit) forward(w http.ResponseWriter, request *http.Request, to origin) {
	// "x:http://other/" would go out as it is, and there name another host.
	if request.URL.Opaque != "" {
		http.Error(w, "The request's target is not a path.", http.StatusBadRequest)
		return
	}
	done, room := v.requests.begin(v.grant().Sandbox)
	if !room {
		http.Error(w, tooManyRequests, http.StatusServiceUnavailable)
		return
	}
	defer done()
	var keys keyring
	failed := func(w http.ResponseWriter, _ *http.Request, err error) {
		status, text := explain(to.target, err)
		fail(w, request, status, keys.mask(text))
	}
	err := v.admit(request.Context(), to.target)
	var transport *http.Transport
	if err == nil {
		transport, err = v.transportTo(to)
	}
	if err != nil {
		failed(w, request, err)
		return
	}
	if to.scheme == "https" || to.target.Host == ComputerHost {
		keys = newKeyring(v.grant().secretsFor(to.target))
	}
	// A server may answer while the request's body is still on its way.
	_ = http.NewResponseController(w).EnableFullDuplex()
	proxy := httputil.ReverseProxy{
		Transport: transport, FlushInterval: -1, ErrorLog: log.New(io.Discard, "", 0), BufferPool: &buffers,
		Rewrite: func(p *httputil.ProxyRequest) {
			p.Out.URL.Scheme, p.Out.URL.Host, p.Out.Host = to.scheme, outsideHost(to.scheme, to.target), ""
			p.Out.URL.RawQuery = p.In.URL.RawQuery
			for _, name := range forwardingHeaders {
				if values, sent := p.In.Header[name]; sent {
					p.Out.Header[name] = slices.Clone(values)
				}
			}
			keys.insert(p.Out.Header)
		},
		ModifyResponse: keys.conceal, ErrorHandler: failed,
	}
	// The proxy panics when a reply breaks off. A reply that ends with its connection would look whole after a clean close.
	whole := false
	defer func() {
		if !whole && request.ProtoMajor == 1 {
			v.pipe.Abort()
		}
	}()
	proxy.ServeHTTP(interimWriter{w, &keys}, request)
	whole = true
}

// transportTo keeps a visit's connections to itself, since each was vetted for its sandbox's rules alone.
func (v *visit) transportTo(to origin) (*http.Transport, error) {
	v.state.Lock()
	defer v.state.Unlock()
	if v.origin == to {
		return v.transport, nil
	}
	via, err := v.upstream(to.scheme, to.target)
	if err != nil {
		return nil, err
	}
	if v.transport != nil {
		v.transport.CloseIdleConnections()
	}
	bare := to.scheme == "http" && speaksHTTP(via)
	v.origin, v.transport = to, &http.Transport{
		DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
			conn, err := v.dial(ctx, to.target, via, bare)
			if err != nil {
				return nil, err
			}
			return drainOnWriteError(conn), nil
		},
		ForceAttemptHTTP2: true, DisableCompression: true, IdleConnTimeout: 90 * time.Second, TLSHandshakeTimeout: dialTimeout,
	}
	if to.scheme == "https" || bare && via.Scheme == "https" {
		v.transport.TLSClientConfig = &tls.Config{RootCAs: v.roots()}
	}
	if bare {
		v.transport.Proxy = http.ProxyURL(via)
	}
	return v.transport, nil
}

// bufferPool lends the buffers that replies are copied through. Large ones make for few frames on the link.
type bufferPool struct{ pool sync.Pool }

type buffer [256 << 10]byte

var buffers = bufferPool{sync.Pool{New: func() any { return new(buffer) }}}

func (p *bufferPool) Get() []byte     { return p.pool.Get().(*buffer)[:] }
func (p *bufferPool) Put(used []byte) { p.pool.Put((*buffer)(used)) }
