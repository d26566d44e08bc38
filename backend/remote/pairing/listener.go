package pairing

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"io"
	"log"
	"log/slog"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/net/netutil"

	"paddock/backend/api"
	"paddock/backend/remote/resumable"
)

const (
	pairPath       = "/v1/pair"
	maxConnections = 1024
	// A stranger holds a connection for no longer than this.
	greetingTimeout = 10 * time.Second
)

var errTooMany = api.Errorf(api.CodeUnavailable, "The server has had too many failed attempts from this address.").
	Then("Wait a minute, and try again.")

// exchange is the call that redeems a pairing URL, and its answer.
type exchange struct {
	Token string `json:"token"`
	Name  string `json:"name,omitempty"`
}

// Admit serves a device that has shown its token, until its connection is lost.
type Admit func(authorized context.Context, w http.ResponseWriter, request *http.Request, device string) error

// Listener is the TLS port of a server. It pairs devices and admits them, and serves nothing else.
type Listener struct {
	store       *Store
	tcp         net.Listener
	certificate tls.Certificate
	limiter     limiter
}

// Listen opens the TLS port at an address, with the certificate that is kept beside the store.
func Listen(store *Store, address string) (*Listener, error) {
	if store.damage != nil {
		return nil, store.damage
	}
	certificate, err := loadCertificate(filepath.Join(filepath.Dir(store.path), "server.pem"))
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, api.Errorf(api.CodeUnavailable, "Paddock cannot listen on %.80q: %v.", address, err).
			Then("Choose a free port on one of this computer's addresses, like :7443.")
	}
	return &Listener{store: store, tcp: listener, certificate: certificate}, nil
}

// Address is where the listener listens.
func (l *Listener) Address() string { return l.tcp.Addr().String() }

// Close takes no more connections.
func (l *Listener) Close() { l.tcp.Close() }

// Serve answers until the listener is closed.
func (l *Listener) Serve(admit Admit) error {
	server := &http.Server{
		ReadTimeout: greetingTimeout, WriteTimeout: greetingTimeout, MaxHeaderBytes: 8 << 10,
		ErrorLog: log.New(io.Discard, "", 0), // or every port scan would fill the log
		Handler: http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			if err := l.answer(w, request, admit); err != nil {
				refuse(w, request, err)
			}
		}),
	}
	server.SetKeepAlivesEnabled(false)
	config := &tls.Config{Certificates: []tls.Certificate{l.certificate}, MinVersion: tls.VersionTLS13}
	return server.Serve(tls.NewListener(netutil.LimitListener(l.tcp, maxConnections), config))
}

func (l *Listener) answer(w http.ResponseWriter, request *http.Request, admit Admit) error {
	caller := callerOf(request.RemoteAddr)
	if request.Method == http.MethodPost && request.URL.Path == pairPath {
		var asked, given exchange
		_ = json.NewDecoder(io.LimitReader(request.Body, 4<<10)).Decode(&asked) // what cannot be read is a wrong token
		err := l.limiter.attempt(caller, func() (err error) {
			given.Token, err = l.store.redeem(asked.Token, asked.Name)
			return err
		})
		if err == nil {
			_ = json.NewEncoder(w).Encode(given) // the caller may be gone
		}
		return err
	}
	// A token is too long to guess, so a right one passes whatever others behind its address have tried.
	id, authorized, leave, err := l.store.authenticate(strings.TrimPrefix(request.Header.Get("Authorization"), "Bearer "))
	switch {
	case errors.Is(err, errRevoked):
		return err
	case err != nil:
		return l.limiter.attempt(caller, func() error { return err })
	}
	defer leave()
	if request.URL.Path != resumable.Path {
		return api.Errorf(api.CodeForbidden, "This port serves Paddock's own devices alone.").
			Then("Call the service on your computer, which forwards.")
	}
	return admit(authorized, w, request, id)
}

func refuse(w http.ResponseWriter, request *http.Request, err error) {
	failure, status := api.AsError(err), http.StatusForbidden
	switch {
	case errors.Is(err, errTooMany):
		status = http.StatusTooManyRequests
		w.Header().Set("Retry-After", "60")
	case failure.Code == api.CodeUnauthorized:
		status = http.StatusUnauthorized
		slog.Warn("a device was refused", "from", request.RemoteAddr, "why", failure.Message)
	}
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(failure) // the caller may be gone
}
