package server

import (
	"crypto/rand"
	"crypto/subtle"
	"io/fs"
	"maps"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"paddock/backend/api"
)

const (
	redeemPath     = "/v1/tickets/redeem"
	ticketLifetime = time.Minute
	// A browser's WebSocket cannot set a header, so it names the token as a subprotocol.
	tokenProtocol = "token."
)

const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; font-src 'self' data:; " +
	"img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// webAuth admits the frontend, and no other page or program on the loopback.
type webAuth struct {
	address, token string

	mu      sync.Mutex // guards tickets
	tickets map[string]time.Time
}

func newWebAuth(address string) *webAuth {
	return &webAuth{address: address, token: rand.Text(), tickets: map[string]time.Time{}}
}

func (a *webAuth) describe() api.WebDoor {
	return api.WebDoor{URL: "http://" + a.address, Token: a.token}
}

func (a *webAuth) issueTicket() api.Ticket {
	a.mu.Lock()
	defer a.mu.Unlock()
	maps.DeleteFunc(a.tickets, func(_ string, expiry time.Time) bool { return time.Now().After(expiry) })
	ticket := rand.Text()
	a.tickets[ticket] = time.Now().Add(ticketLifetime)
	return api.Ticket{Ticket: ticket}
}

func (a *webAuth) redeem(ticket string) (api.WebDoor, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	valid := time.Now().Before(a.tickets[ticket])
	delete(a.tickets, ticket)
	if !valid {
		return api.WebDoor{}, api.Errorf(api.CodeUnauthorized, "This address was used already, or has expired.").
			Then("Run `paddock ui` for a new one.")
	}
	return a.describe(), nil
}

// ownHost guards against DNS rebinding.
func (a *webAuth) ownHost(host string) bool {
	_, port, _ := net.SplitHostPort(a.address)
	return host == a.address || host == "localhost:"+port
}

// ownOrigin admits the page that this listener serves, and the Wails window.
func (a *webAuth) ownOrigin(origin string) bool {
	address, err := url.Parse(origin)
	return err == nil && (address.Scheme == "wails" || origin == "http://wails.localhost" ||
		address.Scheme == "http" && a.ownHost(address.Host))
}

func (a *webAuth) hasToken(request *http.Request) bool {
	token, _ := strings.CutPrefix(request.Header.Get("Authorization"), "Bearer ")
	for protocol := range strings.SplitSeq(request.Header.Get("Sec-WebSocket-Protocol"), ",") {
		if named, found := strings.CutPrefix(strings.TrimSpace(protocol), tokenProtocol); found {
			token = named
		}
	}
	return subtle.ConstantTimeCompare([]byte(token), []byte(a.token)) == 1
}

// WebHandler serves the frontend's files to anyone on the loopback, and the API to holders of the token.
func (s *Server) WebHandler() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		header, origin := w.Header(), request.Header.Get("Origin")
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-store")
		if !s.web.ownHost(request.Host) || origin != "" && !s.web.ownOrigin(origin) {
			refuse(w, api.Errorf(api.CodeForbidden, "Only Paddock's own page may call this address.").Then("Open it with `paddock ui`."))
			return
		}
		if origin != "" {
			header.Set("Access-Control-Allow-Origin", origin)
		}
		switch {
		case !strings.HasPrefix(request.URL.Path, "/v1/"):
			s.serveFrontend(w, request)
		case request.Method == http.MethodOptions:
			header.Set("Access-Control-Allow-Methods", "GET, POST, PUT, PATCH, DELETE")
			header.Set("Access-Control-Allow-Headers", "Authorization, Content-Type, "+api.ClientHeader)
			header.Set("Access-Control-Max-Age", "600")
			w.WriteHeader(http.StatusNoContent)
		case s.web.hasToken(request) || request.URL.EscapedPath() == redeemPath:
			s.mux.ServeHTTP(w, request)
		default:
			refuse(w, api.Errorf(api.CodeUnauthorized, "This call has no valid token.").Then("Run `paddock ui` for a new address."))
		}
	})
}

func (s *Server) serveFrontend(w http.ResponseWriter, request *http.Request) {
	if _, err := fs.Stat(s.Frontend, "index.html"); err != nil {
		http.Error(w, "This build of Paddock carries no frontend. Run `make build`.", http.StatusServiceUnavailable)
		return
	}
	http.FileServerFS(s.Frontend).ServeHTTP(w, request)
}
