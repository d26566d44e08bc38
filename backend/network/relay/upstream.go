package relay

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/proxy"

	"paddock/backend/api"
)

// upstream is the computer's own proxy for a target, or nil.
func (r *Relay) upstream(scheme string, target Target) (*url.URL, error) {
	if classOfHost(target.Host) == loopback || strings.HasSuffix(target.Host, ".localhost") {
		return nil, nil
	}
	via, err := r.outside.proxy(&url.URL{Scheme: scheme, Host: outsideHost("", target)})
	if err != nil {
		return nil, errors.New("this computer's proxy setting cannot be read") // its own words could quote a password
	}
	return via, nil
}

func speaksHTTP(via *url.URL) bool {
	return via != nil && (via.Scheme == "http" || via.Scheme == "https")
}

// dialProxy connects to the computer's proxy, which the person chose, wherever it is.
func (r *Relay) dialProxy(ctx context.Context, via *url.URL) (net.Conn, error) {
	port := cmp.Or(via.Port(), map[string]string{"http": "80", "https": "443"}[via.Scheme], "1080")
	conn, err := r.outside.dial(ctx, "tcp", net.JoinHostPort(via.Hostname(), port))
	if err != nil {
		return nil, fmt.Errorf("this computer's proxy does not answer: %w", err)
	}
	return conn, nil
}

// tunnel connects to a target through the computer's proxy.
func (r *Relay) tunnel(ctx context.Context, via *url.URL, target Target) (tunnel net.Conn, err error) {
	conn, err := r.dialProxy(ctx, via)
	if err != nil {
		return nil, err
	}
	_ = conn.SetDeadline(time.Now().Add(dialTimeout))
	switch address := outsideHost("", target); via.Scheme {
	case "http":
		tunnel, err = askProxy(conn, via.User, address)
	case "https":
		tunnel, err = askProxy(tls.Client(conn, &tls.Config{ServerName: via.Hostname(), RootCAs: r.roots()}), via.User, address)
	default:
		var socks proxy.Dialer
		if socks, err = proxy.FromURL(via, dialled{conn}); err == nil {
			tunnel, err = socks.Dial("tcp", address)
		}
	}
	if err != nil {
		conn.Close()
		return nil, err
	}
	return tunnel, conn.SetDeadline(time.Time{})
}

// dialled is a dialer whose connection is made already.
type dialled struct{ conn net.Conn }

func (d dialled) Dial(string, string) (net.Conn, error) { return d.conn, nil }

func askProxy(conn net.Conn, user *url.Userinfo, address string) (net.Conn, error) {
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: address}, Host: address, Header: http.Header{}}
	if user != nil {
		password, _ := user.Password()
		request.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
	}
	if err := request.Write(conn); err != nil {
		return nil, err
	}
	reader := bufio.NewReader(conn)
	response, err := http.ReadResponse(reader, request) //nolint:bodyclose // the body is the tunnel
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("this computer's proxy answered %.300s", response.Status)
	}
	return &bufferedConn{conn, reader}, nil
}

// CarriesKeys reports whether keys would be sent to a port of this computer: a key is for it, or the computer's proxy is on it.
func CarriesKeys(port int, keys []api.Secret) bool {
	target := Target{ComputerHost, strconv.Itoa(port)}
	if via, _ := realOutside().proxy(&url.URL{Scheme: "https", Host: "example.com"}); via != nil && target.in([]string{via.Host}) {
		return true
	}
	return slices.ContainsFunc(keys, func(key api.Secret) bool { return target.in(key.Hosts) })
}
