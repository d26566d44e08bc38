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

var errTooMany = api.Errorf(api.CodeUnavailable, "The server has had too many failed attempts from this address.").Then("Wait a minute, and try again.")

// exchange is the call that redeems a link, and its answer.
type exchange struct {
	Token string `json:"token"`
	Name  string `json:"name,omitempty"`
}

// Admit serves a device that has shown its token, until its connection is lost.
type Admit func(welcome context.Context, w http.ResponseWriter, request *http.Request, device string) error

// Door is the TLS port of a server. It pairs devices and admits them, and serves nothing else.
type Door struct {
	book        *Book
	listener    net.Listener
	certificate tls.Certificate
	limiter     limiter
}

// Listen opens the door at an address, with the certificate that is kept beside the book.
func Listen(book *Book, address string) (*Door, error) {
	if book.damage != nil {
		return nil, book.damage
	}
	certificate, err := loadCertificate(filepath.Join(filepath.Dir(book.path), "server.pem"))
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, api.Errorf(api.CodeUnavailable, "Paddock cannot listen on %.80q: %v.", address, err).Then("Choose a free port on one of this computer's addresses, like :7443.")
	}
	return &Door{book: book, listener: listener, certificate: certificate}, nil
}

// Address is where the door listens.
func (d *Door) Address() string { return d.listener.Addr().String() }

// Close takes no more connections.
func (d *Door) Close() { d.listener.Close() }

// Serve answers until the door is closed.
func (d *Door) Serve(admit Admit) error {
	server := &http.Server{
		ReadTimeout: greetingTimeout, WriteTimeout: greetingTimeout, MaxHeaderBytes: 8 << 10,
		ErrorLog: log.New(io.Discard, "", 0), // or every port scan would fill the log
		Handler: http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			if err := d.answer(w, request, admit); err != nil {
				refuse(w, request, err)
			}
		}),
	}
	server.SetKeepAlivesEnabled(false)
	return server.Serve(tls.NewListener(netutil.LimitListener(d.listener, maxConnections), &tls.Config{Certificates: []tls.Certificate{d.certificate}, MinVersion: tls.VersionTLS13}))
}

func (d *Door) answer(w http.ResponseWriter, request *http.Request, admit Admit) error {
	caller := callerOf(request.RemoteAddr)
	if request.Method == http.MethodPost && request.URL.Path == pairPath {
		var asked, given exchange
		_ = json.NewDecoder(io.LimitReader(request.Body, 4<<10)).Decode(&asked) // what cannot be read is a wrong token
		err := d.limiter.attempt(caller, func() (err error) {
			given.Token, err = d.book.redeem(asked.Token, asked.Name)
			return err
		})
		if err == nil {
			_ = json.NewEncoder(w).Encode(given) // the caller may be gone
		}
		return err
	}
	// A token is too long to guess, so a right one passes whatever others behind its address have tried.
	id, welcome, leave, err := d.book.enter(strings.TrimPrefix(request.Header.Get("Authorization"), "Bearer "))
	switch {
	case errors.Is(err, errRevoked):
		return err
	case err != nil:
		return d.limiter.attempt(caller, func() error { return err })
	}
	defer leave()
	if request.URL.Path != resumable.Path {
		return api.Errorf(api.CodeForbidden, "This port serves Paddock's own devices alone.").Then("Call the service on your computer, which forwards.")
	}
	return admit(welcome, w, request, id)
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
