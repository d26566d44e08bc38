package egress

import (
	"bufio"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"syscall"
	"time"
)

const dialTimeout = 30 * time.Second

// dialer makes the relay's outgoing connections.
type dialer struct {
	ownPort int
	proxy   func(*http.Request) (*url.URL, error) // the computer's own proxy
}

func (d *dialer) direct(ctx context.Context, network, address string) (net.Conn, error) {
	// Judged here, on the very address that is dialled, whatever name led to it.
	guard := func(_, address string, _ syscall.RawConn) error {
		dialled, err := netip.ParseAddrPort(address)
		if ip := dialled.Addr().Unmap(); err == nil && int(dialled.Port()) == d.ownPort && (ip.IsLoopback() || ip.IsUnspecified()) {
			return errors.New("no sandbox may use Paddock's own API")
		}
		return err
	}
	return (&net.Dialer{Timeout: dialTimeout, Control: guard}).DialContext(ctx, network, address)
}

// tunnel connects to target, through the computer's proxy if it has one for it.
func (d *dialer) tunnel(ctx context.Context, target Target) (net.Conn, error) {
	address := outsideHost("", target)
	proxy, err := d.proxy(&http.Request{URL: &url.URL{Scheme: "https", Host: address}})
	if err != nil {
		return nil, errors.New("this computer's proxy setting cannot be read")
	}
	if proxy == nil {
		return d.direct(ctx, "tcp", address)
	}
	via, _, err := ParseURL(proxy.Scheme + "://" + proxy.Host)
	if err != nil {
		return nil, errors.New("this computer's proxy is not an HTTP proxy")
	}
	conn, err := d.direct(ctx, "tcp", outsideHost("", via))
	if err != nil {
		return nil, err
	}
	if proxy.Scheme == "https" {
		conn = tls.Client(conn, &tls.Config{ServerName: proxy.Hostname()})
	}
	tunnel, err := askProxy(conn, proxy.User, address)
	if err != nil {
		conn.Close()
	}
	return tunnel, err
}

func askProxy(conn net.Conn, user *url.Userinfo, address string) (net.Conn, error) {
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: address}, Host: address, Header: http.Header{}}
	if user != nil {
		password, _ := user.Password()
		request.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
	}
	_ = conn.SetDeadline(time.Now().Add(dialTimeout))
	if err := request.Write(conn); err != nil {
		return nil, err
	}
	reader := bufio.NewReader(conn)
	response, err := http.ReadResponse(reader, request) //nolint:bodyclose // the body is the tunnel
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("this computer's proxy answered %d", response.StatusCode)
	}
	return &bufferedConn{conn, reader}, conn.SetDeadline(time.Time{})
}
