package rig

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"time"
)

// Subscription is a provider whose refresh tokens work once, in front of the scripted model. It is an HTTP proxy too,
// which answers for every host itself.
type Subscription struct {
	*httptest.Server
	secure *httptest.Server
	model  http.Handler
	// Hold is called before the answer to each refresh, with whether that is granted.
	Hold func(granted bool)
	// Served is closed once the model has been asked with a refreshed token.
	Served chan struct{}
	serve  func()

	mu               sync.Mutex // guards the rest
	granted, refused int
	access           string
}

// StartSubscription starts one, whose first refresh token is "refresh-0".
func StartSubscription(model string) *Subscription {
	address, _ := url.Parse(model) // a test server's
	s := &Subscription{model: httputil.NewSingleHostReverseProxy(address), Served: make(chan struct{})}
	s.serve = sync.OnceFunc(func() { close(s.Served) })
	s.Server, s.secure = httptest.NewServer(s), httptest.NewTLSServer(s)
	return s
}

// Close ends it.
func (s *Subscription) Close() {
	s.Server.Close()
	s.secure.Close()
}

// Refreshes counts those that were granted, and those that came with a used token.
func (s *Subscription) Refreshes() (granted, refused int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.granted, s.refused
}

// Token is an unsigned JSON web token.
func Token(expires time.Time) string {
	claims := fmt.Appendf(nil, `{"exp":%d,"email":"a@example.com",`+
		`"https://api.openai.com/auth":{"chatgpt_plan_type":"plus","chatgpt_account_id":"made-up"}}`, expires.Unix())
	return "e30." + base64.RawURLEncoding.EncodeToString(claims) + ".c2ln"
}

func (s *Subscription) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	s.mu.Lock()
	valid := s.access != "" && request.Header.Get("Authorization") == "Bearer "+s.access
	s.mu.Unlock()
	switch path := request.URL.Path; {
	case request.Method == http.MethodConnect:
		s.tunnel(w)
	case strings.HasSuffix(path, "/oauth/token"):
		s.refresh(w, request)
	case path != "/v1/messages" && path != "/v1/responses":
		http.NotFound(w, request)
	case !valid:
		refuse(w, http.StatusUnauthorized, "authentication_error", "The token has expired.")
	default:
		s.serve()
		request.Header.Set("Authorization", "Bearer "+ModelKey)
		s.model.ServeHTTP(w, request)
	}
}

func (s *Subscription) tunnel(w http.ResponseWriter) {
	own, err := net.Dial("tcp", s.secure.Listener.Addr().String())
	if err != nil {
		return
	}
	defer own.Close()
	client, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	fmt.Fprint(client, "HTTP/1.1 200 OK\r\n\r\n")
	go func() {
		defer client.Close()
		_, _ = io.Copy(client, own)
	}()
	_, _ = io.Copy(own, client)
}

func (s *Subscription) refresh(w http.ResponseWriter, request *http.Request) {
	body, _ := io.ReadAll(request.Body) // then it has no token
	s.mu.Lock()
	granted := strings.Contains(string(body), fmt.Sprint("refresh-", s.granted))
	if granted {
		s.granted++
		s.access = Token(time.Now().Add(8 * time.Hour))
	} else {
		s.refused++
	}
	answer := object{
		"access_token": s.access, "id_token": s.access, "refresh_token": fmt.Sprint("refresh-", s.granted), "expires_in": 8 * 3600,
		"scope": "user:inference user:profile",
	}
	s.mu.Unlock()
	w.Header().Set("Content-Type", "application/json")
	if s.Hold(granted); !granted {
		w.WriteHeader(http.StatusUnauthorized)
		answer = object{"error": object{"code": "refresh_token_reused", "message": "The refresh token has been used."}}
	}
	_ = json.NewEncoder(w).Encode(answer)
}
