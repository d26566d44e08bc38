package relay

import (
	"bufio"
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"sync"
	"time"

	"paddock/backend/link"
	"paddock/backend/text/lazyregexp"
)

// serveProxy answers a program that speaks to an HTTP proxy.
func (v *visit) serveProxy(w http.ResponseWriter, request *http.Request) {
	if request.Method != http.MethodConnect {
		target, address, err := ParseURL(request.URL.Scheme + "://" + request.URL.Host)
		if err != nil {
			http.Error(w, "Paddock's relay takes HTTP proxy requests only.", http.StatusBadRequest)
			return
		}
		v.forward(w, request, origin{address.Scheme, target})
		return
	}
	target, err := ParseTarget(request.Host)
	if err != nil || target.Port == "" {
		http.Error(w, "CONNECT needs a host and a port.", http.StatusBadRequest)
		return
	}
	outside, err := v.open(request.Context(), target)
	if err != nil {
		status, text := explain(target, err)
		v.pipe.Tell(text)
		fail(w, request, status, text)
	} else if inside, err := takeOver(w); err == nil {
		v.join(inside, outside, target)
	}
}

// serveDirect carries a connection that a program made with no proxy, to a name or an address.
func (v *visit) serveDirect(to link.Destination) {
	target, err := ParseTarget(string(to))
	if err != nil || target.Port == "" {
		v.pipe.Abort()
		return
	}
	inside := &bufferedConn{v.pipe, bufio.NewReader(v.pipe)}
	ctx, stop := v.untilClientLeaves(inside)
	var outside net.Conn
	// Few proxies tunnel to port 80, so its requests go to them as requests.
	if via, _ := v.upstream("http", target); target.Port == "80" && speaksHTTP(via) {
		err = v.admit(ctx, target)
	} else {
		outside, err = v.open(ctx, target)
	}
	stop()
	if err == nil {
		v.join(inside, outside, target)
		return
	}
	status, text := explain(target, err)
	v.pipe.Tell(text)
	_ = inside.SetReadDeadline(time.Now().Add(firstWords))
	if start, _ := inside.reader.Peek(len("OPTIONS /")); !requestLine().Match(start) {
		v.pipe.Abort()
		return
	}
	writeFailure(inside, status, text)
	inside.Close()
}

// How long a refused client has to show that it speaks HTTP. Others wait for the server to speak.
const firstWords = 500 * time.Millisecond

var requestLine = lazyregexp.New(`^[A-Z]{3,7} /`)

// untilClientLeaves reads ahead, to notice a client that gives up while it waits. After stop, inside is free to read.
func (v *visit) untilClientLeaves(inside *bufferedConn) (ctx context.Context, stop func()) {
	ctx, cancel := context.WithCancel(v.ctx)
	var reading sync.WaitGroup
	reading.Go(func() {
		if _, err := inside.reader.Peek(inside.reader.Size()); err != nil {
			cancel()
		}
	})
	return ctx, func() {
		cancel()
		_ = inside.SetReadDeadline(time.Unix(1, 0))
		reading.Wait()
		_ = inside.SetReadDeadline(time.Time{})
	}
}

// open admits a target, and connects to it unless a key is for it: then each request connects.
func (v *visit) open(waiting context.Context, target Target) (net.Conn, error) {
	if err := v.admit(waiting, target); err != nil || len(v.grant().secretsFor(target)) > 0 {
		return nil, err
	}
	via, err := v.upstream("https", target)
	if err != nil {
		return nil, err
	}
	// Not under waiting, which a client ends by a half-close too.
	return v.dial(v.ctx, target, via, false)
}

// join passes bytes as they are. With no connection outside it reads the requests, and only then opens TLS.
func (v *visit) join(inside *bufferedConn, outside net.Conn, target Target) {
	if outside != nil {
		link.Splice(inside, outside)
		return
	}
	const tlsHandshake = 0x16
	conn, to := net.Conn(inside), origin{"http", target} // some clients tunnel plain HTTP too
	if first, err := inside.reader.Peek(1); err == nil && first[0] == tlsHandshake && len(v.grant().secretsFor(target)) > 0 {
		conn, to.scheme = tls.Server(inside, &tls.Config{
			NextProtos:     []string{"h2", "http/1.1"},
			GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return v.authority.certify(target.Host) },
		}), "https"
	}
	serveOne(conn, func(w http.ResponseWriter, request *http.Request) { v.forward(w, request, to) })
}
